package run

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// Room returns the most frames that the next batch of new play should have.
func (c *Cursor) Room() int {
	if c.Can.Save != nil && c.snapshotDue > c.Now.At {
		return min(c.snapshotDue-c.Now.At, mostBatch)
	}
	return mostBatch
}

// Play runs new frames on the live cursor, and records those that began. If the engine breaks, none did.
func (r *Run) Play(ctx context.Context, batch game.Batch, byPerson bool) (game.Ran, error) {
	c, from := r.live, r.Now
	batch.IsFirst, batch.Digests = true, true
	ran, err := c.runBatch(ctx, batch)
	if c.isBroken {
		return ran, err
	}
	played, failure := c.spansOf(&batch, &ran)
	if failure != nil {
		c.guard(&failure)
		return game.Ran{}, failure
	}
	r.mu.Lock()
	for _, s := range played {
		s.Person = byPerson
		r.Record(s)
	}
	r.mu.Unlock()
	c.Branch, r.Pause = r.Branch, c.Status.Pause
	c.review(ctx, from, &ran)
	return ran, err
}

// spansOf returns as much of a batch as ran.
func (c *Cursor) spansOf(batch *game.Batch, ran *game.Ran) (played []timeline.Span, err error) {
	if len(batch.Spans) > 0 && batch.Spans[0].Pilot != "" {
		if len(ran.Inputs) < ran.Frames {
			return nil, fmt.Errorf("it gave the pilot's input for %d of %d frames", len(ran.Inputs), ran.Frames)
		}
		for _, input := range ran.Inputs[:ran.Frames] {
			if input, err = c.Controls.Settle(input); err != nil {
				return nil, fmt.Errorf("it took an input from the pilot that it should have refused: %s", err.Error())
			}
			played = append(played, timeline.Holding(input, 1))
		}
		return played, nil
	}
	for i, left := 0, ran.Frames; left > 0; i++ {
		played = append(played, timeline.Holding(batch.Spans[i].Input, min(left, batch.Spans[i].Frames)))
		left -= played[i].Frames
	}
	return played, nil
}

// Lay records spans that lie ahead of the present, which is at the end of its branch, and stays.
func (r *Run) Lay(spans iter.Seq[timeline.Span]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.Now
	for s := range spans {
		r.Record(s)
	}
	r.Now = now
}

// Advance replays the present branch on the live cursor, and moves the present along with it.
func (r *Run) Advance(ctx context.Context, at int, look Look) error {
	c := r.live
	err := c.Replay(ctx, r.Branch, at, look)
	if !c.isBroken {
		r.Adopt(c)
	}
	return err
}

// Edit runs code on the live cursor and records it. Code that is refused leaves no effect.
func (r *Run) Edit(ctx context.Context, code string) ([]json.RawMessage, error) {
	c := r.live
	ran, err := c.runEdit(ctx, code, game.Probe{})
	if err != nil {
		if !c.Can.UndoesEdits && !IsMalformed(err) {
			c.Branch = nil
			r.Release()
		}
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Record(timeline.Span{Edit: code})
	c.Branch, c.Now = r.Branch, r.Now
	return ran.Values, nil
}

// Try runs code at the present and keeps no effect. see gets the game as the code left it.
func (r *Run) Try(ctx context.Context, code string, see func(*Cursor, []json.RawMessage) error) (err error) {
	c := r.live
	if c.Can.UndoesEdits && c.Status.IsInsideFrame() {
		ran, err := c.runEdit(ctx, code, game.Probe{})
		if err != nil {
			return err
		}
		return see(c, ran.Values)
	}
	// The live cursor is not spent, unless it can be had again at once.
	if c.Can.Restore != nil {
		r.Release()
	}
	if c, err = r.bring(ctx, r.Branch, r.Now.At, r.Pause, false); err != nil {
		return err
	}
	defer r.Return(c)
	c.Output.SendTo(r.Transcript.Add)
	ran, err := c.runEdit(ctx, code, game.Probe{})
	if !IsMalformed(err) {
		c.Branch = nil
	}
	if err != nil {
		return err
	}
	return see(c, ran.Values)
}

// Bookmark is a state of a run that can be gone back to.
type Bookmark struct {
	timeline.Bookmark
	pause     json.RawMessage
	hasFailed bool
}

// Bookmark returns the run's state, ahead of play that may have to be taken back.
func (r *Run) Bookmark() Bookmark {
	return Bookmark{r.Timeline.Bookmark(), r.Pause, r.HasFailed(r.Branch)}
}

// Undo takes back what was played since a bookmark. It only cuts the timeline: a runner is brought there
// when one is next needed.
func (r *Run) Undo(mark Bookmark) {
	r.Transcript.Discard()
	if c := r.Current(); c != nil && (r.Now != mark.Now || string(r.Pause) != string(mark.pause)) {
		c.Branch, c.Drift = nil, nil
		r.Release()
	}
	r.mu.Lock()
	r.CutTo(mark.Bookmark)
	r.Pause, r.failures[r.Branch] = mark.pause, mark.hasFailed
	r.forgetDigests()
	r.mu.Unlock()
	r.shelf.forget(func(s keptSnapshot) bool { return s.branch.ID >= len(r.Branches) || s.now.At > s.branch.End.At })
	r.parking.wantsPresent = true
}
