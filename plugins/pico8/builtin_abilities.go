package pico8

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

// What package lockstep can ask about a cart's code on the builtin engine.
var _ interface {
	lockstep.Coverer
	lockstep.WriteFinder
	lockstep.Profiler
	lockstep.Comparer
	lockstep.Debugger
	lockstep.Budgeter
} = (*builtin)(nil)

func lineOf(at cart.Location) lockstep.Line {
	return lockstep.Line{File: at.File, Line: at.Line, Source: strings.TrimSpace(at.Source)}
}

func (g *builtin) Cover(reached func(lockstep.Line)) (stop func()) {
	return g.Console.Cover(func(at cart.Location) { reached(lineOf(at)) })
}

func (g *builtin) Lines() (lines []lockstep.Line) {
	for _, at := range g.Console.Lines() {
		lines = append(lines, lineOf(at))
	}
	return lines
}

func (g *builtin) FindWrites(ctx context.Context, target lockstep.Target, found func(func() lockstep.Write)) (stop func(), err error) {
	wrote := func(w console.Write) {
		if target.ChangesOnly && !w.IsChange {
			return
		}
		found(func() lockstep.Write {
			at := w.Place()
			return lockstep.Write{Line: lineOf(at.Location), Stack: at.StackLines(), Old: w.Old, New: w.New, Call: w.Call}
		})
	}
	switch {
	case target.Addr != nil:
		return g.WatchAddress(ctx, *target.Addr, wrote), nil
	case target.Pixel != nil:
		return g.WatchPixel(ctx, *target.Pixel, wrote)
	default:
		return g.WatchPath(ctx, target.Path, wrote)
	}
}

func (g *builtin) Profile(ctx context.Context) (stop func() lockstep.Costs) {
	stopCounting := g.Console.Profile(ctx)
	return func() (costs lockstep.Costs) {
		profile := stopCounting()
		for _, f := range profile.Functions {
			costs.Functions = append(costs.Functions, lockstep.FunctionCost{
				Name: f.Name, Line: lineOf(f.Location), Calls: f.Calls, Self: f.Self, Total: f.Total,
			})
		}
		for _, at := range g.Console.Lines() {
			line := lockstep.LineCost{Line: lineOf(at)}
			if counted := profile.Lines[at]; counted != nil {
				line.Runs, line.Cost = counted.Runs, counted.Cost
			}
			costs.Lines = append(costs.Lines, line)
		}
		return costs
	}
}

func (g *builtin) FrameCost() float64 { return float64(g.CPU()) / float64(fixed.One) }

func (g *builtin) Differences(after lockstep.Game, limit int) (found []lockstep.Difference) {
	for _, d := range console.Differences(g.Console, after.(*builtin).Console, limit) {
		found = append(found, lockstep.Difference{What: d.Path, Before: d.Before, After: d.After})
	}
	return found
}

func (g *builtin) Check(point lockstep.Breakpoint) (lockstep.Breakpoint, error) {
	checked, err := g.Console.Check(console.Breakpoint(point))
	return lockstep.Breakpoint(checked), err
}

var motions = map[lockstep.Motion]console.Motion{
	lockstep.Continue: console.Continue, lockstep.Next: console.Next, lockstep.Into: console.Into, lockstep.Out: console.Out,
}

func (g *builtin) Arm(ctx context.Context, points []lockstep.Breakpoint, motion lockstep.Motion) (disarm func()) {
	own := make([]console.Breakpoint, len(points))
	for i, point := range points {
		own[i] = console.Breakpoint(point)
	}
	return g.Console.Arm(ctx, own, motions[motion])
}

func (g *builtin) PausedAt() json.RawMessage {
	point, _ := json.Marshal(g.Console.PausedAt()) // it has only plain fields
	return point
}

func (g *builtin) PauseAt(point json.RawMessage) (disarm func()) {
	var pause console.Pause
	_ = json.Unmarshal(point, &pause) // it came from PausedAt
	return g.Console.PauseAt(pause)
}

func (g *builtin) Position() *lockstep.Position {
	at := g.Console.Position()
	if at == nil {
		return nil
	}
	return &lockstep.Position{Line: lineOf(at.Location), Stack: at.StackLines(), Locals: at.Locals, Upvalues: at.Upvalues, Reason: at.Reason}
}
