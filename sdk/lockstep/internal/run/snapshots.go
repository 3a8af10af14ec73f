package run

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

const (
	// snapshotBudget is the bytes of snapshots that a process keeps, over all of its sessions. The
	// collector lets the heap grow to twice that.
	snapshotBudget = 72 << 20
	// leastSpacing is the frames from one snapshot to the next, while they fit the budget.
	leastSpacing = 100
	// bytesPerFrame spaces out large snapshots, so that taking them stays a small part of stepping.
	bytesPerFrame = 4 << 10
)

// snapshotCache holds the snapshots of many sessions within one budget.
// It is safe for concurrent use.
type snapshotCache struct {
	mu      sync.Mutex
	budget  int
	size    int
	shelves map[*shelf]bool
}

// shelf is one session's snapshots, in the order in which they were taken.
type shelf struct {
	cache *snapshotCache
	kept  []keptSnapshot
	size  int
	// thinnings is how often it has lost every other snapshot.
	thinnings int
	// isClosed keeps snapshots out, such as that of a boot that outlived its run.
	isClosed bool
}

type keptSnapshot struct {
	game.Snapshot
	// branch is the owner of its place.
	branch *timeline.Branch
	now    timeline.Moment
}

// keep adds a snapshot, and makes room for it on whichever shelves hold the most.
func (s *shelf) keep(snapshot keptSnapshot) {
	c := s.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.isClosed {
		return
	}
	c.shelves[s] = true
	s.replace(append(s.kept, snapshot))
	for c.size > c.budget {
		slices.MaxFunc(slices.Collect(maps.Keys(c.shelves)), func(a, b *shelf) int { return cmp.Compare(a.size, b.size) }).thin()
	}
}

// nextAfter returns the place at which the snapshot after this one is due.
func (s *shelf) nextAfter(snapshot keptSnapshot) int {
	const mostThinnings = 12
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	return snapshot.now.At + max(leastSpacing, snapshot.Size()/bytesPerFrame)<<min(s.thinnings, mostThinnings)
}

// thin drops every other snapshot. The newest goes last of all.
func (s *shelf) thin() {
	var kept []keptSnapshot
	for i := (len(s.kept) - 1) % 2; i < len(s.kept) && len(s.kept) > 1; i += 2 {
		kept = append(kept, s.kept[i])
	}
	s.thinnings++
	s.replace(kept)
}

func (s *shelf) replace(kept []keptSnapshot) {
	s.cache.size -= s.size
	s.kept, s.size = kept, 0
	for _, snapshot := range kept {
		s.size += snapshot.Size()
	}
	s.cache.size += s.size
}

// latest returns the last snapshot on a branch that is no later than a place.
func (s *shelf) latest(b *timeline.Branch, at int) (best keptSnapshot, found bool) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	for _, snapshot := range slices.Backward(s.kept) {
		if snapshot.now.At <= at && (!found || snapshot.now.At > best.now.At) && b.Owner(snapshot.now.At) == snapshot.branch {
			best, found = snapshot, true
		}
	}
	return best, found
}

// forget drops the snapshots for which unwanted is true.
func (s *shelf) forget(unwanted func(keptSnapshot) bool) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	if s.replace(slices.DeleteFunc(s.kept, unwanted)); len(s.kept) == 0 {
		delete(s.cache.shelves, s)
	}
}

func (s *shelf) isOpen() bool {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	return !s.isClosed
}

func (s *shelf) close() {
	s.cache.mu.Lock()
	s.isClosed = true
	s.cache.mu.Unlock()
	s.forget(func(keptSnapshot) bool { return true })
}
