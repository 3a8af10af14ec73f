package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// turn is a call's place in the line for its session. The plugin runs one call
// at a time anyway, but calls sent together could pass each other on the way.
type turn struct {
	backend  *backend
	in       *invocation
	previous <-chan struct{} // nil if there is no call to wait for
	done     chan struct{}
	// opening is its place among its client's openings, while it has one, and ahead the one before.
	opening, ahead *opening
}

// takeTurn also settles the session, so that one opened later cannot take the call. If an earlier
// call may yet open the one that is meant, that is left to [turn.wait].
func (b *backend) takeTurn(in *invocation, mayOpen bool) *turn {
	b.host.mu.Lock()
	defer b.host.mu.Unlock()
	t := &turn{backend: b, in: in, done: make(chan struct{})}
	if ahead := b.openings[in.client]; in.client != "" && mayOpen || ahead.concerns(in) {
		t.opening, t.ahead = b.joinOpenings(in.client, ahead), ahead
	} else {
		t.settle()
	}
	return t
}

// settle joins the line of the call's session. The caller holds host.mu.
func (t *turn) settle() {
	if s := t.backend.sessionFor(t.in); s != nil {
		t.in.sessionID, t.previous, s.lastTurn = s.id, s.lastTurn, t.done
	}
}

func (t *turn) wait(ctx context.Context, deadline time.Time) error {
	if t.opening != nil && t.in.onSession {
		if !closesInTime(ctx, t.ahead.done, deadline) {
			return errors.New("an earlier call was still opening a session, so nothing was done; try again when that has answered")
		}
		t.in.sessionID = cmp.Or(t.in.sessionID, t.ahead.opened)
		t.backend.host.mu.Lock()
		t.settle()
		t.backend.host.mu.Unlock()
		t.opening.leave(t.ahead, "")
		t.opening = nil
	}
	if t.previous != nil && !closesInTime(ctx, t.previous, deadline) {
		return fmt.Errorf("session %s was busy with an earlier call, so nothing was done; try again when that has answered", t.in.sessionID)
	}
	t.previous = nil
	return nil
}

func closesInTime(ctx context.Context, done <-chan struct{}, deadline time.Time) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-time.After(time.Until(deadline)):
	}
	return false
}

// end lets the next call go, but never ahead of an earlier one. opened is the session that the
// call opened, if any.
func (t *turn) end(opened string) {
	leave := func() {
		if t.opening != nil {
			t.opening.leave(t.ahead, opened)
		}
		if t.previous != nil {
			<-t.previous
		}
		close(t.done)
	}
	if t.previous == nil && t.ahead == nil {
		leave()
	} else {
		go leave()
	}
}
