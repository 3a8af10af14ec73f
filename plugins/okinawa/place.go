package okinawa

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// captureMemory is longer than any app's window of frame times.
const captureMemory = 10 * time.Minute

// place is what the sessions on one app have to know of each other.
type place struct {
	// apps has that of each open session, as a key.
	apps sync.Map
	// driven is the session in which a person has taken over, if any.
	driven atomic.Pointer[session]
	// pressing is shared by presses, and taken whole for a viewer's picture: a
	// press would run out while an unmodified app encodes that.
	pressing sync.RWMutex
	album    album

	mu sync.Mutex
	// blocker is the session that last blocked the person's input, if any.
	blocker *app
	block   block
	blocked time.Time
	// captures are when the viewer took its pictures, oldest first.
	captures []time.Time
}

// block has a zero Until if it has no deadline.
type block struct{ Until time.Time }

type places struct{ byHost sync.Map }

func (p *places) at(at address) *place {
	host := strings.Replace(strings.ToLower(at.url.Host), "localhost:", "127.0.0.1:", 1)
	found, _ := p.byHost.LoadOrStore(host, &place{})
	return found.(*place)
}

// setBlock notes a session's block or, given nil, that input was given back.
func (p *place) setBlock(by *app, b *block) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.blocker = nil; b != nil {
		p.blocker, p.block, p.blocked = by, *b, time.Now()
	}
}

// sawNoBlock notes that the input was free at some time since asked, as after the person's chord.
func (p *place) sawNoBlock(asked time.Time) (lifted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if lifted = p.blocker != nil && p.blocked.Before(asked); lifted {
		p.blocker = nil
	}
	return lifted
}

// blockBy returns the block that is in force if that session made it or, given
// nil, if any did.
func (p *place) blockBy(a *app) *block {
	p.mu.Lock()
	defer p.mu.Unlock()
	expired := !p.block.Until.IsZero() && time.Now().After(p.block.Until)
	if p.blocker == nil || a != nil && p.blocker != a || expired {
		return nil
	}
	return new(p.block)
}

func (p *place) noteCapture() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.captures = append(p.within(captureMemory), time.Now())
}

func (p *place) capturesWithin(last time.Duration) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.within(last))
}

func (p *place) within(last time.Duration) []time.Time {
	first, _ := slices.BinarySearchFunc(p.captures, time.Now().Add(-last), time.Time.Compare)
	return p.captures[first:]
}
