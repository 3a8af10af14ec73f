package console

import (
	"context"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Profile is where PICO-8's CPU would have spent its time. A cost of 1 is all of one frame's.
type Profile struct {
	Functions []*FunctionCost
	Lines     map[cart.Location]*LineCost
}

// FunctionCost is the cost of a function's own lines, and that with all that it calls.
type FunctionCost struct {
	Name string
	cart.Location
	Calls       int
	Self, Total float64

	// open counts its calls in progress, so that recursion is not counted twice.
	open int
}

// LineCost is how often a line ran, and its cost with that of the library functions that it calls.
type LineCost struct {
	Runs int
	Cost float64
}

// profiler sees the start of every stretch of instructions, and counts all of it then.
type profiler struct {
	*Console
	Profile
	functions map[*bytecode.Function]*FunctionCost
	sites     []profiledSite // by PC
	// system is the machine's count of system cycles when that was last taken up.
	system int
	// calls mirrors the machine's stack, and clock is the cost so far.
	calls []profiledCall
	clock float64
	// staysAt is the depth of the last stretch, or -1 if that one left its function.
	staysAt int
}

type profiledSite struct {
	cycles                            int
	opensLine, isEntry, calls, leaves bool
	line                              *LineCost
	function                          *FunctionCost
}

type profiledCall struct {
	function *FunctionCost
	at       *profiledSite
	depth    int
	began    float64
}

// Profile counts the cost of the code that runs from now on.
func (c *Console) Profile(ctx context.Context) (stop func() Profile) {
	p := &profiler{Console: c, functions: map[*bytecode.Function]*FunctionCost{}}
	p.Profile.Lines = map[cart.Location]*LineCost{}
	check := c.deadline(ctx)
	detach := c.attach(&lua.Probe{
		Begin: func() {
			p.leave(0)
			p.staysAt = -1
			_, p.system = c.vm.Cycles()
		},
		Selects: p.selects,
		Before: func(s lua.Site) bool {
			check()
			p.count(s)
			return true
		},
	})
	return func() Profile {
		detach()
		p.takeUpSystem()
		p.leave(0)
		return p.Profile
	}
}

func (p *profiler) selects(s lua.Site) bool {
	stretch := s.Stretch()
	if p.sites = append(p.sites[:s.PC], profiledSite{}); stretch == nil {
		return false
	}
	in, f, site := &stretch[0], s.Function(), &p.sites[s.PC]
	site.opensLine, site.isEntry, site.calls = in.OpensLine, s.IsEntry(), in.Op == bytecode.Call || in.Op == bytecode.TailCall || in.Op == bytecode.Iterate
	for i := range stretch {
		site.cycles, site.leaves = site.cycles+stretch[i].Cycles, stretch[i].Op == bytecode.TailCall || stretch[i].Op == bytecode.Return
	}
	if f != nil && in.Line > 0 {
		if p.functions[f] == nil {
			p.functions[f] = &FunctionCost{Name: p.program.functionName(f), Location: p.program.Locate(f.Line)}
			p.Functions = append(p.Functions, p.functions[f])
		}
		at := p.program.Locate(in.Line)
		if p.Profile.Lines[at] == nil {
			p.Profile.Lines[at] = &LineCost{}
		}
		site.function, site.line = p.functions[f], p.Profile.Lines[at]
	}
	return true
}

func (p *profiler) count(s lua.Site) {
	p.takeUpSystem()
	site, depth := &p.sites[s.PC], p.vm.Depth()
	isCalled := site.isEntry && depth != p.staysAt // a loop can lead back to the entry too
	if p.staysAt = depth; site.leaves {
		p.staysAt = -1
	}
	if isCalled {
		p.leave(depth - 1) // a tail call takes the place of its caller
	}
	p.leave(depth)
	if site.function != nil {
		// A coroutine that is resumed comes back in the middle of its calls.
		if last := len(p.calls) - 1; last < 0 || p.calls[last].depth < depth {
			p.calls = append(p.calls, profiledCall{site.function, site, depth, p.clock})
			site.function.open++
		}
		if isCalled {
			site.function.Calls++
		}
		if site.opensLine {
			site.line.Runs++
		}
		p.calls[len(p.calls)-1].at = site
	}
	cycles := site.cycles
	if site.calls {
		cycles += s.CallCycles()
	}
	p.add(cycles)
}

// takeUpSystem adds what the built-in functions have spent. The count starts again with each frame.
func (p *profiler) takeUpSystem() {
	if _, system := p.vm.Cycles(); system != p.system {
		p.add(max(system-p.system, 0))
		p.system = system
	}
}

// add lays cycles to the innermost of the cart's own calls, as the library's work is done for it.
func (p *profiler) add(cycles int) {
	if last := len(p.calls) - 1; last >= 0 {
		site := p.calls[last].at
		cost := float64(cycles*p.fps) / cyclesPerSecond
		site.line.Cost += cost
		site.function.Self += cost
		p.clock += cost
	}
}

// leave ends the calls that are deeper than depth.
func (p *profiler) leave(depth int) {
	for last := len(p.calls) - 1; last >= 0 && p.calls[last].depth > depth; last-- {
		call := p.calls[last]
		if call.function.open--; call.function.open == 0 {
			call.function.Total += p.clock - call.began
		}
		p.calls = p.calls[:last]
	}
}
