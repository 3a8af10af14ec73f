package main

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// region is a retro_memory_descriptor: a chip, and the console's addresses that reach it.
type region struct {
	flags                                      uint64
	chip                                       *byte
	offset, start, selects, disconnect, length uintptr
	space                                      *byte
}

// The RETRO_MEMDESC_* flags.
const (
	flagConstant  = 1 << 0
	flagSystemRAM = 1 << 2
)

// memoryMap is the console's main address space. The first region that claims an address has it.
type memoryMap []region

// readMemoryMap copies a retro_memory_map, which lasts only as long as the core's call.
func readMemoryMap(data unsafe.Pointer) memoryMap {
	given := (*struct {
		first *region
		count uint32
	})(data)
	return slices.DeleteFunc(slices.Clone(unsafe.Slice(given.first, given.count)), func(r region) bool {
		return unix.BytePtrToString(r.space) != ""
	})
}

func (r region) claims(addr uintptr) bool {
	if r.selects == 0 {
		return addr-r.start < r.length
	}
	return (addr^r.start)&r.selects == 0
}

// index is where in the chip an address leads, past its offset.
func (r region) index(addr uintptr) uintptr {
	index := addr - r.start
	for unwired := r.disconnect; unwired != 0; unwired &^= highestBit(unwired) {
		below := highestBit(unwired) - 1
		index = index>>1&^below | index&below
	}
	for r.length != 0 && index >= r.length {
		index &^= highestBit(index)
	}
	return index
}

func highestBit(value uintptr) uintptr { return 1 << (bits.Len(uint(value)) - 1) }

func (r region) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(r.chip), r.offset)), r.length)
}

// isReadable leaves out a chip of no stated length, as nothing would keep a read within it.
func (r region) isReadable() bool { return r.chip != nil && r.length != 0 }

// read stops at the first address that leads nowhere.
func (m memoryMap) read(addr, length int) (found []byte) {
	for at := uintptr(addr); len(found) < length; at++ {
		i := slices.IndexFunc(m, func(r region) bool { return r.claims(at) })
		if i < 0 || !m[i].isReadable() {
			break
		}
		found = append(found, m[i].bytes()[m[i].index(at)])
	}
	return found
}

// workRAM is where a console has its main RAM, by the extension of its ROMs, for a core that does not mark it.
var workRAM = map[string]uintptr{"gb": 0xc000, "gbc": 0xc000, "sgb": 0xc000, "gba": 0x2000000}

// mainRAM is nil if it cannot be told from the other chips.
func (m memoryMap) mainRAM(extension string) []byte {
	start, known := workRAM[extension]
	first := slices.IndexFunc(m, func(r region) bool {
		return r.isReadable() && (r.flags&flagSystemRAM != 0 || known && r.start == start)
	})
	if first < 0 {
		return nil
	}
	ram := m[first]
	for _, bank := range m[first+1:] {
		if bank.chip == ram.chip && bank.offset == ram.offset+ram.length {
			ram.length += bank.length
		}
	}
	return ram.bytes()
}

// ranges lists where the console has RAM, from an address on.
func (m memoryMap) ranges(from int) (list []string) {
	chips := slices.DeleteFunc(slices.Clone(m), func(r region) bool { return !r.isReadable() || r.flags&flagConstant != 0 })
	slices.SortStableFunc(chips, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	for _, r := range chips {
		if r.start >= uintptr(from) {
			list = append(list, fmt.Sprintf("%#x-%#x", r.start, r.start+r.length-1))
		}
	}
	return slices.Compact(list)
}
