package run

import (
	"math"
	"slices"
	"sort"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// digest is what the first run came to at a place. Each is kept by the branch that owns that place.
type digest struct {
	at, sum uint32
}

// failedSum stands for the digest of a frame that failed before its end, and so has none.
const failedSum = math.MaxUint32

// firstFrom returns the index of the first digest that is no earlier than a place.
func firstFrom(digests []digest, at int) int {
	return sort.Search(len(digests), func(i int) bool { return int(digests[i].at) >= at })
}

// digestsWanted returns the frames of a batch that have a digest to be held against, and whether it goes
// beyond the last of them. The caller holds mu.
func (r *Run) digestsWanted(b *timeline.Branch, from, frames int, all bool) (at []int, isBeyond bool) {
	if all {
		for frame := range frames {
			at = append(at, frame+1)
		}
		return at, true
	}
	var gather func(b *timeline.Branch, last int)
	gather = func(b *timeline.Branch, last int) {
		if b = b.Owner(last); b.Parent != nil && b.Fork.At > from {
			gather(b.Parent, b.Fork.At)
		}
		own := r.digests[b]
		for _, d := range own[firstFrom(own, from+1):firstFrom(own, last+1)] {
			at = append(at, int(d.at)-from)
		}
	}
	gather(b, from+frames)
	own := r.digests[b.Owner(from+frames)]
	return at, firstFrom(own, from+frames) == len(own)
}

// checkDigests holds what a cursor has just run against the first run, and keeps what is new.
func (c *Cursor) checkDigests(from timeline.Moment, ran *game.Ran) {
	r := c.run
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, d := range ran.Digests {
		c.checkDigest(from.Later(d.Frame), d.Sum)
	}
	if ran.Status.State == game.Failed {
		r.failures[c.Branch] = true
		if ran.Status.IsInsideFrame() {
			c.checkDigest(c.Now, failedSum)
		}
	}
}

func (c *Cursor) checkDigest(now timeline.Moment, sum uint32) {
	owner := c.Branch.Owner(now.At)
	own := c.run.digests[owner]
	switch i := firstFrom(own, now.At); {
	case i == len(own):
		c.run.digests[owner] = append(own, digest{uint32(now.At), sum})
	case int(own[i].at) == now.At && own[i].sum != sum && c.Drift == nil:
		c.Drift = &now.Frame
	}
}

// noteEarlyStop is for a cursor whose game cannot go on, though its branch does. That is drift if the
// first run went on, or was seen to be sound here.
func (c *Cursor) noteEarlyStop() {
	r := c.run
	r.mu.Lock()
	defer r.mu.Unlock()
	own := r.digests[c.Branch.Owner(c.Now.At+1)]
	if c.Drift == nil && firstFrom(own, c.Now.At+1) < len(own) {
		c.Drift = new(c.Now.Frame)
	}
}

// forgetDigests drops those of places that the timeline no longer has. The caller holds mu.
func (r *Run) forgetDigests() {
	for b, own := range r.digests {
		if b.ID >= len(r.Branches) {
			delete(r.digests, b)
			delete(r.failures, b)
		} else {
			r.digests[b] = own[:firstFrom(own, b.End.At+1)]
		}
	}
}

// HasDigests reports whether the engine has given any, so that drift would be noticed.
func (r *Run) HasDigests() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.digests[r.Branch], func(d digest) bool { return d.sum != failedSum }) || r.failures[r.Branch] && r.Now.At == 0
}
