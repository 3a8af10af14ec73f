package game

import (
	"hash/crc32"
	"time"
)

const (
	// A digest that costs more than cheapDigest is taken only so often that it is a small part of the work.
	cheapDigest = 10 * time.Microsecond
	workPerCost = 30
	// digestedRAM bounds what a digest reads of a game with much memory.
	digestedRAM = 16 << 10
)

// digestTaker takes a game's digests, and knows how often it can afford one.
type digestTaker struct {
	game       Game
	memorySize int
	// isSparing means that only the ends of batches get one. That is for a game that vouches for itself,
	// with snapshots and a digest of its own, and whose frames may be too quick even to read the clock.
	isSparing bool
	due       time.Time
}

func newDigestTaker(g Game, memorySize int) digestTaker {
	_, saves := g.(Saver)
	_, digests := g.(Digester)
	return digestTaker{game: g, memorySize: min(memorySize, digestedRAM), isSparing: saves && digests}
}

func (d *digestTaker) isDue() bool {
	return !d.isSparing && (d.due.IsZero() || time.Now().After(d.due))
}

// add gives the last frame a digest, unless it has one.
func (d *digestTaker) add(ran *Ran) {
	if last := len(ran.Digests) - 1; last >= 0 && ran.Digests[last].Frame == ran.Frames {
		return
	}
	began := time.Now()
	ran.Digests = append(ran.Digests, Digest{ran.Frames, d.take()})
	if d.due = (time.Time{}); time.Since(began) > cheapDigest {
		d.due = began.Add(workPerCost * time.Since(began))
	}
}

func (d *digestTaker) take() uint32 {
	if g, ok := d.game.(Digester); ok {
		return g.Digest()
	}
	sum := Checksum(d.game.Picture())
	if g, ok := d.game.(Memory); ok && d.memorySize > 0 {
		ram, _ := g.Peek(0, d.memorySize) // what cannot be read is the same each time
		sum = crc32.Update(sum, crc32.IEEETable, ram)
	}
	return sum
}
