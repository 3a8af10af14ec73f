package run

import (
	"maps"
	"slices"
	"time"
)

const (
	// usualMemory is the budget of a pool that has been given none.
	usualMemory = 3 << 30
	// mostSpares bounds the runners that a process keeps besides each session's own.
	mostSpares = 8
	// After a pause of spareTime a run's spares are let go, and after restTime its own runner. To keep within
	// the budget that may go sooner, but not before keptTime: to replay for each call would be worse.
	spareTime, restTime, keptTime = 10 * time.Minute, 30 * time.Minute, 30 * time.Second
	// trimPeriod is how often a pool that has runners looks at them.
	trimPeriod = 5 * time.Second
)

// use is what a pool knows of a session's run. It is guarded by the pool's lock.
type use struct {
	// each is the footprint of one of its runners, and shared that of its engine.
	each, shared int
	hasLive      bool
	// isCatchingUp means that a call has waited for one of its spares, and the next will.
	isInCall, isCatchingUp bool
	last                   time.Time
	// rest is the run's OnUnwanted, and isUnwanted means that it has been called since the run was last used.
	rest       func()
	isUnwanted bool
}

// SetMemory sets how many bytes all the runners may take, by their footprints.
func (p *Pool) SetMemory(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.memory = bytes
	p.trimIn(0)
}

// noteUse is for the end of a call.
func (r *Run) noteUse(isCatchingUp bool, last time.Time) {
	u := &use{shared: r.Engine.Footprint, hasLive: r.live != nil, isCatchingUp: isCatchingUp, last: last, rest: r.OnUnwanted}
	if r.can != nil {
		u.each = r.can.Footprint
	}
	p := r.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.uses[r] = u; p.held() > p.memory {
		p.trimIn(0)
	} else if len(p.uses) == 1 {
		p.trimIn(trimPeriod)
	}
}

// LeaveUnused is [Run.Leave] for work that nobody has asked for. It plans nothing, and its runner is the
// first to go.
func (r *Run) LeaveUnused() { r.noteUse(false, time.Now().Add(-keptTime)) }

// held returns the bytes that the runners take. The caller holds mu.
func (p *Pool) held() (total int) {
	shared := 0
	for _, u := range p.uses {
		if shared = u.shared; u.hasLive {
			total += u.each
		}
	}
	for _, s := range p.spares {
		if s != nil && s.cursor != nil {
			total += s.cursor.Can.Footprint
		} else if s != nil && p.uses[s.run] != nil {
			total += p.uses[s.run].each
		}
	}
	return total + shared
}

// isOverBudget says whether the runners would be, with one more spare of a run unless that is nil. The
// caller holds mu.
func (p *Pool) isOverBudget(more *Run) bool {
	count, total := 0, p.held()
	for _, s := range p.spares {
		if s != nil {
			count++
		}
	}
	if more != nil {
		count++
	}
	if u := p.uses[more]; u != nil {
		total += u.each
	}
	return count > mostSpares || total > p.memory
}

// canDoWithout reports whether no call waits for a spare. The caller holds mu.
func (p *Pool) canDoWithout(s *spare) bool {
	u := p.uses[s.run]
	if u == nil || u.isInCall {
		return s.cursor != nil && (u == nil || u.hasLive)
	}
	return !u.isCatchingUp || u.isUnwanted
}

// trimIn needs the caller to hold mu.
func (p *Pool) trimIn(delay time.Duration) {
	if p.trimming == nil {
		p.trimming = time.AfterFunc(delay, p.trim)
	}
	p.trimming.Reset(delay)
}

// trim lets go of the runners that are idle or over the budget: first spares, and then sessions' own, each
// in the order of their last use.
func (p *Pool) trim() {
	now := time.Now()
	p.closeWhere(func(s *spare) bool {
		u := p.uses[s.run]
		return u != nil && !u.isInCall && now.Sub(u.last) >= spareTime || p.canDoWithout(s) && p.isOverBudget(nil)
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	excess := p.held() - p.memory
	for _, u := range slices.SortedFunc(maps.Values(p.uses), func(a, b *use) int { return a.last.Compare(b.last) }) {
		idle := now.Sub(u.last)
		if u.isInCall || u.each == 0 || u.rest == nil || idle < restTime && (excess <= 0 || idle < keptTime) {
			continue
		}
		if u.hasLive || u.isCatchingUp {
			excess -= u.each
		}
		if !u.isUnwanted {
			u.isUnwanted = true
			go u.rest()
		}
	}
	if len(p.uses) > 0 {
		p.trimIn(trimPeriod)
	}
}

// IsUnwanted reports whether the run has had no use since OnUnwanted was called.
func (r *Run) IsUnwanted() bool {
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	u := r.pool.uses[r]
	return u != nil && u.isUnwanted
}

// Rest ends every runner of the run that has not been borrowed. Its next call brings one to the present.
func (r *Run) Rest() {
	r.Enter()
	r.parking = parking{}
	r.pool.closeAll(r)
	if r.live != nil {
		r.NoteDrift(r.live.Drift)
		r.live.Close()
		r.live = nil
	}
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	delete(r.pool.uses, r)
}
