package cart

import (
	"bytes"
	"math/bits"
)

// The limits on a cart's code.
const (
	// MaxCharacters is the most that PICO-8 runs.
	MaxCharacters = 65535
	// MaxCompressed is the most that a .p8.png or an export holds, in bytes.
	MaxCompressed = imageSize - ROMSize
)

// Text returns the code as PICO-8's editor holds it, without the last line's end.
func (c *Cart) Text() []byte { return bytes.TrimSuffix(c.Code, []byte{'\n'}) }

// CompressedSize returns about how many bytes PICO-8 needs for some code in the pxa format. Its own
// compressor is not known, so this one takes at each place what costs the fewest bits a character.
func CompressedSize(code []byte) int {
	p := newPacker(code)
	total := 0
	for at := 0; at < len(code); {
		if c := p.copyAt(at); c.beats(copying{1, p.literalBits(code[at])}) && !p.isBetterSoon(at, c) {
			total, at = total+c.bits, at+c.length
		} else {
			total += p.literalBits(code[at])
			p.moveToFront(code[at])
			at++
		}
	}
	return compressedHeader + (total+7)/8
}

const (
	shortestCopy = 3
	furthestCopy = 1 << 15
	// mostTries bounds the time that very repetitive code takes.
	mostTries = 512
)

type packer struct {
	code   []byte
	recent [256]byte
	// earlier has, for each place, the last one before it with the same three characters, or -1.
	earlier []int
}

// copying is a way to write some characters, and its cost.
type copying struct{ length, bits int }

func (c copying) beats(other copying) bool { return c.length*other.bits > other.length*c.bits }

func newPacker(code []byte) *packer {
	p := &packer{code: code, earlier: make([]int, len(code))}
	for i := range p.recent {
		p.recent[i] = byte(i)
	}
	after := map[[shortestCopy]byte]int{}
	for at := range code {
		if p.earlier[at] = -1; at+shortestCopy <= len(code) {
			start := [shortestCopy]byte(code[at:])
			p.earlier[at], after[start] = after[start]-1, at+1
		}
	}
	return p
}

// literalBits mirrors [bitReader.rank].
func (p *packer) literalBits(c byte) int {
	width := bits.Len(uint(bytes.IndexByte(p.recent[:], c)+16)) - 1
	return 2*width - 2
}

func (p *packer) moveToFront(c byte) {
	copy(p.recent[1:], p.recent[:bytes.IndexByte(p.recent[:], c)])
	p.recent[0] = c
}

// copyAt returns the cheapest copy for a place. It has no length when there is none.
func (p *packer) copyAt(at int) copying {
	best := copying{0, 1}
	for from, tries := p.earlier[at], 0; from >= 0 && at-from <= furthestCopy && tries < mostTries; from, tries = p.earlier[from], tries+1 {
		length := shortestCopy
		for at+length < len(p.code) && p.code[from+length] == p.code[at+length] {
			length++
		}
		if c := (copying{length, 1 + distanceBits(at-from) + 3*((length-shortestCopy)/7+1)}); c.beats(best) {
			best = c
		}
	}
	return best
}

// distanceBits mirrors [bitReader.distance].
func distanceBits(distance int) int {
	switch {
	case distance <= 1<<5:
		return 2 + 5
	case distance <= 1<<10:
		return 2 + 10
	}
	return 1 + 15
}

// isBetterSoon reports whether a copy would spoil one that starts just after it, and is a fifth cheaper.
func (p *packer) isBetterSoon(at int, c copying) bool {
	c = copying{6 * c.length, 5 * c.bits}
	return p.copyAt(at+1).beats(c) || p.copyAt(at+2).beats(c)
}
