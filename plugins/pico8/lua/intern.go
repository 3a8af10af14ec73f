package lua

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

type stringRecord struct {
	start, length uint32 // in bytes
	hash          uint32
	next          uint32 // in its bucket: a handle plus one
}

// hashText mixes eight bytes at a time. It is the same on every CPU, since it orders pairs.
func hashText(text []byte) uint32 {
	const odd = 0x9e3779b97f4a7c15
	hash, word := uint64(len(text)), uint64(0)
	if len(text) >= 8 {
		word = binary.LittleEndian.Uint64(text[len(text)-8:])
		for ; len(text) > 8; text = text[8:] {
			hash = bits.RotateLeft64((hash^binary.LittleEndian.Uint64(text))*odd, 29)
		}
	} else {
		for _, c := range text {
			word = word<<8 | uint64(c)
		}
	}
	high, low := bits.Mul64(hash+word*odd, odd)
	return uint32((high ^ low) >> 24)
}

// Bytes returns the text of a string. It must not be changed, nor kept while the machine runs.
func (h *heap) Bytes(s Value) []byte {
	record := &h.strings.items[s.handle()]
	end := record.start + record.length
	return h.bytes[record.start:end:end]
}

// FindString returns the string with this text, or nil when the program has none.
func (h *heap) FindString(text []byte) Value { return h.findString(text, hashText(text)) }

func (h *heap) findString(text []byte, hash uint32) Value {
	for link := h.buckets[hash&uint32(len(h.buckets)-1)]; link != 0; {
		record := &h.strings.items[link-1]
		if record.hash == hash && bytes.Equal(h.bytes[record.start:record.start+record.length], text) {
			return reference(TypeString, link-1, hash)
		}
		link = record.next
	}
	return Nil
}

// NewString returns text as a value.
func (vm *VM) NewString(text []byte) Value {
	if len(text) != 1 {
		return vm.intern(text)
	}
	// Programs take text apart with strings of one byte, so each is kept once it has been made.
	character := &vm.characters[text[0]]
	if *character == 0 {
		*character = vm.intern(text)
	}
	return *character
}

func (vm *VM) intern(text []byte) Value {
	vm.Charge(internCost(len(text)))
	hash := hashText(text)
	if s := vm.findString(text, hash); s != Nil {
		return s
	}
	vm.allowance -= sizeOf[stringRecord]() + len(text)
	handle := vm.strings.add(stringRecord{start: store(&vm.bytes, text), length: uint32(len(text)), hash: hash})
	if len(vm.strings.items) > len(vm.buckets) {
		vm.rebuildBuckets(nil) // the pool grew, so none of it is free
	} else {
		vm.linkString(handle)
	}
	return reference(TypeString, handle, hash)
}

// joinShort does a Concat of two strings. It reports false, having changed nothing, when they are long.
func (vm *VM) joinShort(in *instruction, r *window) bool {
	x, y := r[in.b], r[in.c]
	known := &vm.joins[(x.hash()+2*y.hash())%uint32(len(vm.joins))]
	if known.left == x && known.right == y && known.epoch == vm.epoch {
		vm.Charge(stepCost + known.cost)
		r[in.a] = known.joined
		return true
	}
	var text [128]byte
	left, right := vm.Bytes(x), vm.Bytes(y)
	length := len(left) + len(right)
	if length > len(text) {
		return false
	}
	vm.Charge(stepCost)
	if r[in.a] = vm.NewString(append(append(text[:0], left...), right...)); length > 1 {
		*known = join{x, y, r[in.a], vm.epoch, internCost(length)}
	}
	return true
}

// join is a Concat that has been done, as most are again in the next frame.
type join struct {
	left, right, joined Value
	epoch, cost         int
}

func internCost(length int) int { return 2 + length/16 }

// Text is NewString for a Go string, which must hold P8SCII.
func (vm *VM) Text(text string) Value {
	vm.scratch = append(vm.scratch[:0], text...)
	return vm.NewString(vm.scratch)
}

func (h *heap) linkString(handle uint32) {
	record := &h.strings.items[handle]
	bucket := &h.buckets[record.hash&uint32(len(h.buckets)-1)]
	record.next, *bucket = *bucket, handle+1
}

// rebuildBuckets links the live strings, or all of them when live is nil.
func (h *heap) rebuildBuckets(live []bool) {
	count := 256
	for count < 2*len(h.strings.items) {
		count *= 2
	}
	h.buckets = h.buckets[:0]
	extend(&h.buckets, count, 0)
	for handle := range h.strings.items {
		if live == nil || live[handle] {
			h.linkString(uint32(handle))
		}
	}
}
