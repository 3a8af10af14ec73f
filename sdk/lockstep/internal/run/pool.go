package run

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// mostSavingSpare is the size of snapshot up to which a game that can save is worth keeping spare.
// Its boot is no slower for its having grown.
const mostSavingSpare = 2 << 20

// Pool is what all the runs of a process share: one budget for snapshots, and one for runners.
// It is safe for concurrent use.
type Pool struct {
	snapshots snapshotCache

	mu sync.Mutex
	// spares are in the order in which they were last used.
	spares []*spare
	// calls counts those under way, on any run, and lastCall is when one last ended.
	calls    int
	lastCall time.Time
	// memory is the budget for the spares, and the live runners of uses.
	memory   int
	uses     map[*Run]*use
	trimming *time.Timer
}

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{
		snapshots: snapshotCache{budget: snapshotBudget, shelves: map[*shelf]bool{}},
		memory:    usualMemory, uses: map[*Run]*use{},
	}
}

// spare is a runner that is not in use.
type spare struct {
	run *Run
	// One of the two is set.
	booting *Booting
	cursor  *Cursor
	// errand is nil unless a goroutine is moving the cursor, and is closed when that has let go.
	errand chan struct{}
}

func (s *spare) close() {
	if s.booting != nil {
		s.booting.Abandon()
	} else {
		s.cursor.Close()
	}
}

// place returns how near to a place the spare is already, or -1 if it cannot get there.
func (s *spare) place(b *timeline.Branch, at int, isInspected bool) int {
	switch c := s.cursor; {
	case s.errand != nil:
	case c == nil:
		if !isInspected || s.booting.isInspected {
			return 0
		}
	case isInspected && !c.isInspected || c.isBroken:
	case c.isOnTheWay(b, at):
		return c.Now.At
	case c.Can.Restore != nil:
		if _, ok := s.run.shelf.latest(b, at); ok {
			return 0
		}
	}
	return -1
}

func (p *Pool) add(r *Run, booting *Booting) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spares = append(p.spares, &spare{run: r, booting: booting})
}

// park keeps a cursor for later, in place of the spares that have gone unused for longest.
func (p *Pool) park(r *Run, c *Cursor) {
	p.mu.Lock()
	p.spares = append(p.spares, &spare{run: r, cursor: c})
	p.mu.Unlock()
	p.closeWhere(func(s *spare) bool { return s.cursor != c && p.canDoWithout(s) && p.isOverBudget(nil) })
}

// closeWhere closes the idle spares that are unwanted, which is asked of the oldest first, with mu held.
func (p *Pool) closeWhere(unwanted func(*spare) bool) {
	var closing []*spare
	p.mu.Lock()
	for i, s := range p.spares {
		if s.errand == nil && unwanted(s) {
			closing, p.spares[i] = append(closing, s), nil
		}
	}
	p.spares = slices.DeleteFunc(p.spares, func(s *spare) bool { return s == nil })
	p.mu.Unlock()
	for _, s := range closing {
		s.close()
	}
}

// closeAll is for a run whose errands have been told to stop.
func (p *Pool) closeAll(r *Run) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = p.awaitErrands(ctx, r) // one that ends later closes its own
	p.closeWhere(func(s *spare) bool { return s.run == r })
}

// awaitErrands waits for those of a run, which have been told to stop.
func (p *Pool) awaitErrands(ctx context.Context, r *Run) error {
	for {
		var errand chan struct{}
		p.mu.Lock()
		for _, s := range p.spares {
			if s.run == r && s.errand != nil {
				errand = s.errand
			}
		}
		p.mu.Unlock()
		if errand == nil {
			return nil
		}
		select {
		case <-errand:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// best returns the run's idle spare that is nearest to a place, or nil. The caller holds mu.
func (p *Pool) best(r *Run, b *timeline.Branch, at int, isInspected bool, skip []*spare) (best *spare, place int) {
	place = -1
	for _, s := range p.spares {
		if s.run != r || slices.Contains(skip, s) {
			continue
		}
		// Of two that are as near, one that has booted is the better.
		if near := s.place(b, at, isInspected); near > place || near == place && near >= 0 && s.cursor != nil {
			best, place = s, near
		}
	}
	return best, place
}

func (p *Pool) nearest(r *Run, b *timeline.Branch, at int, isInspected bool) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, place := p.best(r, b, at, isInspected, nil)
	return max(place, 0)
}

// hasBetween reports whether a spare stands after one place, on the way to another.
func (p *Pool) hasBetween(r *Run, b *timeline.Branch, from, to int) bool {
	return p.nearest(r, b, to, r.isInspected) > from
}

// take returns the spare cursor that is nearest to a place, and boots one if there is none.
func (r *Run) take(ctx context.Context, b *timeline.Branch, at int, isInspected bool) (*Cursor, error) {
	c, err := r.pool.take(ctx, r, b, at, isInspected)
	switch {
	case err == nil:
		r.learn(c)
	case r.can != nil && !IsCutShort(err):
		err = fmt.Errorf("booting again, to go back: %w", err)
	}
	return c, err
}

// take may be called from any goroutine, while the run is in a call.
func (p *Pool) take(ctx context.Context, r *Run, b *timeline.Branch, at int, isInspected bool) (*Cursor, error) {
	if err := p.awaitErrands(ctx, r); err != nil {
		return nil, err
	}
	p.mu.Lock()
	chosen, _ := p.best(r, b, at, isInspected, nil)
	p.spares = slices.DeleteFunc(p.spares, func(s *spare) bool { return s == chosen })
	p.mu.Unlock()
	if chosen == nil {
		chosen = &spare{booting: r.StartBoot(BootPlan{isInspected: isInspected})}
	}
	if chosen.cursor != nil {
		return chosen.cursor, nil
	}
	c, err := chosen.booting.Wait(ctx)
	if !chosen.booting.isDone() || c == nil && chosen.booting.err == nil {
		p.add(r, chosen.booting)
	}
	return c, err
}

// Another is [Run.Borrow] for any goroutine, while the run's own waits and changes nothing. The caller
// closes the cursor, and sees to its drift.
func (r *Run) Another(ctx context.Context, b *timeline.Branch, at int) (*Cursor, error) {
	c, err := r.pool.take(ctx, r, b, at, false)
	if err != nil {
		return nil, err
	}
	if err := c.approach(ctx, b, at); err != nil {
		if c.isBroken {
			c.Close()
		} else {
			r.pool.park(r, c)
		}
		return nil, err
	}
	return c, nil
}
