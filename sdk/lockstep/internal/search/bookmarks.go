package search

import (
	"context"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

const (
	// mostBookmarks is how many one runner keeps.
	mostBookmarks = 24
	// bookmarkGap is the fewest frames of replay that a new one must save.
	bookmarkGap = 60
)

// bookmark is a state that a world's runner has kept, and the way there from the start.
type bookmark struct {
	slot int
	way  explore.Steps
}

// nearest returns the index of the last bookmark on a route, or -1.
func (r *rewinder) nearest(to explore.Steps) int {
	found := -1
	for i, b := range r.bookmarks {
		if found < 0 || b.way.Frames() > r.bookmarks[found].way.Frames() {
			if _, isOnTheWay := to.After(b.way); isOnTheWay {
				found = i
			}
		}
	}
	return found
}

// bookmark has the runner keep its state, if it can and that is worth it. The first is at the start, and
// stays. Of the others, the one that was used longest ago makes room.
func (w *world) bookmark(ctx context.Context) {
	r := w.rewinder
	if w.cursor == nil || w.cursor.Can.Mark == nil || w.isExact || !w.cursor.Status.CanGoOn() {
		return
	}
	if i := r.nearest(r.played); i < 0 && len(r.played) > 0 || i >= 0 && r.played.Frames()-r.bookmarks[i].way.Frames() < bookmarkGap {
		return
	}
	slot := len(r.bookmarks)
	if slot == mostBookmarks {
		slot = r.bookmarks[1].slot
	}
	if w.tell(ctx, w.cursor.Can.Mark, slot) {
		r.bookmarks = slices.DeleteFunc(r.bookmarks, func(b bookmark) bool { return b.slot == slot })
		r.bookmarks = append(r.bookmarks, bookmark{slot, slices.Clone(r.played)})
	}
}

// returnToward takes the runner to its last bookmark on a route, unless it is nearer as it stands.
func (w *world) returnToward(ctx context.Context, to explore.Steps) {
	r := w.rewinder
	i := r.nearest(to)
	if w.cursor == nil || i < 0 {
		return
	}
	b := r.bookmarks[i]
	if _, isOnTheWay := to.After(r.played); isOnTheWay && r.played.Frames() >= b.way.Frames() {
		return
	}
	if w.cursor.Status.CanGoOn() && w.tell(ctx, w.cursor.Can.Return, b.slot) {
		if r.played = slices.Clone(b.way); i > 0 {
			r.bookmarks = append(slices.Delete(r.bookmarks, i, i+1), b)
		}
		w.hasReturned.Store(true)
	}
}

// tell reports whether the runner did as it was asked.
func (w *world) tell(ctx context.Context, act func(context.Context, int) error, slot int) bool {
	_, err := run.Ask(ctx, w.cursor, func(ctx context.Context) (struct{}, error) { return struct{}{}, act(ctx, slot) })
	return !game.IsRefusal(err) && w.isSound(err)
}
