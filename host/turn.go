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
	host     *Host
	in       *invocation
	previous <-chan struct{} // nil if there is no call to wait for
	done     chan struct{}
	// opening is its place among its client's openings, while it has one, and ahead the one before.
	opening, ahead *opening
}

// takeTurn also settles the session, so that one opened later cannot take the call. If an earlier
// call may yet open the one that is meant, that is left to [turn.wait].
func (h *Host) takeTurn(in *invocation, mayOpen bool) *turn {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := &turn{host: h, in: in, done: make(chan struct{})}
	if ahead := h.openings[lineOf(in)]; in.client != "" && mayOpen || ahead.concerns(in) {
		t.opening, t.ahead = h.joinOpenings(lineOf(in), ahead), ahead
	} else {
		t.settle()
	}
	return t
}

// settle joins the line of the call's session. The caller holds Host.mu.
func (t *turn) settle() {
	if s := t.host.sessionFor(t.in); s != nil {
		t.in.sessionID, t.previous, s.lastTurn = s.id, s.lastTurn, t.done
	}
}

func (t *turn) wait(ctx context.Context, deadline time.Time) error {
	if t.opening != nil && t.in.onSession {
		if !closesInTime(ctx, t.ahead.done, deadline) {
			return errors.New("an earlier call was still opening a session, so nothing was done; try again when that has answered")
		}
		t.host.mu.Lock()
		if opened := t.host.sessions[t.ahead.opened]; opened != nil && t.in.reaches(opened.backend) {
			t.in.sessionID = cmp.Or(t.in.sessionID, opened.id)
		}
		t.settle()
		t.host.mu.Unlock()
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
