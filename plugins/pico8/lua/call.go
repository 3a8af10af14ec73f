package lua

import (
	"fmt"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// The limits on recursion. PICO-8 runs out of memory before either: with the smallest function, at
// about 47,500 calls.
const (
	maxCallDepth = 48_200
	maxStack     = 4 << 20
)

// window is a function's registers. A byte cannot index past it, so no bounds are checked.
type window [windowSize]Value

const windowSize = 256

// frame is a call in progress: where its caller goes on, and what becomes of its results.
type frame struct {
	pc, base int32 // the caller's
	dest     int32 // in the stack, of the first result
	varargs  int32 // how many lie just under the callee's base
	want     uint8 // how many results, or bytecode.Open
	then     sequel
	parts    uint8 // for finishConcat: how many are left to join
}

// sequel is what is done with a call's results.
type sequel uint8

const (
	storeResults sequel = iota
	jumpIfTrue          // the caller's comparison comes out as the result's truth
	jumpIfFalse         // or as the opposite
	finishConcat
	endCoroutine
	returnToHost
	endInterjection // dest holds the caller's top
)

// returnHere is the frame of a call that the running instruction makes.
func (vm *VM) returnHere(register, want uint8) frame {
	return frame{pc: int32(vm.pc), base: int32(vm.base), dest: int32(vm.base) + int32(register), want: want}
}

func (vm *VM) registers() *window { return (*window)(vm.stack[vm.base : vm.base+windowSize]) }

// stackInUse returns the end of the part of the stack that can hold live values.
func (vm *VM) stackInUse() int {
	if len(vm.frames) == 0 {
		return 0
	}
	f := vm.closures.items[vm.stack[vm.base].handle()].function
	return max(vm.base+vm.functions[f].Registers, vm.top)
}

func (vm *VM) reserveStack(size int) {
	if size > len(vm.stack) {
		vm.growStack(size)
	}
}

//go:noinline
func (vm *VM) growStack(size int) { extend(&vm.stack, size-len(vm.stack), Nil) }

// spread writes values into the stack.
func (vm *VM) spread(at int, values []Value) {
	vm.reserveStack(at + len(values))
	copy(vm.stack[at:], values)
}

// moveFew is a quicker copy for the values of a call. They must move down, or past themselves.
func moveFew(to, from []Value) {
	to = to[:len(from)]
	for i, v := range from { //nolint:staticcheck // copy is a call, which costs more than these few
		to[i] = v
	}
}

// openCount resolves the count of values that start at a place in the stack.
func (vm *VM) openCount(count uint8, from int) int {
	if count != bytecode.Open {
		return int(count)
	}
	n := vm.top - from
	vm.top = 0
	return n
}

// invoke calls the value at a place in the stack with the count values after it. A Lua function is
// only entered; anything else is seen through to its end.
func (vm *VM) invoke(at, count int, ret frame) {
	for {
		switch f := vm.stack[at]; f.tag() {
		case TypeFunction:
			vm.enter(at, count, ret)
			return
		case typeNative:
			n := &vm.natives[f.handle()]
			vm.fuel -= n.cycles
			vm.conclude(n.call(Args{vm, vm.stack[at+1 : at+1+count]}), at, ret)
			return
		default:
			handler := vm.metamethod(f, nameCall)
			if handler.Type() != TypeFunction {
				vm.raiseCallError(f, at)
				return
			}
			vm.spread(at+1, vm.stack[at:at+1+count])
			vm.stack[at] = handler
			count++
		}
	}
}

func (vm *VM) enter(at, count int, ret frame) {
	f := &vm.closures.items[vm.stack[at].handle()]
	params, base := int(f.params), at
	if f.isVararg && count > params {
		// The extra arguments stay where they are, and the rest move up past them.
		base, ret.varargs = at+1+count, int32(count-params)
		vm.Charge(count / 2)
	}
	if !vm.hasRoom(1, base) {
		return
	}
	vm.reserveStack(base + windowSize)
	if base != at {
		moveFew(vm.stack[base:], vm.stack[at:at+1+params])
	}
	for i := count; i < params; i++ {
		vm.stack[base+1+i] = Nil
	}
	vm.frames = append(vm.frames, ret)
	vm.pc, vm.base = int(f.entry), base
}

// hasRoom reports whether more frames fit, the last with this base. If not, the program fails.
func (vm *VM) hasRoom(frames, base int) bool {
	depth := len(vm.frames) - vm.floor.frames
	if depth+len(vm.resumes)+frames <= maxCallDepth && base-vm.floor.stack <= maxStack {
		return true
	}
	vm.abort(fmt.Sprintf("stack overflow: calls are nested %d deep", depth))
	return false
}

// conclude acts on what a native function, called from a place in the stack, returned.
func (vm *VM) conclude(result Value, at int, ret frame) {
	switch result {
	case None:
		vm.deliver(ret, nil)
	case signalReturn:
		vm.deliver(ret, vm.results)
	case signalError:
		vm.status = raised
	case signalAbort:
		vm.abort(vm.pending.message)
	case signalSuspend:
		if vm.floor.isSet {
			vm.abort("this call ends the frame, which evaluated code cannot do")
			return
		}
		if vm.deliver(ret, nil); vm.status == running {
			vm.status = Suspended
		}
	case signalCall:
		vm.spread(at, vm.results)
		vm.invoke(at, len(vm.results)-1, ret)
	case signalResume:
		vm.resume(at, ret)
	case signalYield:
		vm.yield(at, ret)
	default:
		vm.results = append(vm.results[:0], result)
		vm.deliver(ret, vm.results)
	}
}

// leave returns from the running function.
func (vm *VM) leave(values []Value) {
	ret := vm.frames[len(vm.frames)-1]
	vm.frames = vm.frames[:len(vm.frames)-1]
	vm.deliver(ret, values)
}

// deliver ends a call with its results.
func (vm *VM) deliver(ret frame, values []Value) {
	vm.Charge(2 + len(values)/2)
	first := Nil
	if len(values) > 0 {
		first = values[0]
	}
	switch ret.then {
	case endCoroutine:
		vm.leaveCoroutine(dead, True, values)
		return
	case returnToHost:
		overwrite(&vm.results, values)
		vm.status = Ended
		return
	}
	vm.pc, vm.base = int(ret.pc), int(ret.base)
	switch ret.then {
	case jumpIfTrue, jumpIfFalse:
		vm.branch(first.IsTrue() == (ret.then == jumpIfTrue))
	case endInterjection:
		vm.top, vm.answer, vm.status = int(ret.dest), Bool(first.IsTrue()), Suspended
	case finishConcat:
		vm.stack[ret.dest] = first
		vm.concat(int(ret.parts))
	default:
		vm.storeValues(int(ret.dest), ret.want, values)
	}
}

// storeValues writes want values into the stack, with nils for those that are missing.
func (vm *VM) storeValues(dest int, want uint8, values []Value) {
	if want == bytecode.Open {
		vm.spread(dest, values)
		vm.top = dest + len(values)
		return
	}
	to := vm.stack[dest : dest+int(want)]
	for i := range to {
		if i < len(values) {
			to[i] = values[i]
		} else {
			to[i] = Nil
		}
	}
}

// tailCall replaces the running function with the one in a register. Anything but a Lua function is
// called as usual, and the next instruction returns its results.
func (vm *VM) tailCall(in *instruction) {
	at := vm.base + int(in.a)
	count := vm.openCount(in.b, at+1)
	if vm.stack[at].tag() != TypeFunction {
		vm.invoke(at, count, vm.returnHere(in.a, bytecode.Open))
		return
	}
	if !vm.hasRoom(0, at+count) {
		return
	}
	vm.fuel -= int(in.k.Num())
	ret := vm.frames[len(vm.frames)-1]
	to := vm.base
	if ret.varargs > 0 {
		to -= 1 + int(vm.closures.items[vm.stack[to].handle()].params) + int(ret.varargs)
	}
	vm.frames, ret.varargs = vm.frames[:len(vm.frames)-1], 0
	moveFew(vm.stack[to:], vm.stack[at:at+1+count])
	vm.enter(to, count, ret)
}
