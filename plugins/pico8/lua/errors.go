package lua

import (
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Error is a runtime error that nothing caught. Its texts are P8SCII.
type Error struct {
	Message string
	// Stack holds the program's calls, innermost first.
	Stack []Call
}

func (e *Error) Error() string { return e.Message }

// Call is one level of a stack.
type Call struct {
	// Function is a name, or empty for a function that has none. The program itself is "main chunk".
	Function string
	Line     int
}

// pendingError is an error that has been raised, and not yet caught.
type pendingError struct {
	message string
	// positioned means that a program that catches it sees a line number before it.
	positioned bool
	// cause is the dead coroutine whose error this one passes on.
	cause Value
}

func (vm *VM) raise(format string, args ...any) {
	vm.status, vm.pending = raised, pendingError{message: fmt.Sprintf(format, args...)}
}

// raiseTypeError blames an operand of the running instruction. A negative one has no name.
func (vm *VM) raiseTypeError(action string, v Value, operand int) {
	if origin := vm.operandOrigin(operand); origin != "" {
		vm.raise("attempt to %s %s (a %s value)", action, origin, v.Type())
	} else {
		vm.raise("attempt to %s a %s value", action, v.Type())
	}
}

func (vm *VM) operandOrigin(operand int) string {
	if origins := vm.sourceAt(vm.pc - 1).Operands; 0 <= operand && operand < len(origins) {
		return origins[operand]
	}
	return ""
}

func (vm *VM) raiseCallError(f Value, at int) {
	operand := -1
	if in := vm.code[vm.pc-1]; (in.op == bytecode.Call || in.op == bytecode.TailCall) && at == vm.base+int(in.a) {
		operand = 0
	}
	vm.raiseTypeError("call", f, operand)
}

// abort fails the program with an error that no coroutine can catch. The stack stays as it is, so
// that it can be read.
func (vm *VM) abort(message string) {
	vm.status, vm.failure = Failed, &Error{Message: message, Stack: vm.callStack(0)}
}

// unwind hands the pending error to the innermost coresume, or fails the program.
func (vm *VM) unwind() {
	pending := vm.pending
	if !vm.insideCoroutine() {
		vm.abort(pending.message)
		if pending.cause.tag() == TypeThread {
			// For assert(coresume(c)), the place that matters is the one inside c.
			vm.failedIn = pending.cause
			vm.failure.Stack = append(vm.savedCallStack(vm.coroutine(pending.cause)), vm.failure.Stack...)
		}
		return
	}
	r := vm.resumes[len(vm.resumes)-1]
	if pending.positioned {
		if stack := vm.callStack(int(r.frames)); len(stack) > 0 {
			pending.message = position(stack[0].Line) + ": " + pending.message
		}
	}
	message := vm.Text(pending.message)
	vm.Charge(200)
	// Its variables are kept for whoever examines a failure that passes its error on.
	vm.saveCoroutine(max(vm.endOfLocals(), int(r.stack)), vm.returnHere(0, 0))
	vm.status, vm.top = running, 0
	vm.coroutine(r.coroutine).failure, vm.lastFailed = message, r.coroutine
	vm.leaveCoroutine(dead, False, []Value{message})
	if vm.status == raised {
		vm.unwind()
	}
}

// position words a line as PICO-8 does, where two lines of its own come before the program.
func position(line int) string { return fmt.Sprintf(`[string "-- pico-8 header..."]:%d`, line+2) }

// activation is a Lua call in progress.
type activation struct {
	pc   int // of the instruction that it is in
	base int
}

// activations yields the running call and then its callers, back to a frame.
func (vm *VM) activations(firstFrame int) func(yield func(activation) bool) {
	return func(yield func(activation) bool) {
		if len(vm.frames) <= firstFrame || !yield(activation{vm.currentInstruction(), vm.base}) {
			return
		}
		resumes := vm.resumes
		for _, f := range slices.Backward(vm.frames[firstFrame+1:]) {
			for f.then == endCoroutine && len(resumes) > 0 {
				f, resumes = resumes[len(resumes)-1].ret, resumes[:len(resumes)-1]
			}
			if f.then != returnToHost && !yield(activation{int(f.pc) - 1, int(f.base)}) {
				return
			}
		}
	}
}

// currentInstruction is the one that ran last, or the first of a function that was only entered.
func (vm *VM) currentInstruction() int {
	if vm.status == Paused {
		return vm.pausedIn
	}
	return max(vm.pc-1, int(vm.closures.items[vm.stack[vm.base].handle()].entry))
}

func (vm *VM) callStack(firstFrame int) []Call {
	var stack []Call
	for a := range vm.activations(max(firstFrame, vm.floor.frames)) {
		stack = vm.appendCall(stack, a.pc)
	}
	return stack
}

func (vm *VM) savedCallStack(co *coroutine) []Call {
	var stack []Call
	if frames := vm.framesOf(co); len(frames) > 0 {
		for _, f := range slices.Backward(frames[1:]) {
			stack = vm.appendCall(stack, int(f.pc)-1)
		}
	}
	return stack
}

// appendCall leaves out code that is not the program's own.
func (vm *VM) appendCall(stack []Call, pc int) []Call {
	f := vm.functionAt(pc)
	call := Call{Function: f.Name, Line: f.Code[pc-f.entry].Line}
	if f.origin != fromProgram || call.Line <= 0 {
		return stack
	}
	if f.entry == vm.units[vm.mainUnit].functions[0].entry {
		call.Function = "main chunk"
	}
	return append(stack, call)
}
