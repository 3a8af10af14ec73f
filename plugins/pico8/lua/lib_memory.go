package lua

import (
	"math/bits"
	"slices"
)

// What PICO-8 0.2.7 spends on each thing, in bytes, measured one by one.
const (
	tableBytes, itemBytes, nodeBytes = 32, 8, 20
	stringBytes                      = 17 // and its text
	closureBytes, captureBytes       = 16, 4
	upvalueBytes                     = 32
	coroutineBytes, callBytes        = 304, 62

	// The buckets of PICO-8's strings double as they fill.
	bucketBytes, systemStrings = 4, 200
)

// census adds up what a program can reach. It is apart from the collector, because it must not
// change the heap nor see what earlier collections did to it.
type census struct {
	seen           [typeSignal][]bool
	pending        []Value
	bytes, strings int
	work           int
	// sharing is nil to count each closure as if it shared nothing with another.
	sharing *sharing
}

// sharing is what a census needs to count once what PICO-8 holds once. It makes no new closure when
// the last one of the same function has the same variables, and closures share those.
type sharing struct {
	lastCaptures map[uint32][]Value // by function
	captured     map[Value]bool
}

// Footprint returns the bytes that PICO-8 would hold for the program's data, just
// after a collection. It depends only on what the program has done.
func (vm *VM) Footprint() int {
	bytes := vm.takeCensus(nil)
	vm.Charge(vm.census.work)
	return bytes
}

func (vm *VM) takeCensus(shared *sharing) (bytes int) {
	c := &vm.census
	c.bytes, c.strings, c.work, c.sharing = 0, systemStrings, 0, shared
	for t, count := range [typeSignal]int{
		TypeString: len(vm.strings.items), TypeTable: len(vm.tables.items), TypeFunction: len(vm.closures.items),
		TypeThread: len(vm.coroutines.items), typeCell: len(vm.cells.items),
	} {
		c.seen[t] = unmarked(c.seen[t], count)
	}
	c.reach(vm.globals)
	c.reach(vm.statics...)
	c.reach(vm.units[vm.mainUnit].constants...)
	for a := range vm.activations(0) {
		c.reachLocals(vm, a.pc, vm.stack[a.base:])
	}
	for len(c.pending) > 0 {
		v := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.count(vm, v)
	}
	return c.bytes + bucketBytes<<bits.Len(uint(c.strings))
}

func (c *census) reach(values ...Value) {
	c.work += 1 + len(values)/2
	for _, v := range values {
		if t := v.tag(); t >= TypeString && t != typeNative && !c.seen[t][v.handle()] {
			c.seen[t][v.handle()] = true
			c.pending = append(c.pending, v)
		}
	}
}

// reachLocals takes only a call's named variables: its other registers may hold dead values, which
// a collection would have cleared.
func (c *census) reachLocals(vm *VM, pc int, registers []Value) {
	f := vm.functionAt(pc)
	c.work += 20 + len(f.Locals)
	c.reach(registers[0])
	for _, l := range f.Locals {
		if l.Start <= pc-f.entry && pc-f.entry < l.End && l.Register < len(registers) {
			c.reach(registers[l.Register])
		}
	}
}

func (c *census) count(vm *VM, v Value) {
	c.work += 2
	switch v.tag() {
	case TypeString:
		c.bytes += stringBytes + len(vm.Bytes(v))
		c.strings++
	case TypeTable:
		c.countTable(vm, vm.table(v))
	case TypeFunction:
		c.countClosure(vm, &vm.closures.items[v.handle()])
	case TypeThread:
		c.countCoroutine(vm, vm.coroutine(v))
	default:
		c.bytes += upvalueBytes
		c.reach(*vm.cell(v))
	}
}

func (c *census) countClosure(vm *VM, f *closure) {
	captures, shared := vm.slots[f.captures:][:len(vm.functions[f.function].Captures)], c.sharing
	if shared != nil {
		if last, ok := shared.lastCaptures[f.function]; ok && slices.Equal(last, captures) {
			return
		}
		shared.lastCaptures[f.function] = captures
	}
	c.bytes += closureBytes + captureBytes*len(captures)
	for _, captured := range captures {
		if shared != nil && captured.tag() >= TypeString {
			if shared.captured[captured] {
				continue
			}
			shared.captured[captured] = true
		}
		if captured.tag() != typeCell {
			c.bytes += upvalueBytes
		}
	}
	c.reach(captures...)
}

func (c *census) countTable(vm *VM, t *table) {
	c.bytes += tableBytes + itemBytes*int(t.length)
	c.reach(t.meta)
	c.reach(vm.arrayOf(t)...)
	if t.nodes == 0 {
		return
	}
	nodes := vm.nodesOf(t)
	c.bytes += nodeBytes * len(nodes)
	c.work += len(nodes)
	for i := range nodes {
		if n := &nodes[i]; n.value != Nil {
			c.reach(n.key, n.value)
		}
	}
}

func (c *census) countCoroutine(vm *VM, co *coroutine) {
	c.bytes += coroutineBytes
	stack := vm.slots[co.stack:][:co.stackLength]
	switch co.status {
	case unstarted:
		c.reach(stack...)
	case yielded:
		frames := vm.framesOf(co)
		c.bytes += callBytes * len(frames)
		for i, f := range frames {
			// A frame holds its caller's place, and the first one's caller is outside.
			if i > 0 && int(f.base) < len(stack) {
				c.reachLocals(vm, int(f.pc)-1, stack[f.base:])
			}
		}
	}
}
