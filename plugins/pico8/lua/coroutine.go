package lua

import "slices"

// coroutine runs on the one stack, on top of whoever resumed it. When it yields, its part of the
// stack and its frames move here, with their positions counted from its own start.
type coroutine struct {
	stack, stackLength uint32 // in slots
	frames, frameCount uint32 // in savedFrames; the last is that of its call of yield
	// The room of both is kept while it runs, so that most yields allocate nothing.
	status  coroutineStatus
	failure Value // the error that it died of, or nil
}

type coroutineStatus uint8

const (
	unstarted coroutineStatus = iota // its stack holds only its function
	yielded
	active
	dead
)

// resume is a coroutine that is running, or waiting for one that it resumed.
type resume struct {
	coroutine     Value
	ret           frame // of the call of coresume
	stack, frames int32 // where its own start
}

func (h *heap) coroutine(v Value) *coroutine { return &h.coroutines.items[v.handle()] }

func (h *heap) framesOf(co *coroutine) []frame {
	return h.savedFrames[co.frames : co.frames+co.frameCount]
}

func (f frame) shifted(by int32) frame {
	f.base += by
	f.dest += by
	return f
}

// resume goes on with the coroutine in results[0], and passes it the rest.
func (vm *VM) resume(at int, ret frame) {
	co, args := vm.coroutine(vm.results[0]), vm.results[1:]
	frames, status := vm.framesOf(co), co.status
	if !vm.hasRoom(len(frames)+1, at+int(co.stackLength)) {
		return
	}
	vm.Charge(8 + int(co.stackLength)/2 + 3*len(frames))
	vm.resumes = append(vm.resumes, resume{vm.results[0], ret, int32(at), int32(len(vm.frames))})
	vm.reserveStack(at + int(co.stackLength) + windowSize)
	saved := vm.slots[co.stack : co.stack+co.stackLength]
	copy(vm.stack[at:], saved)
	clear(saved) // the copy must not keep anything alive
	co.status = active
	if status == unstarted {
		vm.spread(at+1, args)
		vm.invoke(at, len(args), frame{then: endCoroutine})
		return
	}
	vm.fuel += vm.unpaid(frames)
	for _, f := range frames[:len(frames)-1] {
		vm.frames = append(vm.frames, f.shifted(int32(at)))
	}
	vm.deliver(frames[len(frames)-1].shifted(int32(at)), args)
}

// yield passes the results out of the running coroutine. Outside one it does nothing.
func (vm *VM) yield(at int, ret frame) {
	if !vm.insideCoroutine() {
		vm.deliver(ret, nil)
		return
	}
	vm.saveCoroutine(at, ret)
	vm.leaveCoroutine(yielded, True, vm.results)
}

func (vm *VM) insideCoroutine() bool { return len(vm.resumes) > vm.floor.resumes }

// saveCoroutine copies the running coroutine's stack, up to end, and its frames, with one more.
func (vm *VM) saveCoroutine(end int, last frame) {
	r := vm.resumes[len(vm.resumes)-1]
	co := vm.coroutine(r.coroutine)
	stack, frames := vm.stack[r.stack:end], append(vm.frames, last)[r.frames:]
	if len(stack) > int(co.stackLength) || len(frames) > int(co.frameCount) {
		co.stack, co.frames = extend(&vm.slots, len(stack), Nil), extend(&vm.savedFrames, len(frames), frame{})
		vm.allowance -= bytesIn(stack) + bytesIn(frames)
	}
	co.stackLength, co.frameCount = uint32(len(stack)), uint32(len(frames))
	vm.fuel -= vm.unpaid(frames) // its calls may never return
	copy(vm.slots[co.stack:], stack)
	for i, f := range frames {
		vm.savedFrames[int(co.frames)+i] = f.shifted(-r.stack)
	}
}

// leaveCoroutine returns from the innermost call of coresume.
func (vm *VM) leaveCoroutine(status coroutineStatus, ok Value, values []Value) {
	r := vm.resumes[len(vm.resumes)-1]
	vm.resumes, vm.frames = vm.resumes[:len(vm.resumes)-1], vm.frames[:r.frames]
	co := vm.coroutine(r.coroutine)
	if co.status = status; status == dead && co.failure == Nil {
		co.stackLength, co.frameCount = 0, 0
	}
	overwrite(&vm.results, values)
	vm.results = slices.Insert(vm.results, 0, ok)
	// PICO-8 passes them through a table, so they are cut at a border.
	vm.deliver(r.ret, vm.results[:arrayBorder(vm.results)])
}

func cocreate(a Args) Value {
	if a.At(0).Type() != TypeFunction {
		return a.expected("cocreate", 0, TypeFunction)
	}
	a.allowance -= sizeOf[coroutine]() + sizeOf[Value]()
	co := coroutine{stack: store(&a.slots, a.Values[:1]), stackLength: 1, failure: Nil}
	return a.newReference(TypeThread, a.coroutines.add(co))
}

func coresume(a Args) Value {
	a.Spend(4)
	if a.At(0).tag() != TypeThread {
		return a.badArgument("coresume", "coroutine expected")
	}
	switch co := a.coroutine(a.At(0)); co.status {
	case dead:
		if co.failure != Nil {
			return a.Return(False, a.Text("cannot resume dead coroutine"))
		}
		return a.Return(False, a.Text("corolib: cannot resume dead coroutine"))
	case active:
		return a.Return(False, a.Text("cannot resume non-suspended coroutine"))
	default:
		return a.signal(signalResume, a.Values)
	}
}

func costatus(a Args) Value {
	if a.At(0).tag() != TypeThread {
		return a.badArgument("costatus", "coroutine expected")
	}
	switch status := a.coroutine(a.At(0)).status; {
	case status == dead:
		return a.Text("dead")
	case status != active:
		return a.Text("suspended")
	case a.resumes[len(a.resumes)-1].coroutine == a.At(0):
		return a.Text("running")
	default:
		return a.Text("normal")
	}
}

func yield(a Args) Value { return a.signal(signalYield, a.Values) }
