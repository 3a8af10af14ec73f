package bytecode

import (
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// CanReturnFrom reports whether any path leads from an instruction out of the function, or into an epilogue.
func (f *Function) CanReturnFrom(start int) bool {
	seen := make([]bool, len(f.Code))
	for pending := []int{start}; len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[at] {
			continue
		}
		seen[at] = true
		in := &f.Code[at]
		if in.Op == Return || in.Op == TailCall || in.Line <= 0 {
			return true
		}
		if next := &f.Code[at+1]; in.Op == Load && isNumber(in.K) && next.Op == Test && next.A == in.A { // while 1 do
			pending = append(pending, at+2+int(next.C)*int(next.D))
			continue
		}
		if in.Op.IsJump() {
			pending = append(pending, at+1+int(in.D))
		}
		if in.Op != Jump {
			pending = append(pending, at+1)
		}
	}
	return false
}

// Mentions reports whether the chunk, its epilogue aside, has a global, a field or a string with one of some names.
func (c *Chunk) Mentions(names ...string) bool {
	for _, f := range c.Functions {
		for i := range f.Code {
			if text, ok := f.Code[i].K.(*syntax.String); ok && f.Code[i].Line > 0 && slices.Contains(names, text.Value) {
				return true
			}
		}
	}
	return false
}
