package lua

import (
	"fmt"
	"slices"
)

// leastAllowance keeps a small heap from being collected often. It also bounds the garbage that a
// snapshot of such a heap copies.
const leastAllowance = 96 << 10

// collector marks what the program can reach and, as it goes, packs it into fresh arenas.
// It keeps its buffers from one collection to the next, and is no part of a snapshot.
type collector struct {
	heap   *heap
	marked [typeSignal][]bool
	grey   []Value
	to     arenas
	// captures counts those of the closures that were marked.
	captures int
}

// collect frees garbage. It is safe only between instructions, where every value in use is in a
// register or under VM.top.
func (vm *VM) collect() {
	vm.epoch++
	c := &vm.collector
	c.begin(&vm.heap)
	// Dead registers keep old handles, so those that go unmarked must go altogether.
	vm.stack = vm.stack[:vm.stackInUse()]
	c.mark(vm.stack...)
	vm.reserveStack(len(vm.stack) + windowSize)
	c.mark(vm.statics...)
	c.mark(vm.names[:]...)
	c.mark(vm.characters[:]...)
	c.mark(vm.globals, vm.helpers, vm.lastFailed, vm.failedIn)
	for _, u := range vm.units {
		c.mark(u.constants...)
	}
	for _, r := range vm.resumes {
		c.mark(r.coroutine)
	}
	for len(c.grey) > 0 {
		v := c.grey[len(c.grey)-1]
		c.grey = c.grey[:len(c.grey)-1]
		c.visit(v, vm.functions)
	}
	c.sweep()

	vm.liveBytes = vm.size()
	room := vm.roomLeft()
	if vm.allowance = -1; !vm.CollectAlways {
		// Collections come closer together near the limit, so that it is noticed soon after it is passed.
		vm.allowance = max(min(vm.liveBytes, room/2), leastAllowance)
		vm.Charge(vm.liveBytes / 32)
	}
	if room < 0 {
		vm.outOfMemory(vm.MemoryLimit - room)
	} else if vm.listOverflowed {
		vm.abort(fmt.Sprintf("out of memory: a list has grown past %d items", maxListLength))
	}
	vm.listOverflowed = false
}

func (c *collector) begin(h *heap) {
	c.heap, c.captures = h, 0
	for t, count := range [typeSignal]int{
		TypeString: len(h.strings.items), TypeTable: len(h.tables.items), TypeFunction: len(h.closures.items),
		TypeThread: len(h.coroutines.items), typeCell: len(h.cells.items),
	} {
		c.marked[t] = unmarked(c.marked[t], count)
	}
	c.to = arenas{c.to.slots[:0], append(c.to.nodes[:0], emptyNode), c.to.bytes[:0], c.to.savedFrames[:0]}
}

func unmarked(marks []bool, count int) []bool {
	marks = slices.Grow(marks[:0], count)[:count]
	clear(marks)
	return marks
}

func (c *collector) mark(values ...Value) {
	for _, v := range values {
		c.markOne(v)
	}
}

func (c *collector) markOne(v Value) {
	if t := v.tag(); t >= TypeString && t != typeNative && !c.marked[t][v>>32] {
		c.marked[t][v>>32] = true
		c.grey = append(c.grey, v)
	}
}

// visit moves what an object owns and marks what it refers to.
func (c *collector) visit(v Value, functions []function) {
	h := c.heap
	switch v.tag() {
	case TypeString:
		h.strings.items[v.handle()].start = store(&c.to.bytes, h.Bytes(v))
	case TypeTable:
		c.visitTable(h.table(v))
	case TypeFunction:
		f := &h.closures.items[v.handle()]
		captures := len(functions[f.function].Captures)
		c.captures += captures
		c.moveSlots(&f.captures, uint32(captures))
	case TypeThread:
		co := h.coroutine(v)
		c.moveSlots(&co.stack, co.stackLength)
		co.frames = store(&c.to.savedFrames, h.framesOf(co))
		c.mark(co.failure)
	default:
		c.mark(*h.cell(v))
	}
}

func (c *collector) visitTable(t *table) {
	c.mark(t.meta)
	c.moveSlots(&t.array, t.length)
	if t.nodes == 0 {
		return
	}
	nodes := c.heap.nodesOf(t)
	t.nodes = store(&c.to.nodes, nodes)
	for _, n := range nodes {
		// A removed key is only ever compared, so it may dangle. Strings are kept all the same: one
		// made again must find its old node whether or not a collection came between.
		if n.value != Nil || n.key.tag() == TypeString {
			c.markOne(n.key)
			c.markOne(n.value)
		}
	}
}

func (c *collector) moveSlots(start *uint32, count uint32) {
	values := c.heap.slots[*start : *start+count]
	*start = store(&c.to.slots, values)
	c.mark(values...)
}

func (c *collector) sweep() {
	h := c.heap
	h.arenas, c.to = c.to, h.arenas
	h.tables.keep(c.marked[TypeTable])
	h.closures.keep(c.marked[TypeFunction])
	h.coroutines.keep(c.marked[TypeThread])
	h.cells.keep(c.marked[typeCell])
	h.strings.keep(c.marked[TypeString])
	h.rebuildBuckets(c.marked[TypeString])
}
