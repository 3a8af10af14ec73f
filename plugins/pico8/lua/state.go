package lua

import "slices"

// state is everything that running changes.
type state struct {
	heap
	stack   []Value // always reaches a whole window past base
	frames  []frame
	resumes []resume
	statics []Value
	units   []*unit // the loaded chunks, each immutable
	control
}

// control is the part of the state that is copied by assignment.
type control struct {
	pc   int // the next instruction
	base int // where the running function's registers start in the stack
	top  int // the end of an open list of values, from the instruction that gave it to the one that takes it

	meter
	status   Status
	failure  *Error
	pausedIn int // the instruction that a paused program is shown in

	globals    Value
	helpers    Value // the table that preludes and native functions share
	lastFailed Value // the coroutine that last died of an error
	failedIn   Value // the coroutine whose error failed the program, if one's did
	answer     Value // the truth of what an interjected call returned, or nil
	names      [nameCount]Value
	iterators  iterators
	characters [256]Value // the strings of one byte, or 0
	mainUnit   int
}

func (s *state) copyFrom(from *state) {
	s.heap.copyFrom(&from.heap)
	overwrite(&s.stack, from.stack)
	overwrite(&s.frames, from.frames)
	overwrite(&s.resumes, from.resumes)
	overwrite(&s.statics, from.statics)
	s.units = slices.Clip(from.units)
	s.control = from.control
}

// Snapshot is a machine's whole state. It can be restored any number of times, into any machine
// made from the same [Library], and by several at once.
type Snapshot struct{ state state }

// Size returns about how many bytes the snapshot holds.
func (s *Snapshot) Size() int {
	return s.state.size() + bytesIn(s.state.stack) + bytesIn(s.state.frames) + bytesIn(s.state.statics)
}

// Save copies the machine's state into a snapshot, whose memory it uses again.
func (vm *VM) Save(into *Snapshot) { into.state.copyFrom(&vm.state) }

// Restore returns the machine to a snapshot.
func (vm *VM) Restore(from *Snapshot) {
	vm.epoch++
	vm.copyFrom(&from.state)
	vm.link()
}
