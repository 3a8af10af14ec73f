package host

import (
	"context"
	"fmt"
	"time"
)

// turn is a call's place in the line for its session. The plugin runs one call
// at a time anyway, but calls sent together could pass each other on the way.
type turn struct {
	sessionID string
	previous  <-chan struct{} // nil if there is no call to wait for
	done      chan struct{}
}

// takeTurn also settles the session, so that one opened later cannot take the call.
func (b *backend) takeTurn(in *invocation) *turn {
	b.host.mu.Lock()
	defer b.host.mu.Unlock()
	t := &turn{done: make(chan struct{})}
	if s := b.sessionFor(in); s != nil {
		t.sessionID, t.previous, s.lastTurn = s.id, s.lastTurn, t.done
		in.sessionID = s.id
	}
	return t
}

func (t *turn) wait(ctx context.Context, deadline time.Time) error {
	if t.previous == nil {
		return nil
	}
	select {
	case <-t.previous:
		t.previous = nil
		return nil
	case <-ctx.Done():
	case <-time.After(time.Until(deadline)):
	}
	return fmt.Errorf("session %s was busy with an earlier call, so nothing was done; try again when that has answered", t.sessionID)
}

// end lets the next call go, but never ahead of an earlier one.
func (t *turn) end() {
	if t.previous == nil {
		close(t.done)
		return
	}
	go func() {
		<-t.previous
		close(t.done)
	}()
}
