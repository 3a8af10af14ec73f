package lua

import (
	"unsafe"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// The fast loop walks the code by address, with no check of bounds. That rests on the compiler alone, never
// on a program's data: each function ends in a Return, and each jump stays inside its function.

const instructionSize = int(unsafe.Sizeof(instruction{}))

func (in *instruction) moved(by int) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(in), by*instructionSize))
}

func (in *instruction) following() (*instruction, bytecode.Op) { return in.moved(1), in.moved(1).op }

// after returns the pc that follows one of the fetched instructions.
func (vm *VM) after(in *instruction) int {
	return int((uintptr(unsafe.Pointer(in))-uintptr(unsafe.Pointer(unsafe.SliceData(vm.fetched))))/uintptr(instructionSize)) + 1
}
