package game

import (
	"context"
	"encoding/json"
	"image"
)

// Abilities is the one place that asks a game which interfaces it has.
func (a *adapter) Abilities() Abilities {
	can := Abilities{Features: a.controls.Devices, UndoesEdits: true}
	a.addState(&can)
	a.addProbes(&can)
	if g, ok := a.game.(Saver); ok {
		can.Save = func(_ context.Context, old Snapshot) (Snapshot, error) { return g.Save(old), nil }
		can.Restore = func(_ context.Context, from Snapshot) (Status, error) {
			g.Restore(from)
			return a.status(), nil
		}
	}
	if _, ok := a.game.(Speaker); ok {
		can.Features |= Audio
	}
	if g, ok := a.game.(Viewer); ok {
		can.Views = g.Views()
		can.View = func(_ context.Context, name string) (image.Image, error) { return g.View(name), nil }
	}
	if g, ok := a.game.(Comparer); ok {
		can.Differences = func(_ context.Context, after Runner, limit int) ([]Difference, error) {
			return g.Differences(Of(after), limit), nil
		}
	}
	if g, ok := a.game.(Surveyor); ok {
		can.Survey = func(_ context.Context, into []Variable) ([]Variable, error) { return g.Variables(into), nil }
	}
	if g, ok := a.game.(Namer); ok {
		can.PathsOf = g.PathsOf
	}
	if g, ok := a.game.(Fingerprinter); ok {
		can.Fingerprint = g.Fingerprint
	}
	if g, ok := a.game.(FrameLimiter); ok {
		can.LimitFrames = g.Hurry
	}
	return can
}

// addState adds what reads and edits the game's state.
func (a *adapter) addState(can *Abilities) {
	if _, ok := a.game.(Evaluator); ok {
		can.Evaluate = func(_ context.Context, q Question) ([]Value, error) { return a.evaluate(q), nil }
	}
	if g, ok := a.game.(NameChecker); ok {
		can.CheckNames = func(_ context.Context, expression string) error { return refusal(g.CheckNames(expression)) }
	}
	if g, ok := a.game.(Lister); ok {
		can.Variables = func(_ context.Context, depth int) (json.RawMessage, error) { return g.List(depth), nil }
	}
	if g, ok := a.game.(Editor); ok {
		can.Edit = func(ctx context.Context, code string, probe Probe) (Ran, error) {
			return a.probed(ctx, probe, func(ran *Ran) (err error) {
				ran.Values, err = g.Edit(code)
				return refusal(err)
			})
		}
	}
	if g, ok := a.game.(Memory); ok {
		can.Peek = func(_ context.Context, addr, length int) ([]byte, error) {
			data, err := g.Peek(addr, length)
			return data, refusal(err)
		}
	}
	if g, ok := a.game.(Budgeter); ok {
		can.Budgets = func(context.Context) ([]Budget, error) { return g.Budgets(), nil }
	}
}

func (a *adapter) addProbes(can *Abilities) {
	if _, ok := a.game.(WriteFinder); ok {
		can.Features |= Writes
	}
	if _, ok := a.game.(Profiler); ok {
		can.Features |= Profiles
	}
	if g, ok := a.game.(Coverer); ok {
		can.Features |= Coverage
		can.Lines = func(context.Context) ([]Line, error) { return g.Lines(), nil }
	}
	if g, ok := a.game.(Debugger); ok {
		can.Features |= Breakpoints
		can.Position = func(context.Context) (*Position, error) { return g.Position(), nil }
		can.CheckBreakpoint = func(_ context.Context, point Breakpoint) (Breakpoint, error) {
			checked, err := g.Check(point)
			return checked, refusal(err)
		}
	}
}

// refusal is for a game's errors, none of which means that it broke.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return &Refusal{err}
}
