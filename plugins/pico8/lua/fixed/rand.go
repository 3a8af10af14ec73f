package fixed

import (
	"encoding/binary"
	"math/bits"
)

// Rand is the state of rnd, as it lies in RAM at 0x5f44:
// (*Rand)(ram[0x5f44:]) is the console's generator.
type Rand [8]byte

// Seed is srand.
func (r *Rand) Seed(seed Num) {
	lo := uint32(seed) & 0x7fffffff
	hi := lo ^ 0xbead29ba
	if lo == 0 {
		hi, lo = 0x60009755, 0xdeadbeef
	}
	r.set(hi, lo)
	for range 32 {
		r.step()
	}
}

// Next is rnd(limit). A negative limit counts as its unsigned bits.
func (r *Rand) Next(limit Num) Num {
	if limit == 0 {
		return 0
	}
	return Num(r.step() % uint32(limit))
}

// Index returns the position, from 0, that rnd picks in a table of n elements.
// An empty table gives 0 and leaves the state as it is.
func (r *Rand) Index(n int) int {
	if n <= 0 {
		return 0
	}
	return int(r.step()>>8) % n
}

func (r *Rand) step() uint32 {
	hi, lo := binary.LittleEndian.Uint32(r[:]), binary.LittleEndian.Uint32(r[4:])
	hi = bits.RotateLeft32(hi, 16) + lo
	r.set(hi, lo+hi)
	return hi
}

func (r *Rand) set(hi, lo uint32) {
	binary.LittleEndian.PutUint32(r[:], hi)
	binary.LittleEndian.PutUint32(r[4:], lo)
}
