package lua

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
)

// Difference is a variable or a field whose value is not the same in two machines.
type Difference struct {
	// Name and then Keys lead to it.
	Name          string
	Keys          []Key
	Before, After Value
}

// Key is a table's key, with the machine that it belongs to.
type Key struct {
	VM    *VM
	Value Value
}

// Differences yields what the globals and file-level locals of two programs, and the tables that
// those lead to, disagree on. Functions and coroutines are not compared, nor are entries whose keys
// are objects: there is no telling which is which.
//
// While two machines agree, asking again after each frame costs only what they have written since.
func Differences(before, after *VM) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		c := before.comparison
		if c == nil || c.vms[1] != after {
			c = &comparison{vms: [2]*VM{before, after}, journals: [2]*journal{{}, {}}}
			before.comparison = c
		}
		if !c.stillAgree() {
			c.compareAll(yield)
		}
		// Below this size, comparing everything is quicker than watching every store.
		const worthAJournal = 1000
		for side, vm := range c.vms {
			if c.journals[side].empty(vm, c.size); c.differs || c.size < worthAJournal {
				vm.closeJournal()
			} else {
				c.journals[side].open(vm)
			}
		}
	}
}

// comparison pairs the tables of two machines. Each pair is two tables that one path leads to, and
// the programs agree when their variables and every pair's entries do. In its arrays, before is first.
type comparison struct {
	vms      [2]*VM
	journals [2]*journal // whose marks lead to each table's latest pair, counted from 1
	locals   []fileLocal
	// hidden holds the names of those, which hide any globals of the same names.
	hidden map[string]bool
	pairs  []tablePair
	// compared counts the pairs whose entries have been gone through.
	compared int
	// leaders joins the tables that pairs link, directly or not, so that there are never more pairs than
	// tables (Hopcroft and Karp). It is indexed by twice the handle plus the side, and counts from 1.
	leaders []int32
	// work counts the entries looked at, and size is what it was when all had been.
	work, size int

	yield            func(Difference) bool
	differs, stopped bool
}

// fileLocal is a name that is a file-level local in at least one program. Its static is -1 in one where it is a global.
type fileLocal struct {
	name    string
	statics [2]int
}

type tablePair struct {
	tables [2]Value
	at     step
	// earlier is each table's pair before this one, counted from 1.
	earlier [2]int32
}

// step is the end of a path: a variable's name, or a key of a pair.
type step struct {
	name string
	pair int
	key  Key
}

// globalsPair is the first pair.
const globalsPair = 0

func (c *comparison) compareAll(yield func(Difference) bool) {
	c.yield, c.differs, c.stopped, c.work = yield, false, false, 0
	c.pairs, c.compared, c.leaders = c.pairs[:0], 0, c.leaders[:0]
	for _, j := range c.journals {
		j.marks = j.marks[:0]
	}
	c.findLocals()
	c.pair(step{}, [2]Value{c.vms[0].globals, c.vms[1].globals})
	c.compareLocals()
	c.compareNewPairs()
	c.size = c.work
}

// stillAgree looks only at what has been stored since the two last agreed. It may report false though
// they do, since a pair may be out of the variables' reach by now.
func (c *comparison) stillAgree() bool {
	if !c.journals[0].isWhole(c.vms[0]) || !c.journals[1].isWhole(c.vms[1]) {
		return false
	}
	c.yield, c.work = func(Difference) bool { return false }, 0
	c.compareLocals()
	for side, j := range c.journals {
		slices.SortFunc(j.stores, func(a, b tableStore) int { return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.key, b.key)) })
		for _, store := range slices.Compact(j.stores) {
			for link := j.mark(store.table); link != 0; link = c.pairs[link-1].earlier[side] {
				if c.stopped || c.work > c.size {
					return false
				} else if store.key == None {
					c.compareEntries(int(link - 1))
				} else {
					c.compareEntry(int(link-1), side, store.key, c.vms[side].Get(store.table, store.key))
				}
			}
		}
	}
	c.compareNewPairs()
	return !c.differs
}

func (c *comparison) findLocals() {
	c.locals, c.hidden = c.locals[:0], map[string]bool{}
	for _, vm := range c.vms {
		for name := range vm.units[vm.mainUnit].scope {
			c.hidden[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.hidden)) {
		local := fileLocal{name, [2]int{-1, -1}}
		for side, vm := range c.vms {
			if static, ok := vm.units[vm.mainUnit].scope[name]; ok {
				local.statics[side] = static
			}
		}
		c.locals = append(c.locals, local)
	}
}

func (c *comparison) compareLocals() {
	for _, local := range c.locals {
		var values [2]Value
		for side, vm := range c.vms {
			if static := local.statics[side]; static >= 0 {
				values[side] = vm.unbox(vm.statics[static])
			} else {
				values[side] = vm.Global(local.name)
			}
		}
		c.compare(step{name: local.name}, values)
	}
}

// compareNewPairs goes breadth first, so that each is named by its shortest path and a long chain needs no stack.
func (c *comparison) compareNewPairs() {
	for ; c.compared < len(c.pairs) && !c.stopped; c.compared++ {
		c.compareEntries(c.compared)
	}
}

func (c *comparison) compareEntries(pair int) {
	before, after, tables := c.vms[0], c.vms[1], c.pairs[pair].tables
	unmatched := 0
	for key, value := range before.Entries(tables[0]) {
		unmatched -= oneUnlessNil(c.compareEntry(pair, 0, key, value))
	}
	for range after.Entries(tables[1]) {
		unmatched++
	}
	if c.work++; unmatched == 0 {
		return
	}
	for key, value := range after.Entries(tables[1]) {
		if before.Get(tables[0], before.translate(after, key)) == Nil {
			c.compareEntry(pair, 1, key, value)
		}
	}
}

// compareEntry takes one side's key and value, and returns the other's value.
func (c *comparison) compareEntry(pair, side int, key, value Value) (others Value) {
	if c.work++; key.Type() >= TypeTable {
		return Nil
	}
	own, other := c.vms[side], c.vms[1-side]
	others = other.Get(c.pairs[pair].tables[1-side], other.translate(own, key))
	if value == others && value.tag() < TypeString || isCode(value) && isCode(others) ||
		pair == globalsPair && key.tag() == TypeString && c.hidden[string(own.Bytes(key))] {
		return others
	}
	var values [2]Value
	values[side], values[1-side] = value, others
	c.compare(step{pair: pair, key: Key{own, key}}, values)
	return others
}

// translate returns another machine's key as this one's, or nil when it has no such value.
func (vm *VM) translate(from *VM, key Value) Value {
	switch {
	case key.tag() == TypeString:
		return vm.findString(from.Bytes(key), from.strings.items[key.handle()].hash)
	case key.Type() >= TypeTable:
		return Nil
	default:
		return key
	}
}

func isCode(v Value) bool { return v == Nil || v.Type() == TypeFunction }

func (c *comparison) compare(at step, values [2]Value) {
	before, after := values[0], values[1]
	switch t := before.Type(); {
	case c.stopped, isCode(before) && isCode(after):
	case t != after.Type(), t < TypeString && before != after,
		t == TypeString && !bytes.Equal(c.vms[0].Bytes(before), c.vms[1].Bytes(after)):
		c.differs, c.stopped = true, !c.yield(c.difference(at, before, after))
	case t == TypeTable:
		c.pair(at, values)
	}
}

func (c *comparison) difference(at step, before, after Value) Difference {
	var keys []Key
	for ; at.name == ""; at = c.pairs[at.pair].at {
		if at.pair == globalsPair && at.key.Value.tag() == TypeString {
			at.name = string(at.key.VM.Bytes(at.key.Value))
			break
		}
		if keys = append(keys, at.key); at.pair == globalsPair {
			break
		}
	}
	slices.Reverse(keys)
	return Difference{at.name, keys, before, after}
}

// pair adds two tables as a pair, unless the pairs so far already make them alike.
func (c *comparison) pair(at step, tables [2]Value) {
	before, after := c.leader(2*int(tables[0].handle())), c.leader(2*int(tables[1].handle())+1)
	if before == after {
		return
	}
	c.leaders[after] = int32(before + 1)
	pair := tablePair{tables: tables, at: at}
	for side, j := range c.journals {
		mark := slot(&j.marks, int(tables[side].handle()))
		pair.earlier[side], *mark = *mark, int32(len(c.pairs)+1)
	}
	c.pairs = append(c.pairs, pair)
}

func (c *comparison) leader(table int) int {
	for *slot(&c.leaders, table) != 0 {
		next := int(c.leaders[table]) - 1
		if c.leaders[next] != 0 {
			c.leaders[table] = c.leaders[next] // which halves the way for next time
		}
		table = next
	}
	return table
}

// slot returns an item of a list, which grows by zeros to have it.
func slot(list *[]int32, index int) *int32 {
	if index >= len(*list) {
		extend(list, index+1-len(*list), 0)
	}
	return &(*list)[index]
}
