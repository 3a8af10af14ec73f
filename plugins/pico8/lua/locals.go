package lua

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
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
	return vm.appendLocals(nil)
}

func (vm *VM) appendLocals(to []Local) []Local {
	if vm.failedIn.tag() == TypeThread {
		co := vm.coroutine(vm.failedIn)
		for _, f := range slices.Backward(vm.framesOf(co)[1:]) {
			if pc := int(f.pc) - 1; vm.functionAt(pc).origin == fromProgram {
				return vm.appendLocalsAt(to, pc, vm.slots[int(co.stack)+int(f.base):])
			}
		}
	}
	for a := range vm.activations(0) {
		if vm.functionAt(a.pc).origin == fromProgram {
			return vm.appendLocalsAt(to, a.pc, vm.stack[a.base:])
		}
	}
	return to
}

func (vm *VM) appendLocalsAt(locals []Local, pc int, registers []Value) []Local {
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

// localNamed returns the variable that a name means in the function that has these locals. If _ENV is
// one of them, its fields stand in for the globals.
func (vm *VM) localNamed(locals []Local, name string) (Local, bool) {
	if i := slices.IndexFunc(locals, func(l Local) bool { return l.Name == name }); i >= 0 {
		return locals[i], true
	}
	i := slices.IndexFunc(locals, func(l Local) bool { return l.Name == syntax.Environment })
	if i < 0 || locals[i].Value == vm.globals {
		return Local{}, false
	}
	_, isStatic := vm.units[vm.mainUnit].scope[name]
	env, key := locals[i].Value, vm.FindString([]byte(name))
	value, _ := vm.Index(env, key)
	if isStatic || value == Nil || value == vm.Get(vm.globals, key) && vm.Get(env, key) == Nil {
		return Local{}, false
	}
	return Local{Name: syntax.Environment, Value: value, storage: value}, true
}

// FromLocal returns a path as it leads from one of [VM.Locals], or nil if it starts at a file-level
// local or a global.
func (vm *VM) FromLocal(path Path) Path {
	local, ok := vm.localNamed(vm.Locals(), path[0])
	static, isStatic := vm.units[vm.mainUnit].scope[path[0]]
	switch {
	case !ok, isStatic && vm.statics[static] == local.storage:
		return nil
	case local.Name != path[0]:
		return append(Path{local.Name}, path...)
	default:
		return path
	}
}

// PathTo returns the shortest path to a table from a file-level local or a global, or nil if there is
// none. Its keys are whole numbers, and the strings that isName accepts.
func (vm *VM) PathTo(target Value, isName func([]byte) bool) (path Path) {
	type link struct {
		table Value
		key   string
		from  int // in the queue, or -1
	}
	var queue []link
	seen := map[Value]bool{vm.globals: true}
	visit := func(table Value, key string, from int) {
		if table.tag() == TypeTable && !seen[table] {
			queue, seen[table] = append(queue, link{table, key, from}), true
		}
	}
	scope := vm.units[vm.mainUnit].scope
	open := func(table Value, from int) {
		for key, value := range vm.Entries(table) {
			if key.tag() == TypeString && isName(vm.Bytes(key)) {
				if _, isHidden := scope[string(vm.Bytes(key))]; from >= 0 || !isHidden {
					visit(value, string(vm.Bytes(key)), from)
				}
			} else if from >= 0 && key.Type() == TypeNumber && key == Int(key.Num().Int()) {
				visit(value, strconv.Itoa(key.Num().Int()), from)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(scope)) {
		visit(vm.variable(name), name, -1)
	}
	open(vm.globals, -1)
	at := 0
	for ; at < len(queue) && queue[at].table != target; at++ {
		open(queue[at].table, at)
	}
	for ; 0 <= at && at < len(queue); at = queue[at].from {
		path = append(path, queue[at].key)
	}
	slices.Reverse(path)
	return path
}

// variable returns a file-level local, or else a global.
func (vm *VM) variable(name string) Value {
	if static, ok := vm.units[vm.mainUnit].scope[name]; ok {
		return vm.unbox(vm.statics[static])
	}
	return vm.Global(name)
}
