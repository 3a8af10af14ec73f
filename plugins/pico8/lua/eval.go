package lua

import (
	"iter"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// floor is where the program's own calls end and evaluated code begins. No error or yield crosses it.
type floor struct {
	isSet                  bool
	stack, frames, resumes int
	meter                  meter // the program's
}

// ProgramCycles is Cycles for the program's own run, also when evaluated code asks.
func (vm *VM) ProgramCycles() (total, system int) {
	if vm.floor.isSet {
		return vm.floor.meter.Cycles()
	}
	return vm.Cycles()
}

// evalMemory is the room that evaluated code has beyond what the program holds, so that a program
// that ran out of memory can still be examined.
const evalMemory = 8 << 20

// Eval runs an expression, or else statements, on top of the stopped program, and returns the
// values, which stay good until the machine runs or is restored. Names mean what [VM.Lookup] says,
// and a.1 means a[1].
//
// The program can go on afterwards, but even code that assigns nothing has used the heap: restore a
// snapshot to leave no trace. The error is a [*syntax.Error] or an [*Error].
func (vm *VM) Eval(text []byte, isExpression bool) ([]Value, error) {
	locals := vm.Locals()
	scope := vm.units[vm.mainUnit].scope
	chunk, err := bytecode.Compile(syntax.Source{
		Text: text, IsExpression: isExpression, DottedIndexes: true,
		IsPredeclared: func(name string) bool {
			_, isStatic := scope[name]
			_, isLocal := vm.localNamed(locals, name)
			return isStatic || isLocal
		},
	}, bytecode.Options{})
	if err != nil {
		return nil, err
	}
	return vm.callOnTop(vm.load(chunk, fromEval, func(name string) int {
		if local, ok := vm.localNamed(locals, name); ok {
			return vm.newStatic(local.storage)
		}
		return scope[name]
	}))
}

func (vm *VM) callOnTop(f Value) ([]Value, error) {
	before, at := vm.control, vm.stackInUse()
	vm.floor = floor{true, at, len(vm.frames), len(vm.resumes), vm.meter}
	limit := vm.MemoryLimit
	if vm.status == Failed {
		vm.MemoryLimit = max(limit, vm.peakBytes) + evalMemory
	}
	vm.spread(at, []Value{f})
	vm.invoke(at, 0, frame{then: returnToHost})
	vm.runAfresh(vm.Budget)
	status, failure := vm.status, vm.failure
	vm.frames, vm.resumes = vm.frames[:vm.floor.frames], vm.resumes[:vm.floor.resumes]
	before.lastFailed = vm.lastFailed
	vm.control, vm.floor, vm.MemoryLimit = before, floor{}, limit
	if status == Failed {
		return nil, failure
	}
	return slices.Clone(vm.results), nil
}

// Lookup returns the value of a name: one of [VM.Locals], else a file-level local, else a field of
// a local _ENV, else a global.
// It changes nothing, and so reports false when a function would have to be called.
func (vm *VM) Lookup(name string) (Value, bool) { return vm.lookUpAmong(vm.Locals(), name) }

func (vm *VM) lookUpAmong(locals []Local, name string) (Value, bool) {
	if local, ok := vm.localNamed(locals, name); ok {
		return local.Value, true
	}
	if name == syntax.Environment {
		return vm.globals, true
	}
	if static, ok := vm.units[vm.mainUnit].scope[name]; ok {
		return vm.unbox(vm.statics[static]), true
	}
	return vm.Index(vm.globals, vm.FindString([]byte(name)))
}

// Index returns t[key], following __index tables. It changes nothing, and so reports false when t
// is no table or a function would have to be called.
func (vm *VM) Index(t, key Value) (Value, bool) {
	for hop := 0; hop < maxIndexChain && t.tag() == TypeTable; hop++ {
		if v := vm.Get(t, key); v != Nil {
			return v, true
		}
		if t = vm.metamethod(t, nameIndex); t == Nil {
			return Nil, true
		}
	}
	return Nil, false
}

// Entries yields a table's keys and values in the order of pairs.
func (vm *VM) Entries(t Value) iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		key, value, position := vm.entryFrom(vm.table(t), 0)
		for key != Nil && yield(key, value) {
			key, value, position = vm.entryFrom(vm.table(t), position)
		}
	}
}

// IsEvaluating reports whether the code that runs is that of [VM.Eval].
func (vm *VM) IsEvaluating() bool { return vm.floor.isSet }
