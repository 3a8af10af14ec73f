package lockstep

import (
	"cmp"
	"maps"
	"slices"
	"sync"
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
}

type keptSnapshot struct {
	Snapshot
	// branch is the owner of its place.
	branch *branch
	at     int
}

func newSnapshotCache(budget int) *snapshotCache {
	return &snapshotCache{budget: budget, shelves: map[*shelf]bool{}}
}

// keep adds a snapshot, and makes room for it on whichever shelves hold the most.
func (s *shelf) keep(snapshot keptSnapshot) {
	c := s.cache
	c.mu.Lock()
	defer c.mu.Unlock()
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
	return snapshot.at + max(leastSpacing, snapshot.Size()/bytesPerFrame)<<min(s.thinnings, mostThinnings)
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
func (s *shelf) latest(b *branch, at int) (best keptSnapshot, found bool) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	for _, snapshot := range slices.Backward(s.kept) {
		if snapshot.at <= at && (!found || snapshot.at > best.at) && b.owner(snapshot.at) == snapshot.branch {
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
