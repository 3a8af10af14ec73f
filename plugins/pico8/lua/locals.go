package lua

import (
	"iter"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Local is a variable of a function that is paused or has failed.
type Local struct {
	Name  string
	Value Value
	// Captured means that it is an outer function's.
	Captured bool
	storage  Value // its cell, or else its value
}

// Locals returns what the innermost of the program's functions can see of its own variables and of
// those that it captured, innermost first. Only a program that is paused or has failed has any.
func (vm *VM) Locals() []Local {
	if vm.status != Failed && vm.status != Paused {
		return nil
	}
	if vm.failedIn.tag() == TypeThread {
		co := vm.coroutine(vm.failedIn)
		for _, f := range slices.Backward(vm.framesOf(co)[1:]) {
			if pc := int(f.pc) - 1; vm.functionAt(pc).origin == fromProgram {
				return vm.localsAt(pc, vm.slots[int(co.stack)+int(f.base):])
			}
		}
	}
	for a := range vm.activations(0) {
		if vm.functionAt(a.pc).origin == fromProgram {
			return vm.localsAt(a.pc, vm.stack[a.base:])
		}
	}
	return nil
}

func (vm *VM) localsAt(pc int, registers []Value) (locals []Local) {
	for l := range vm.inScope(pc) {
		locals = append(locals, Local{l.Name, vm.unbox(registers[l.Register]), false, registers[l.Register]})
	}
	for i, c := range vm.functionAt(pc).Captures {
		v := vm.capture(registers[0], int32(i))
		locals = append(locals, Local{c.Name, vm.unbox(v), true, v})
	}
	return locals
}

// inScope yields the variables of an instruction's function that it can see, innermost first.
func (vm *VM) inScope(pc int) iter.Seq[bytecode.Local] {
	return func(yield func(bytecode.Local) bool) {
		f := vm.functionAt(pc)
		for _, l := range slices.Backward(f.Locals) {
			if l.Start <= pc-f.entry && pc-f.entry < l.End && !yield(l) {
				return
			}
		}
	}
}

// endOfLocals returns where the running function's variables end in the stack.
func (vm *VM) endOfLocals() int {
	last := 0
	for l := range vm.inScope(vm.currentInstruction()) {
		last = max(last, l.Register)
	}
	return vm.base + last + 1
}
