package console

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Motion is how far a cart runs before it pauses, breakpoints aside.
type Motion uint8

// The motions.
const (
	Continue Motion = iota // to the end of the frame
	Next                   // to the next line that is not in a call made from this one
	Into                   // to the next line
	Out                    // until this function returns
)

// debugger decides which pauses of the machine are breaks. A condition is Lua, which can only run
// once the machine has paused.
type debugger struct {
	*Console
	ctx context.Context
	// hits are the causes of the pause under way.
	hits []hit
}

type hit struct{ reason, when string }

// Arm has the cart pause at breakpoints, at the end of a motion, and when ctx ends.
func (c *Console) Arm(ctx context.Context, points []Breakpoint, motion Motion) (disarm func()) {
	d := &debugger{Console: c, ctx: ctx}
	var probes []*lua.Probe
	for _, point := range points {
		if point.At != "" {
			probes = append(probes, d.lineProbe(point))
		} else if probe, err := d.writeProbe(point); err == nil {
			probes = append(probes, probe)
		}
	}
	if motion != Continue {
		probes = append(probes, d.motionProbe(motion))
	}
	detach := c.attach(probes...)
	c.debugger = d
	return func() {
		c.debugger = nil
		detach()
	}
}

// Pause is where in its frame a cart is [Paused], and why.
type Pause struct {
	lua.Point
	Reason string
}

// PausedAt is for a cart that is [Paused].
func (c *Console) PausedAt() Pause { return Pause{c.vm.PausedAt(), c.reason} }

// PauseAt has the next frame pause exactly where another console was paused in that frame.
func (c *Console) PauseAt(pause Pause) (disarm func()) {
	return c.attach(c.vm.PauseAt(pause.Point, func() { c.reason = pause.Reason }))
}

func (d *debugger) stop(reason, when string) {
	if d.vm.Pause() {
		d.hits = append(d.hits, hit{reason, when})
	}
}

// mayHold returns a quick test of a condition, which spares most hits a pause.
func (d *debugger) mayHold(when string) func() bool {
	formula := d.parse(when).formula
	return func() bool {
		value, ok := d.vm.WorkOut(formula)
		return !ok || value.IsTrue()
	}
}

func (d *debugger) writeProbe(point Breakpoint) (*lua.Probe, error) {
	mayHold := d.mayHold(point.When)
	return d.pathProbe(point.OnWrite, func(old, now *remembered, _ lua.PathWrite) {
		if mayHold() {
			d.stop(fmt.Sprintf("%s was %.200s and is now %.200s", point.OnWrite, old.json(d.vm), now.json(d.vm)), point.When)
		}
	})
}

// lineProbe does nothing in a cart that lacks the line or the function.
func (d *debugger) lineProbe(point Breakpoint) *lua.Probe {
	var found stops
	mayHold := d.mayHold(point.When)
	return &lua.Probe{
		Begin: func() { found, _ = d.resolve(d.program, point.At) },
		Selects: func(s lua.Site) bool {
			f := s.Function()
			return opensLine(s) && slices.Contains(found.lines, s.Instruction().Line) ||
				slices.Contains(found.functions, f) && s.Instruction() == firstLineOf(f)
		},
		Before: func(lua.Site) bool {
			if mayHold() {
				d.stop("breakpoint "+point.At, point.When)
			}
			return true
		},
	}
}

// firstLineOf returns the first instruction that sees all of a function's parameters.
func firstLineOf(f *bytecode.Function) *bytecode.Instruction {
	return &f.Code[max(slices.IndexFunc(f.Code, func(in bytecode.Instruction) bool { return in.OpensLine }), 0)]
}

func (d *debugger) motionProbe(motion Motion) *lua.Probe {
	start := d.vm.Depth()
	if d.vm.Status() != lua.Paused {
		motion = Into
	}
	check := d.deadline(d.ctx)
	return &lua.Probe{
		Selects: func(s lua.Site) bool { return s.Function() != nil },
		Before: func(s lua.Site) bool {
			check()
			depth := d.vm.Depth()
			if depth > start && motion != Into {
				return true
			}
			switch in := s.Instruction(); {
			case in.Line <= 0:
				motion = Into // back in the main loop, the next line is in the next callback
			case depth < start && motion == Out, in.OpensLine && motion != Out:
				d.stop("step", "")
			case depth < start:
				start = depth // the rest of the caller's line may call again
			}
			return true
		},
	}
}

// wantsBreak is asked at each pause, and notes the reason for one that is a break.
func (d *debugger) wantsBreak() bool {
	hits := d.hits
	d.hits = nil
	for _, h := range hits {
		d.reason = h.reason
		if h.when == "" {
			return true
		}
		value, err := d.Evaluate(h.when, 0)
		if err != nil {
			d.reason += fmt.Sprintf(", where its condition fails: %v", err)
		}
		if err != nil || string(value) != "null" && string(value) != "false" {
			return true
		}
	}
	d.reason = "the call's time ran out"
	return d.ctx.Err() != nil
}

// Resume goes on with a frame that is [Paused].
func (c *Console) Resume() {
	if c.State() == Paused {
		c.runFrame()
	}
}

// Position is where a cart is paused or has failed.
type Position struct {
	Place
	Locals, Upvalues map[string]json.RawMessage
	// Reason is why it is paused.
	Reason string
}

// Position returns nil unless the cart is [Paused], or has [Failed] while it ran.
func (c *Console) Position() *Position {
	at := &Position{Locals: map[string]json.RawMessage{}, Upvalues: map[string]json.RawMessage{}}
	switch c.vm.Status() {
	case lua.Paused:
		at.Place, at.Reason = c.program.place(c.vm.Stack()), c.reason
	case lua.Failed:
		at.Place = c.Failure().Place()
	default:
		return nil
	}
	for _, local := range slices.Backward(c.vm.Locals()) { // an inner one hides an outer
		variables := at.Locals
		if local.Captured {
			variables = at.Upvalues
		}
		variables[toUTF8(local.Name)] = encode(c.vm, local.Value, 1)
	}
	return at
}
