package lua

// tally keeps count of the entries of large tables, which would take too long to count at each write.
// It must be told of every store once it is on.
type tally struct {
	vm *VM
	// turnOn is called when it first needs to be told.
	turnOn func()
	counts map[Value]int // nil until then
	epoch  int
	// last is the latest store into a counted table, and was what its entry counted for before it.
	last tableStore
	was  int
}

func (t *tally) isOn() bool { return t.counts != nil }

// count returns how many entries a value has: none, unless it is a table.
func (t *tally) count(v Value) int {
	const fewEnough = 256
	if v.tag() != TypeTable {
		return 0
	}
	t.settle()
	count, isKept := t.counts[v]
	if isKept {
		return count
	}
	for range t.vm.Entries(v) {
		count++
	}
	if t.vm.Room(v) > fewEnough {
		if !t.isOn() {
			t.counts = map[Value]int{}
			t.turnOn()
		}
		t.counts[v] = count
	}
	return count
}

// storing is called before an entry may be assigned.
func (t *tally) storing(table, key Value) {
	t.settle()
	if _, isKept := t.counts[table]; isKept {
		t.last, t.was = tableStore{table, key}, oneUnlessNil(t.vm.Get(table, key))
	}
}

// settle takes up the last store, which has been made by now.
func (t *tally) settle() {
	if t.epoch != t.vm.epoch {
		clear(t.counts)
		t.epoch = t.vm.epoch
	}
	if _, isKept := t.counts[t.last.table]; isKept {
		t.counts[t.last.table] += oneUnlessNil(t.vm.Get(t.last.table, t.last.key)) - t.was
	}
	t.last.table = Nil
}

// changeList calls add, del or deli, each of which returns the item that came or went.
func (t *tally) changeList(name string, f Native, a Args) Value {
	t.settle()
	list, hasOwnLength := listOf(a)
	result := f(a)
	switch _, isKept := t.counts[list]; {
	case !isKept || result.tag() == typeSignal:
	case hasOwnLength: // it may have written over an item
		delete(t.counts, list)
	case name == "add":
		t.counts[list] += oneUnlessNil(result)
	default:
		t.counts[list] -= oneUnlessNil(result)
	}
	return result
}

func oneUnlessNil(v Value) int {
	if v == Nil {
		return 0
	}
	return 1
}
