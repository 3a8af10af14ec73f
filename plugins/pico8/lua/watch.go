package lua

import (
	"slices"
	"strconv"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Path is a variable and then the keys that lead on from it. A key that spells a whole number is one.
type Path []string

// Follow returns the value at a path. It changes nothing, and so reports false when it meets something
// that is no table, or a function would have to be called.
func (vm *VM) Follow(path Path) (Value, bool) {
	value, ok := vm.Lookup(path[0])
	for i := 1; ok && i < len(path); i++ {
		value, ok = vm.Index(value, vm.key(path[i]))
	}
	return value, ok
}

// key returns a path's key, or nil for a string that the program does not have.
func (vm *VM) key(text string) Value {
	if text[0] <= '9' {
		n, _ := strconv.Atoi(text)
		return Int(n)
	}
	return vm.FindString([]byte(text))
}

// PathWrite is a write to a path.
type PathWrite struct {
	// Value is what the path leads to now.
	Value Value
	// Entries counts those of a Value that is a table.
	Entries int
	// IsChange is false when that is what it led to before, unless a list there has grown or shrunk.
	IsChange bool
	// Native names the library function that wrote, if one did, and Args holds its arguments.
	Native string
	Args   []Value
}

// WatchPath returns a probe that reports the writes to a path from a file-level local or a global:
// those to its last field, through any alias, and whatever else makes it lead to another value or
// into another table. For a path to a list, adding and deleting count too.
//
// begin gets the value that the path has when watching starts. wrote is called as if from inside the
// instruction that wrote.
func (vm *VM) WatchPath(path Path, begin func(v Value, entries int), wrote func(PathWrite)) *Probe {
	w := &pathWatch{vm: vm, path: path, begin: begin, wrote: wrote}
	for _, key := range path {
		if key[0] <= '9' {
			w.keys = append(w.keys, vm.key(key))
		} else {
			w.keys = append(w.keys, reference(TypeString, 0, hashText([]byte(key))))
		}
	}
	w.keys = append(w.keys, withoutHandle(vm.names[nameIndex]))
	w.probe = &Probe{Begin: w.start, Selects: w.selects, Before: w.before, Around: w.around, Sets: w.tally.storing}
	w.tally = tally{vm: vm, turnOn: func() { vm.selectMore(w.probe) }}
	return w.probe
}

type pathWatch struct {
	vm    *VM
	path  Path
	begin func(v Value, entries int)
	wrote func(PathWrite)
	// keys are the path's and __index, with no handle in those that are strings: a string may not exist yet.
	keys []Value
	// static is that of the path's variable, or -1 for a global.
	static int
	end    pathEnd
	// route has the tables that were looked into on the way there, and their metatables.
	route []Value
	probe *Probe
	tally tally
	// pending is an instruction that may write, and has been let run. direct means that it is aimed at
	// the end of the path.
	pending int
	direct  bool
}

// pathEnd is where a path leads: the table that holds its last key, and the value there.
type pathEnd struct{ holder, value Value }

func (w *pathWatch) start() {
	vm := w.vm
	static, ok := vm.units[vm.mainUnit].scope[w.path[0]]
	if w.static, w.pending = static, -1; !ok {
		w.static = -1
	}
	w.end = w.follow()
	if w.begin(w.end.value, w.tally.count(w.end.value)); vm.status == Paused {
		w.expect(vm.pc) // its trap has been served already
		w.tally.storing(storeAt(Site{vm, vm.pc}))
	}
}

func (w *pathWatch) follow() pathEnd {
	vm, end, keys := w.vm, pathEnd{Nil, w.vm.globals}, w.path
	if w.route = w.route[:0]; w.static >= 0 {
		end.value, keys = vm.unbox(vm.statics[w.static]), keys[1:]
	}
	for _, key := range keys {
		if end.value.tag() != TypeTable {
			return pathEnd{Nil, Nil}
		}
		end.holder = end.value
		end.value, _ = vm.Index(end.holder, vm.key(key))
		for t, hops := end.holder, 0; t.tag() == TypeTable && hops < maxIndexChain; t, hops = vm.metamethod(t, nameIndex), hops+1 {
			if w.route = append(w.route, t); vm.table(t).meta != Nil {
				w.route = append(w.route, vm.table(t).meta)
			}
		}
	}
	return end
}

func withoutHandle(key Value) Value {
	if key.tag() == TypeString {
		return Value(uint32(key))
	}
	return key
}

func (w *pathWatch) isOnPath(key Value) bool { return slices.Contains(w.keys, withoutHandle(key)) }

func (w *pathWatch) isEnd(t, key Value) bool {
	return t == w.end.holder && key == w.vm.key(w.path[len(w.path)-1])
}

func (w *pathWatch) mayWrite(pc int) bool {
	switch in := &w.vm.code[pc]; in.op {
	case bytecode.SetField, bytecode.SetGlobal:
		return w.isOnPath(in.k)
	case bytecode.SetStatic:
		return int(in.d) == w.static
	case bytecode.SetCell, bytecode.SetCaptureCell, bytecode.SetStaticCell:
		return w.static >= 0
	default:
		return in.op == bytecode.SetIndex
	}
}

func (w *pathWatch) selects(s Site) bool {
	return w.mayWrite(s.PC) || w.tally.isOn() && isStore(s) || w.pending >= 0 && s.PC == w.pending+1
}

func (w *pathWatch) before(s Site) (stay bool) {
	if w.pending >= 0 && w.pending == s.PC-1 {
		w.vm.pc--
		w.check(w.direct, PathWrite{})
		w.vm.pc++
		w.pending = -1
	}
	t, key := storeAt(s)
	if w.tally.storing(t, key); t != Nil && !w.mayReach(t) {
		return true
	}
	w.expect(s.PC)
	return w.selects(s)
}

// mayReach reports whether a store that is aimed at a table may change where the path leads.
func (w *pathWatch) mayReach(t Value) bool {
	return slices.Contains(w.route, t) || w.vm.metamethod(t, nameNewIndex) != Nil
}

// expect takes note of an instruction that is about to run. If it may write, the next one is selected too.
func (w *pathWatch) expect(pc int) {
	if !w.mayWrite(pc) {
		return
	}
	vm := w.vm
	in, r, isWhole := &vm.code[pc], vm.registers(), len(w.path) == 1
	switch in.op {
	case bytecode.SetIndex:
		if !w.isOnPath(r[in.c]) {
			return
		}
		w.direct = w.isEnd(r[in.b], r[in.c])
	case bytecode.SetField:
		w.direct = w.isEnd(r[in.b], in.k)
	case bytecode.SetGlobal:
		w.direct = w.isEnd(vm.globals, in.k)
	case bytecode.SetStatic:
		w.direct = isWhole
	default:
		if w.cellSetBy(in) != vm.statics[w.static] {
			return
		}
		w.direct = isWhole
	}
	w.pending = pc
	vm.selectAt(w.probe, pc+1)
}

func (w *pathWatch) cellSetBy(in *instruction) Value {
	switch r := w.vm.registers(); in.op {
	case bytecode.SetCaptureCell:
		return w.vm.capture(r[0], in.d)
	case bytecode.SetStaticCell:
		return w.vm.statics[in.d]
	default:
		return r[in.b]
	}
}

func (w *pathWatch) check(direct bool, write PathWrite) {
	if end := w.follow(); direct || end != w.end {
		write.IsChange = write.IsChange || end.value != w.end.value
		w.end, write.Value, write.Entries = end, end.value, w.tally.count(end.value)
		w.wrote(write)
	}
}

func (w *pathWatch) around(name string, f Native) Native {
	switch {
	case changesLists(name):
		return func(a Args) Value {
			list, _ := listOf(a)
			isWatched, length := list != Nil && list == w.end.value, 0
			if isWatched {
				length = a.Len(list)
			}
			result := w.tally.changeList(name, f, a)
			resized := isWatched && a.Len(list) != length
			w.check(resized, PathWrite{IsChange: resized, Native: name, Args: a.Values})
			return result
		}
	case name == "rawset" || name == "setmetatable":
		return func(a Args) Value {
			direct := name == "rawset" && w.isEnd(a.At(0), a.At(1))
			result := f(a)
			w.check(direct, PathWrite{Native: name, Args: a.Values})
			return result
		}
	}
	return nil
}
