package run

import (
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

const (
	// thinkingTime is the pause after a call that lets work begin in the background.
	thinkingTime = 250 * time.Millisecond
	// mostStrays is how many spares a run keeps that are on the way to no place that it wants. The one
	// that was live before a seek is such a one, and so is one that has answered a question.
	mostStrays = 2
)

// trails are how many frames behind the present a game that cannot save has runners parked. A question
// about the past uses one up, so there are several. One more waits at frame 0.
var trails = [...]int{400, 1200}

// parking is a run's work between calls: it catches up with places that a call did not reach in time,
// and parks runners in place of snapshots.
type parking struct {
	// wanted is nil, or a place that a call did not reach.
	wanted *target
	// wantsPresent means that the present has been asked for, so that it is worth catching up with.
	wantsPresent bool
	// stop is nil, or ends the work that was last planned.
	stop func()
}

type target struct {
	branch      *timeline.Branch
	at          int
	isInspected bool
}

// Enter begins a call. The work in the background stops where it is.
func (r *Run) Enter() {
	if r.parking.stop != nil {
		r.parking.stop()
		r.parking.stop = nil
	}
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	if u := r.pool.uses[r]; u != nil {
		u.isInCall, u.isUnwanted = true, false
	}
}

// Leave ends a call, and plans what to do until the next.
func (r *Run) Leave() {
	r.Enter()
	targets, catchingUp := r.targets()
	r.closeStrays(targets)
	if r.life.Err() != nil {
		return
	}
	if r.noteUse(catchingUp > 0, time.Now()); len(targets) == 0 {
		return
	}
	delay := thinkingTime
	if catchingUp > 0 {
		delay = 0
	}
	ctx, cancel := context.WithCancel(r.life)
	onCaughtUp := r.OnCaughtUp
	if r.live != nil {
		onCaughtUp = nil
	}
	timer := time.AfterFunc(delay, func() {
		if catchingUp > 0 || r.pool.awaitQuiet(ctx) {
			r.tend(ctx, targets, catchingUp, onCaughtUp)
		}
	})
	r.parking.stop = func() {
		timer.Stop()
		// With the pool's lock, no errand begins after this.
		r.pool.mu.Lock()
		defer r.pool.mu.Unlock()
		cancel()
	}
}

// Busy marks a call as under way. No run begins to park until it has ended, as that would slow it.
func (p *Pool) Busy() (end func()) {
	count := func(change int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.calls, p.lastCall = p.calls+change, time.Now()
	}
	count(1)
	return func() { count(-1) }
}

// awaitQuiet waits for thinkingTime without a call, and reports whether that came before the end of ctx.
func (p *Pool) awaitQuiet(ctx context.Context) bool {
	for {
		p.mu.Lock()
		left := thinkingTime - time.Since(p.lastCall)
		if p.calls > 0 {
			left = thinkingTime
		}
		p.mu.Unlock()
		if left <= 0 {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(left):
		}
	}
}

// targets returns the places to bring spares to, the most urgent first, and how many of them a call
// is waiting for.
func (r *Run) targets() (targets []target, catchingUp int) {
	add := func(t target) {
		if !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	if r.Current() == nil && r.parking.wantsPresent {
		at := r.Now.At
		if r.Pause != nil {
			at = max(at-1, 0)
		}
		add(target{r.Branch, at, r.isInspected})
	}
	if w := r.parking.wanted; w != nil && w.branch.ID < len(r.Branches) && w.at <= w.branch.End.At {
		add(*w)
	}
	catchingUp = len(targets)
	if r.live != nil && r.live.Can.Save == nil && r.Now.At > 0 {
		for _, behind := range trails {
			add(target{r.Branch, max(r.Now.At-behind, 0), false})
		}
		add(target{r.Branch, 0, false})
	}
	return targets, catchingUp
}

// closeStrays keeps only the newest of the spares that no target has a use for.
func (r *Run) closeStrays(targets []target) {
	kept := mostStrays
	if r.Saves() {
		kept = 1
		if snapshot, ok := r.shelf.latest(r.Branch, r.Now.At); ok && snapshot.Size() > mostSavingSpare {
			kept = 0
		}
	}
	p := r.pool
	var useful, strays []*spare
	p.mu.Lock()
	for _, t := range targets {
		if s, _ := p.best(r, t.branch, t.at, t.isInspected, useful); s != nil {
			useful = append(useful, s)
		}
	}
	for _, s := range p.spares {
		if s.run == r && s.errand == nil && !slices.Contains(useful, s) {
			strays = append(strays, s)
		}
	}
	p.mu.Unlock()
	if len(strays) > kept {
		p.closeWhere(func(s *spare) bool { return slices.Contains(strays[:len(strays)-kept], s) })
	}
}

// tend brings a spare to each target, until ctx ends. onFirst, unless it is nil, is called once the first has one.
func (r *Run) tend(ctx context.Context, targets []target, catchingUp int, onFirst func()) {
	if r.pool.awaitErrands(ctx, r) != nil { // those that the last call stopped
		return
	}
	var errands errgroup.Group
	errands.SetLimit(runtime.GOMAXPROCS(0))
	var taken []*spare
	for i, t := range targets {
		chosen := make(chan *spare)
		errands.Go(func() error {
			s := r.choose(ctx, t, taken, i < catchingUp)
			if chosen <- s; s != nil && r.send(ctx, s, t) && i == 0 && onFirst != nil {
				go onFirst()
			}
			return nil
		})
		taken = append(taken, <-chosen)
	}
	_ = errands.Wait() // none fails
}

// choose returns the spare for a target, and starts one if it is needed or there is room. Otherwise it is nil.
func (r *Run) choose(ctx context.Context, t target, taken []*spare, isNeeded bool) *spare {
	p := r.pool
	p.mu.Lock()
	s, _ := p.best(r, t.branch, t.at, t.isInspected, taken)
	p.mu.Unlock()
	if s != nil {
		return s
	}
	p.closeWhere(func(s *spare) bool { return s.run != r && p.canDoWithout(s) && p.isOverBudget(r) })
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil || !isNeeded && p.isOverBudget(r) {
		return nil
	}
	s = &spare{run: r, booting: r.StartBoot(BootPlan{isInspected: t.isInspected})}
	p.spares = append(p.spares, s)
	return s
}

// send takes a spare to a target, and reports whether its errand came to an end. A call may take the
// spare while it boots.
func (r *Run) send(ctx context.Context, s *spare, t target) bool {
	p := r.pool
	p.mu.Lock()
	booting := s.booting
	p.mu.Unlock()
	if booting != nil {
		if c, _ := booting.Wait(ctx); c == nil {
			return ctx.Err() == nil // the next call finds out why
		}
	}
	p.mu.Lock()
	if ctx.Err() != nil || !slices.Contains(p.spares, s) {
		p.mu.Unlock()
		return false
	}
	if booting != nil {
		s.booting, s.cursor = nil, booting.cursor
	}
	s.errand = make(chan struct{})
	p.mu.Unlock()

	err := s.cursor.approach(ctx, t.branch, t.at)
	p.mu.Lock()
	close(s.errand)
	s.errand = nil
	p.mu.Unlock()
	p.closeWhere(func(other *spare) bool { return other == s && (s.cursor.isBroken || r.life.Err() != nil) })
	return err == nil
}

// StopCatchingUp leaves the present for the next call to catch up with.
func (r *Run) StopCatchingUp() {
	if r.parking.wantsPresent = false; r.Current() == nil {
		r.parking.wanted = nil
	}
}
