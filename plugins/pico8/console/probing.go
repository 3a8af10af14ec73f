package console

import (
	"context"
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// attach adds probes, and returns the function that takes them away.
func (c *Console) attach(probes ...*lua.Probe) (detach func()) {
	detachers := make([]func(), len(probes))
	for i, p := range probes {
		detachers[i] = c.vm.Attach(p)
	}
	return func() {
		for _, detach := range slices.Backward(detachers) {
			detach()
		}
	}
}

// deadline returns a function for a probe to call each time that it is hit. Probes can make a frame
// take far longer than its budget allows for, so once ctx ends it pauses the cart.
func (c *Console) deadline(ctx context.Context) (check func()) {
	const hitsPerLook = 256
	hits := 0
	return func() {
		if hits++; hits%hitsPerLook == 0 && ctx.Err() != nil {
			c.vm.Pause()
		}
	}
}

// opensLine reports whether an instruction is where a line of the cart's own code begins.
func opensLine(s lua.Site) bool { return s.Function() != nil && s.Instruction().OpensLine }

// codeLines returns the lines of a program's code that can run, in order.
func (p *program) codeLines() (lines []int) {
	for _, f := range p.chunk.Functions {
		for _, in := range f.Code {
			if in.OpensLine {
				lines = append(lines, in.Line)
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (p *program) functionName(f *bytecode.Function) string {
	switch {
	case f == p.chunk.Functions[0]:
		return "main chunk"
	case f.Name == "":
		return "anonymous function"
	default:
		return toUTF8(f.Name)
	}
}

// Lines returns every line that can run, in the carts that have been loaded.
func (c *Console) Lines() (lines []cart.Location) {
	seen := map[cart.Location]bool{}
	for _, p := range c.loadedPrograms() {
		for _, line := range p.codeLines() {
			if at := p.Locate(line); !seen[at] {
				lines, seen[at] = append(lines, at), true
			}
		}
	}
	return lines
}

// loadedPrograms returns the running cart and all that this console has compiled, by path.
func (c *Console) loadedPrograms() (programs []*program) {
	byPath := with(c.programs, c.program.Path, c.program)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		programs = append(programs, byPath[path])
	}
	return programs
}

// Cover reports each line the first time that it runs.
func (c *Console) Cover(reached func(cart.Location)) (stop func()) {
	seen := map[cart.Location]bool{}
	return c.attach(&lua.Probe{Selects: opensLine, Before: func(s lua.Site) bool {
		if at := c.program.Locate(s.Instruction().Line); !seen[at] {
			seen[at] = true
			reached(at)
		}
		return false
	}})
}
