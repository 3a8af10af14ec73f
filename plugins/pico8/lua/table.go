package lua

import (
	"math/bits"
)

// table has an array part for the keys 1..length and a chained scatter table for the rest.
//
// Games depend on the order of pairs over number keys, and on the length of a list with holes.
// Both show Lua 5.2's layout, so the rules for placing, growing and measuring are its rules.
type table struct {
	array, length uint32 // in slots
	nodes, mask   uint32 // in nodes, of which there are mask+1
	lastFree      uint32 // no node from this one on is free
	// mayHave has the [Value.bit] of every key in the nodes, so that most misses need no search.
	mayHave uint32
	meta    Value
}

// node is an entry of a hash part. A removed entry keeps its key, so that next can go on from it.
type node struct {
	key, value Value
	next       uint32 // in its chain: an index within the table, plus one
}

var emptyNode = node{key: Nil, value: Nil}

// maxListLength is the largest whole number that there is.
const maxListLength = 32767

// NewTable returns a table with room for a list of items and for other fields.
func (vm *VM) NewTable(items, fields int) Value {
	t := table{meta: Nil}
	if fields > 0 {
		vm.allocateNodes(&t, fields)
	}
	return vm.addTable(t, items)
}

func (vm *VM) addTable(t table, items int) Value {
	vm.Charge(4 + items/4 + int(t.mask))
	vm.allowance -= sizeOf[table]()
	if items > 0 {
		vm.growArray(&t, min(items, maxListLength))
	}
	return vm.newReference(TypeTable, vm.tables.add(t))
}

// table returns a table's record, which moves when another table is made.
func (h *heap) table(t Value) *table { return &h.tables.items[t.handle()] }

func (h *heap) arrayOf(t *table) []Value { return h.slots[t.array : t.array+t.length] }
func (h *heap) nodesOf(t *table) []node  { return h.nodes[t.nodes : t.nodes+t.mask+1] }

// Get returns t[key] without metamethods.
func (h *heap) Get(t, key Value) Value { return h.get(h.table(t), key) }

// Set assigns t[key] without metamethods. The key must not be nil.
func (vm *VM) Set(t, key, value Value) {
	for _, p := range vm.probes {
		if p.Sets != nil && !vm.unseen {
			p.Sets(t, key)
		}
	}
	vm.set(vm.table(t), key, value)
}

// Len returns #t without metamethods.
func (h *heap) Len(t Value) int { return h.border(h.table(t)) }

// Room returns how many places a table has, used or not. Going through its entries takes that long.
func (h *heap) Room(t Value) int { return int(h.table(t).length + h.table(t).mask) }

func (h *heap) get(t *table, key Value) Value {
	if i := key.listIndex(); i < uint64(t.length) {
		return h.slots[t.array+uint32(i)]
	}
	return h.chained(t, t.mainPosition(key), key)
}

// field is get for a string key.
func (h *heap) field(t *table, key Value) Value { return h.chained(t, key.hash()&t.mask, key) }

// chained returns a key's value from the chain that starts at its main position.
func (h *heap) chained(t *table, at uint32, key Value) Value {
	for {
		n := &h.nodes[t.nodes+at]
		if n.key == key {
			return n.value
		}
		if n.next == 0 {
			return Nil
		}
		at = n.next - 1
	}
}

func (t *table) mainPosition(key Value) uint32 {
	if key.tag() > TypeString {
		// PICO-8 divides the address, so two objects always come in the order of their insertion.
		return key.hash() % (t.mask | 1)
	}
	if !key.IsNumber() {
		return key.hash() & t.mask
	}
	return uint32(max(key.Num(), -key.Num(), 0)) % (t.mask | 1)
}

// find returns the index of a key's node.
func (h *heap) find(t *table, key Value) (at uint32, ok bool) {
	for at = t.mainPosition(key); ; {
		n := &h.nodes[t.nodes+at]
		if n.key == key || n.next == 0 {
			return at, n.key == key
		}
		at = n.next - 1
	}
}

func (vm *VM) set(t *table, key, value Value) {
	if i := key.listIndex(); i < uint64(t.length) {
		vm.slots[t.array+uint32(i)] = value
	} else if at, ok := vm.find(t, key); ok {
		vm.nodes[t.nodes+at].value = value
	} else {
		vm.insert(t, key, value)
	}
}

// insert adds a key that the table lacks. A key always wins its main position from one that only
// overflowed into it.
func (vm *VM) insert(t *table, key, value Value) {
	if key == Int(maxListLength+1) && t.length == maxListLength && vm.get(t, Int(maxListLength)) != Nil {
		// The index has wrapped round. Left alone, a list that grows for ever would lose its items.
		vm.listOverflowed, vm.allowance = true, -1
	}
	t.mayHave |= key.bit()
	nodes, main := vm.nodesOf(t), t.mainPosition(key)
	taken := &nodes[main]
	if taken.value == Nil && t.nodes != 0 {
		taken.key, taken.value = key, value
		return
	}
	for t.lastFree > 0 {
		t.lastFree--
		free := &nodes[t.lastFree]
		if free.key != Nil {
			continue
		}
		if home := t.mainPosition(taken.key); home == main {
			*free, taken.next = node{key, value, taken.next}, t.lastFree+1
		} else {
			for nodes[home].next != main+1 {
				home = nodes[home].next - 1
			}
			nodes[home].next = t.lastFree + 1
			*free, *taken = *taken, node{key: key, value: value}
		}
		return
	}
	vm.rehash(t, key)
	vm.place(t, key, value)
}

// place is set for a key that the table is known to lack.
func (vm *VM) place(t *table, key, value Value) {
	if i := key.listIndex(); i < uint64(t.length) {
		vm.slots[t.array+uint32(i)] = value
	} else if main := &vm.nodes[t.nodes+t.mainPosition(key)]; main.key == Nil && t.nodes != 0 {
		main.key, main.value, t.mayHave = key, value, t.mayHave|key.bit()
	} else {
		vm.insert(t, key, value)
	}
}

// rehash sizes a table for its entries and one more key. The array part becomes the largest power
// of two that is more than half used. Unlike Lua, PICO-8 never shrinks it, though it sizes the hash
// part as if it had.
func (vm *VM) rehash(t *table, newKey Value) {
	if t.nodes|t.length == 0 && !newKey.IsNumber() { // the first field of an object
		vm.Charge(resizeCost(0, 1))
		vm.allocateNodes(t, 1)
		return
	}
	var perPower [16]int // the whole keys above one power of two, up to the next
	total, whole := 0, 0
	count := func(key Value) {
		total++
		if i := key.listIndex(); i < maxListLength {
			perPower[bits.Len64(i)]++
			whole++
		}
	}
	count(newKey)
	for i, v := range vm.arrayOf(t) {
		if v != Nil {
			count(Int(i + 1))
		}
	}
	for _, n := range vm.nodesOf(t) {
		if n.value != Nil {
			count(n.key)
		}
	}
	length, inArray, below := 0, 0, 0
	for power := 0; power < len(perPower) && 1<<power/2 < whole; power++ {
		below += perPower[power]
		if perPower[power] > 0 && below > 1<<power/2 {
			length, inArray = 1<<power, below
		}
	}
	vm.resize(t, max(min(length, maxListLength), int(t.length)), total-inArray)
}

func resizeCost(length, oldNodes int) int { return 8 + length + 4*oldNodes }

func (vm *VM) resize(t *table, length, fields int) {
	oldArray, oldNodes := vm.arrayOf(t), vm.nodesOf(t)
	vm.Charge(resizeCost(length, len(oldNodes)))
	if length > len(oldArray) {
		vm.growArray(t, length)
	}
	t.length, t.nodes, t.mask, t.lastFree, t.mayHave = uint32(length), 0, 0, 0, 0
	if fields > 0 {
		vm.allocateNodes(t, fields)
	}
	for i := len(oldNodes) - 1; i >= 0; i-- {
		if n := oldNodes[i]; n.value != Nil {
			vm.place(t, n.key, n.value)
		}
	}
}

func (h *heap) growArray(t *table, length int) {
	before := len(h.slots)
	if int(t.array+t.length) != before {
		t.array = store(&h.slots, h.arrayOf(t))
	}
	extend(&h.slots, length-int(t.length), Nil)
	t.length = uint32(length)
	h.allowance -= bytesIn(h.slots[before:])
}

func (h *heap) allocateNodes(t *table, fields int) {
	count := 1 << bits.Len(uint(fields-1))
	t.nodes, t.mask, t.lastFree = extend(&h.nodes, count, emptyNode), uint32(count-1), uint32(count)
	h.allowance -= count * sizeOf[node]()
}

// border returns an n for which t[n] is not nil, or n is 0, and t[n+1] is nil.
func (h *heap) border(t *table) int {
	array := h.arrayOf(t)
	low := arrayBorder(array)
	if low < len(array) || t.nodes == 0 {
		return low
	}
	has := func(i int) bool { return i <= maxListLength && h.get(t, Int(i)) != Nil }
	high := low + 1
	for has(high) {
		low, high = high, 2*high
	}
	for high-low > 1 {
		if middle := (low + high) / 2; has(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func arrayBorder(array []Value) int {
	low, high := 0, len(array)
	if high == 0 || array[high-1] != Nil {
		return high
	}
	for high-low > 1 {
		if middle := (low + high) / 2; array[middle-1] == Nil {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// positionAfter returns where a traversal goes on from a key, counting through the array part and
// then the nodes. It reports false for a key that the table never had.
func (h *heap) positionAfter(t *table, key Value) (int, bool) {
	if key == Nil {
		return 0, true
	}
	if i := key.listIndex(); i < uint64(t.length) {
		return int(i) + 1, true
	}
	at, ok := h.find(t, key)
	return int(t.length+at) + 1, ok
}

// entryFrom returns the first entry from a position on, and the position after it.
// The key is nil when there is none.
func (h *heap) entryFrom(t *table, position int) (key, value Value, after int) {
	array, nodes := h.arrayOf(t), h.nodesOf(t)
	for ; position < len(array); position++ {
		if v := array[position]; v != Nil {
			return Int(position + 1), v, position + 1
		}
	}
	for ; position < len(array)+len(nodes); position++ {
		if n := &nodes[position-len(array)]; n.value != Nil {
			return n.key, n.value, position + 1
		}
	}
	return Nil, Nil, position
}
