package lua

import (
	"hash/maphash"
	"slices"
	"unsafe"
)

// What a host needs to prove that a loop will not end.

// outermost returns the instruction that the program's own chunk is in.
func (vm *VM) outermost() (main *function, at int) {
	main = &vm.units[vm.mainUnit].functions[0]
	for a := range vm.activations(0) {
		at = a.pc - main.entry
	}
	return main, at
}

// InEpilogue reports whether a running program has come to the end of its own text.
func (vm *VM) InEpilogue() bool {
	main, at := vm.outermost()
	return at < 0 || at >= len(main.Code) || main.Code[at].Line <= 0
}

// CanFinish reports whether any path leads from where the program is to the end of its text.
func (vm *VM) CanFinish() bool {
	main, at := vm.outermost()
	return vm.InEpilogue() || main.CanReturnFrom(at)
}

// IsAsIn reports whether the program is at the same place as in a snapshot, and holds the same.
func (vm *VM) IsAsIn(snapshot *Snapshot) bool {
	was, used := &snapshot.state, vm.stackInUse()
	return vm.pc == was.pc && vm.jump == was.jump && vm.base == was.base && vm.top == was.top && vm.serial == was.serial &&
		slices.Equal(vm.frames, was.frames) && slices.Equal(vm.resumes, was.resumes) &&
		slices.Equal(vm.stack[:used], was.stack[:min(used, len(was.stack))]) &&
		slices.Equal(vm.statics, was.statics) && slices.Equal(vm.cells.items, was.cells.items) &&
		slices.Equal(vm.nodes, was.nodes) && slices.Equal(vm.slots, was.slots) &&
		slices.Equal(vm.tables.items, was.tables.items) &&
		slices.Equal(vm.coroutines.items, was.coroutines.items) && slices.Equal(vm.savedFrames, was.savedFrames)
}

// Fingerprint adds to a hash all that [VM.IsAsIn] compares, and the strings.
func (vm *VM) Fingerprint(h *maphash.Hash) {
	maphash.WriteComparable(h, [...]int{vm.pc, vm.base, vm.top, int(vm.serial), len(vm.units)})
	hashEach(h, vm.frames)
	hashEach(h, vm.resumes)
	hashEach(h, vm.stack[:vm.stackInUse()])
	hashEach(h, vm.statics)
	hashEach(h, vm.cells.items)
	hashEach(h, vm.nodes)
	hashEach(h, vm.slots)
	hashEach(h, vm.tables.items)
	hashEach(h, vm.coroutines.items)
	hashEach(h, vm.savedFrames)
	_, _ = h.Write(vm.bytes) // it never fails
}

// hashEach takes padding too, which can only tell apart what is the same.
func hashEach[T any](h *maphash.Hash, items []T) {
	maphash.WriteComparable(h, len(items))
	_, _ = h.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), bytesIn(items))) // it never fails
}
