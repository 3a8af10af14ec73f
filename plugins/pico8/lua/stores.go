package lua

import "github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"

// A table that a program has finished making changes in three ways only: by the instructions here,
// through [VM.Set], and in add, del and deli.

func isStore(s Site) bool {
	op := s.vm.code[s.PC].op
	return op == bytecode.SetField || op == bytecode.SetIndex || op == bytecode.SetGlobal
}

// storeAt returns what the instruction that is about to run is aimed at. t is nil unless that is a table.
func storeAt(s Site) (t, key Value) {
	switch in, r := &s.vm.code[s.PC], s.vm.registers(); {
	case in.op == bytecode.SetGlobal:
		return s.vm.globals, in.k
	case in.op == bytecode.SetField && r[in.b].tag() == TypeTable:
		return r[in.b], in.k
	case in.op == bytecode.SetIndex && r[in.b].tag() == TypeTable:
		return r[in.b], r[in.c]
	}
	return Nil, Nil
}

func changesLists(native string) bool { return native == "add" || native == "del" || native == "deli" }

// listOf returns the list in a call of one of those, or nil. The prelude gives a length before it.
func listOf(a Args) (list Value, hasOwnLength bool) {
	if list = a.At(0); list.tag() != TypeTable {
		list, hasOwnLength = a.At(1), true
	}
	if list.tag() != TypeTable {
		return Nil, false
	}
	return list, hasOwnLength
}

// journal lists the stores into some tables. It closes itself when no one reads it, so that a
// program soon runs at full speed again.
type journal struct {
	detach func()
	// marks is not zero at the handle of each table that matters.
	marks  []int32
	stores []tableStore
	// room is how many stores are worth keeping.
	room   int
	isLost bool
	epoch  int
	// runs counts those since it was last emptied.
	runs int
}

// tableStore has the key [None] when any of the table's entries may have changed.
type tableStore struct{ table, key Value }

// open has a machine write in the journal, and in no other.
func (j *journal) open(vm *VM) {
	if vm.journal == j {
		return
	}
	vm.closeJournal()
	vm.journal = j
	j.detach = vm.Attach(&Probe{
		Selects: isStore, Sets: j.note, Around: j.around,
		Before: func(s Site) bool {
			j.note(storeAt(s))
			return true
		},
	})
}

func (vm *VM) closeJournal() {
	if j := vm.journal; j != nil {
		vm.journal = nil
		j.detach()
	}
}

// ageJournal is called before each run. A frame is one run, or a few.
func (vm *VM) ageJournal() {
	const mostUnread = 8
	if j := vm.journal; j != nil {
		if j.runs++; j.runs > mostUnread {
			vm.closeJournal()
		}
	}
}

func (j *journal) empty(vm *VM, room int) {
	// A paused instruction's probes have been served already.
	j.stores, j.room, j.isLost, j.epoch, j.runs = j.stores[:0], room, vm.status == Paused, vm.epoch, 0
}

// isWhole reports whether it has every store since it was emptied, and its handles still hold.
func (j *journal) isWhole(vm *VM) bool { return vm.journal == j && !j.isLost && j.epoch == vm.epoch }

func (j *journal) mark(t Value) int32 {
	if t.tag() != TypeTable || int(t.handle()) >= len(j.marks) {
		return 0
	}
	return j.marks[t.handle()]
}

func (j *journal) note(t, key Value) {
	if j.mark(t) == 0 {
		return
	}
	if len(j.stores) < j.room {
		j.stores = append(j.stores, tableStore{t, key})
	} else {
		j.isLost = true
	}
}

func (j *journal) around(name string, f Native) Native {
	if !changesLists(name) {
		return nil
	}
	return func(a Args) Value {
		switch list, hasOwnLength := listOf(a); {
		case j.mark(list) == 0:
		case !hasOwnLength && name == "add" && a.At(2) == Nil:
			j.note(list, Int(a.Len(list)+1))
		case !hasOwnLength && name == "deli" && a.Count() == 1:
			j.note(list, Int(a.Len(list)))
		default:
			j.note(list, None)
		}
		return f(a)
	}
}
