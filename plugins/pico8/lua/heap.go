package lua

import (
	"slices"
	"unsafe"
)

// heap holds every object. An object is a fixed-size record in a pool, found by its handle, and
// owns its stretches of the arenas. Arenas only grow; a collection packs them again.
type heap struct {
	tables     pool[table]
	closures   pool[closure]
	cells      pool[Value]
	coroutines pool[coroutine]
	strings    pool[stringRecord]
	buckets    []uint32 // of the interned strings: each chain's first handle plus one
	arenas
	accounts
}

type arenas struct {
	slots       []Value // array parts, captures, and the stacks of suspended coroutines
	nodes       []node  // hash parts; the first is shared by all tables that have none
	bytes       []byte
	savedFrames []frame
}

type accounts struct {
	// serial counts the objects made. Their hashes come from it and not from their handles, so the
	// order of pairs does not depend on when the collector ran.
	serial uint32
	// allowance is the number of bytes that may be allocated before the next collection.
	allowance int
	// liveBytes is what survived the last collection.
	liveBytes int
	// peakBytes is the most that PICO-8 would have held, of the times that it was counted, and
	// peakBound what the bound on that was then.
	peakBytes, peakBound int
	textBytes            int
}

type closure struct {
	entry    int32  // of its code
	function uint32 // in VM.functions
	captures uint32 // in slots
	params   uint8
	isVararg bool
}

func (h *heap) newReference(t Type, handle uint32) Value {
	h.serial++
	return reference(t, handle, h.serial)
}

func (h *heap) newCell(v Value) Value {
	h.allowance -= sizeOf[Value]()
	return reference(typeCell, h.cells.add(v), 0)
}

// box replaces a value with a cell that holds it.
func (h *heap) box(v *Value) { *v = h.newCell(*v) }

func (h *heap) cell(v Value) *Value { return &h.cells.items[v.handle()] }

// unbox returns what a variable's storage holds, through its cell if it has one.
func (h *heap) unbox(v Value) Value {
	if v.tag() == typeCell {
		return *h.cell(v)
	}
	return v
}

func (h *heap) copyFrom(from *heap) {
	h.tables.copyFrom(&from.tables)
	h.closures.copyFrom(&from.closures)
	h.cells.copyFrom(&from.cells)
	h.coroutines.copyFrom(&from.coroutines)
	h.strings.copyFrom(&from.strings)
	overwrite(&h.buckets, from.buckets)
	overwrite(&h.slots, from.slots)
	overwrite(&h.nodes, from.nodes)
	overwrite(&h.bytes, from.bytes)
	overwrite(&h.savedFrames, from.savedFrames)
	h.accounts = from.accounts
}

// size returns the bytes in use, garbage included.
func (h *heap) size() int {
	return h.tables.size() + h.closures.size() + h.cells.size() + h.coroutines.size() + h.strings.size() +
		bytesIn(h.buckets) + bytesIn(h.slots) + bytesIn(h.nodes) + len(h.bytes) + bytesIn(h.savedFrames)
}

// pool gives out handles for records of one kind.
type pool[T any] struct {
	items []T
	free  []uint32 // highest first, so that the lowest is used again first
}

func (p *pool[T]) add(item T) uint32 {
	if last := len(p.free) - 1; last >= 0 {
		handle := p.free[last]
		p.free, p.items[handle] = p.free[:last], item
		return handle
	}
	p.items = append(p.items, item)
	return uint32(len(p.items) - 1)
}

// keep frees every record that is not marked.
func (p *pool[T]) keep(marked []bool) {
	end := len(marked)
	for end > 0 && !marked[end-1] {
		end--
	}
	p.items, p.free = p.items[:end], p.free[:0]
	for handle := end - 1; handle >= 0; handle-- {
		if !marked[handle] {
			p.free = append(p.free, uint32(handle))
		}
	}
}

func (p *pool[T]) copyFrom(from *pool[T]) {
	overwrite(&p.items, from.items)
	overwrite(&p.free, from.free)
}

func (p *pool[T]) count() int { return len(p.items) - len(p.free) }
func (p *pool[T]) size() int  { return p.count() * sizeOf[T]() }

// extend adds count copies of fill to an arena and returns where they start.
func extend[T any](arena *[]T, count int, fill T) uint32 {
	start := len(*arena)
	if start+count > cap(*arena) {
		*arena = slices.Grow(*arena, max(count, start/2))
	}
	*arena = (*arena)[:start+count]
	added := (*arena)[start:]
	for i := range added {
		added[i] = fill
	}
	return uint32(start)
}

// store adds items to an arena and returns where they start.
func store[T any](arena *[]T, items []T) uint32 {
	*arena = append(*arena, items...)
	return uint32(len(*arena) - len(items))
}

func overwrite[T any](to *[]T, from []T) { *to = append((*to)[:0], from...) }

func sizeOf[T any]() int {
	var item T
	return int(unsafe.Sizeof(item))
}

func bytesIn[T any](items []T) int { return len(items) * sizeOf[T]() }
