package lua

// tally keeps count of the entries of large tables, which would take too long to count at each write.
// It must be told of every store once it is on.
type tally struct {
	vm *VM
	// turnOn is called when it first needs to be told.
	turnOn func()
	counts []tableCount // nil until then
	epoch  int
	// last is the latest store into a counted table, and was what its entry counted for before it.
	last tableStore
	was  int
}

type tableCount struct {
	table   Value
	entries int
}

// mostCounted is few enough to search at each store. A path seldom leads to more tables in turn.
const mostCounted = 8

func (t *tally) isOn() bool { return t.counts != nil }

// kept returns nil for a table that is not counted.
func (t *tally) kept(table Value) *tableCount {
	for i := range t.counts {
		if t.counts[i].table == table {
			return &t.counts[i]
		}
	}
	return nil
}

// count returns how many entries a value has: none, unless it is a table.
func (t *tally) count(v Value) (count int) {
	const fewEnough = 256
	if v.tag() != TypeTable {
		return 0
	}
	t.settle()
	if kept := t.kept(v); kept != nil {
		return kept.entries
	}
	for range t.vm.Entries(v) {
		count++
	}
	if t.vm.Room(v) > fewEnough {
		wasOn := t.isOn()
		if t.counts = append(t.counts[max(len(t.counts)+1-mostCounted, 0):], tableCount{v, count}); !wasOn {
			t.turnOn()
		}
	}
	return count
}

// storing is called before an entry may be assigned.
func (t *tally) storing(table, key Value) {
	if t.kept(table) != nil {
		t.settle()
		t.last, t.was = tableStore{table, key}, oneUnlessNil(t.vm.Get(table, key))
	}
}

// settle takes up the last store, which has been made by now.
func (t *tally) settle() {
	if t.epoch != t.vm.epoch {
		t.counts, t.epoch = t.counts[:0], t.vm.epoch
	}
	if kept := t.kept(t.last.table); kept != nil {
		kept.entries += oneUnlessNil(t.vm.Get(t.last.table, t.last.key)) - t.was
	}
	t.last.table = Nil
}

// changeList calls add, del or deli, each of which returns the item that came or went.
func (t *tally) changeList(name string, f Native, a Args) Value {
	t.settle()
	list, hasOwnLength := listOf(a)
	result := f(a)
	switch kept := t.kept(list); {
	case kept == nil || result.tag() == typeSignal:
	case hasOwnLength: // it may have written over an item
		kept.table = None
	case name == "add":
		kept.entries += oneUnlessNil(result)
	default:
		kept.entries -= oneUnlessNil(result)
	}
	return result
}

func oneUnlessNil(v Value) int {
	if v == Nil {
		return 0
	}
	return 1
}
