package search

import (
	"context"
	"slices"
	"unsafe"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

// route stands in for the snapshot of a game that cannot save: it is the way there from the start.
type route explore.Steps

func (r route) Size() int { return (len(r) + 1) * int(unsafe.Sizeof(explore.Step{})) }

// rewinder takes such a game back, by replaying a route on a runner that was parked at the start.
type rewinder struct {
	// played is the route to where the world's runner stands.
	played explore.Steps
	// bookmarks are those of that runner.
	bookmarks []bookmark
	// next is nil, or delivers the runner that is being parked, or nil if that failed.
	next   chan *run.Cursor
	giveUp context.CancelFunc
}

func (r *rewinder) note(steps explore.Steps, frames int) {
	r.played = r.played.Then(steps.To(frames)...)
}

func (r *rewinder) save() route { return route(slices.Clone(r.played)) }

// park starts a runner on its way to the start of the search.
func (r *rewinder) park(x *expedition) {
	ctx, giveUp := context.WithCancel(x.life)
	next := make(chan *run.Cursor, 1)
	r.next, r.giveUp = next, giveUp
	go func() {
		defer giveUp()
		c, err := x.atStart(ctx)
		if err != nil && ctx.Err() == nil {
			x.noteBreak(err)
		}
		next <- c
	}()
}

// take returns the parked runner, or nil if it has not come by the time that ctx ends.
func (r *rewinder) take(ctx context.Context, x *expedition) *run.Cursor {
	if r.next == nil {
		r.park(x)
	}
	select {
	case c := <-r.next:
		r.next = nil
		return c
	case <-ctx.Done():
		return nil
	}
}

func (r *rewinder) close() {
	if r.next != nil {
		r.giveUp()
		if c := <-r.next; c != nil {
			c.Close()
		}
	}
}

func (w *world) rewind(ctx context.Context, to route) {
	r := w.rewinder
	w.returnToward(ctx, explore.Steps(to))
	rest, isOnTheWay := explore.Steps(to).After(r.played)
	if !isOnTheWay || w.cursor == nil {
		w.release()
		r.bookmarks = nil
		if w.cursor, r.played, rest = r.take(ctx, w.expedition), nil, explore.Steps(to); w.cursor == nil {
			return
		}
		w.limitFrames(w.cursor, w.patience)
	}
	if r.next == nil {
		r.park(w.expedition)
	}
	w.bookmark(ctx)
	w.Redo(ctx, rest)
	w.bookmark(ctx)
}
