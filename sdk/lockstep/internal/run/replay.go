package run

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// mostBatch bounds the frames of one batch, and so the memory of what comes of it.
const mostBatch = 2000

// Look is what a replay finds out on its way. The zero value finds out nothing.
type Look struct {
	// Probe's PauseAt is for the last frame.
	Probe game.Probe
	// Watch are sampled after each frame.
	Watch []string
	// Stride, unless it is 0, is the most frames between two calls of Each.
	Stride int
	// DigestsAll takes a digest of every frame.
	DigestsAll bool
	// IsHeard gives each leg its sound.
	IsHeard bool
	// IsFirst means that no runner has been this way, as when a replay file is opened.
	IsFirst bool
	// Each, unless it is nil, is told of each batch and each edit once it has run. An error ends the replay.
	Each func(Leg) error
	// Progress, unless it is nil, is told now and then which frame has been reached.
	Progress func(frame int)
}

// Leg is one batch or one edit of a replay.
type Leg struct {
	From timeline.Moment
	Edit string
	game.Ran
}

// Replay plays a branch on to a place, or until the game stops or pauses. The cursor must be on the way.
// When ctx ends first, it stays where it got to, and the error is that of ctx. A cursor may replay on
// any goroutine.
func (c *Cursor) Replay(ctx context.Context, to *timeline.Branch, at int, look Look) error {
	c.Branch = to
	for isPaused := c.Status.State == game.Break; c.Now.At < at || isPaused; isPaused = false {
		if err := ctx.Err(); err != nil {
			return err
		}
		leg := Leg{From: c.Now}
		var batch game.Batch
		if !isPaused { // the rest of that frame is a batch of its own
			batch, leg.Edit = c.nextBatch(at, &look)
		}
		if !isPaused && !c.Status.CanGoOn() && (leg.Edit == "" || c.Status.State != game.Ended) {
			c.noteEarlyStop()
			return nil
		}
		if batch.Probe, batch.IsHeard = look.Probe, look.IsHeard; isPaused || c.Now.At+max(batch.Frames(), 1) < at {
			batch.Probe.PauseAt = nil
		}
		err := c.playLeg(ctx, &leg, batch)
		if err == nil && look.Each != nil {
			err = look.Each(leg)
		}
		if err != nil {
			return err
		}
		if c.Status.State == game.Break {
			return ctx.Err()
		}
		if look.Progress != nil {
			look.Progress(c.Now.Frame)
		}
	}
	return nil
}

// EachFrame replays to a place, and calls see for each frame after the one numbered seen, as it ends. That
// may be the frame that the cursor stands at. A frame that fails before its end is not seen.
func (c *Cursor) EachFrame(ctx context.Context, b *timeline.Branch, at, seen int, look Look, see func() error) error {
	each := look.Each
	look.Stride, look.Each = 1, func(leg Leg) error {
		if each != nil {
			if err := each(leg); err != nil {
				return err
			}
		}
		if c.Now.Frame <= seen || c.Status.IsInsideFrame() {
			return nil
		}
		seen = c.Now.Frame
		return see()
	}
	if err := look.Each(Leg{From: c.Now, Ran: game.Ran{Status: c.Status}}); err != nil {
		return err
	}
	return c.Replay(ctx, b, at, look)
}

// nextBatch returns the frames from the cursor up to the next edit, or else that edit.
func (c *Cursor) nextBatch(at int, look *Look) (batch game.Batch, edit string) {
	end := min(at, c.Now.At+mostBatch)
	if look.Stride > 0 {
		end = min(end, c.Now.At+look.Stride)
	}
	if c.Can.Save != nil && c.snapshotDue > c.Now.At && look.Probe.IsZero() {
		end = min(end, c.snapshotDue)
	}
	c.run.mu.Lock()
	defer c.run.mu.Unlock()
	for s := range c.Branch.Between(c.Now.At, end) {
		if s.Frames == 0 && len(batch.Spans) == 0 {
			return batch, s.Edit
		} else if s.Frames == 0 {
			break
		}
		batch.Spans = append(batch.Spans, game.Span{Input: s.Held(), Frames: s.Frames})
	}
	batch.Watch, batch.WatchesEachFrame, batch.IsFirst = look.Watch, len(look.Watch) > 0, look.IsFirst
	batch.DigestAt, batch.Digests = c.run.digestsWanted(c.Branch, c.Now.At, batch.Frames(), look.DigestsAll)
	if from := c.Now.Frame; look.Progress != nil {
		batch.Progress = func(frames int) { look.Progress(from + frames) }
	}
	return batch, ""
}

func (c *Cursor) playLeg(ctx context.Context, leg *Leg, batch game.Batch) (err error) {
	if leg.Edit == "" {
		if leg.Ran, err = c.runBatch(ctx, batch); !c.isBroken {
			c.review(ctx, leg.From, &leg.Ran)
		}
		return err
	}
	if leg.Ran, err = c.runEdit(ctx, leg.Edit, batch.Probe); game.IsRefusal(err) { // only in a game that has been edited since
		if c.FailedEdit == nil {
			c.FailedEdit = &FailedEdit{c.Now, err}
		}
		c.Output.Note("warnings", fmt.Sprintf("the edit at frame %d now fails: %v", c.Now.Frame, err))
	} else if err != nil {
		return err
	}
	c.Now.At++
	return nil
}

// review follows each boot and batch on a timeline: it checks or keeps the digests, and takes a
// snapshot if one is due.
func (c *Cursor) review(ctx context.Context, from timeline.Moment, ran *game.Ran) {
	c.checkDigests(from, ran)
	if c.Can.Save == nil || c.Now.At < c.snapshotDue || c.Drift != nil || c.Status.State == game.Break {
		return
	}
	shelf := c.run.shelf
	if !shelf.isOpen() {
		c.snapshotDue = math.MaxInt
	} else if latest, ok := shelf.latest(c.Branch, c.Now.At); ok && shelf.nextAfter(latest) > c.Now.At {
		c.snapshotDue = shelf.nextAfter(latest)
	} else if snapshot, err := c.Save(ctx, nil); err == nil { // otherwise the cursor is broken, which its next use finds
		kept := keptSnapshot{snapshot, c.Branch.Owner(c.Now.At), c.Now}
		shelf.keep(kept)
		c.snapshotDue = shelf.nextAfter(kept)
	}
}

// Borrow returns a cursor at a place, or where the game stops before that, which will take a probe and
// says nothing. It is never the live one. The caller gives it to [Run.Return].
func (r *Run) Borrow(ctx context.Context, b *timeline.Branch, at int, probe game.Probe) (*Cursor, error) {
	return r.bring(ctx, b, at, nil, r.needsInspection(probe))
}

// Return takes back a cursor, wherever it stands.
func (r *Run) Return(c *Cursor) {
	r.NoteDrift(c.Drift)
	r.putAway(c)
}

func (r *Run) putAway(c *Cursor) {
	c.Output.SendTo(nil)
	if c.isBroken || c.Branch == nil && c.Can.Restore == nil {
		c.Close()
	} else {
		r.pool.park(r, c)
	}
}

// bring takes a spare cursor to a place, and has it pause there unless pause is nil. If ctx ends first,
// that place is the one to catch up with between calls.
func (r *Run) bring(ctx context.Context, b *timeline.Branch, at int, pause json.RawMessage, isInspected bool) (c *Cursor, err error) {
	before := at
	if pause != nil {
		before, isInspected = at-1, true
	}
	r.parking.wanted = &target{b, max(before, 0), isInspected}
	if before < 0 {
		booting := r.StartBoot(BootPlan{Probe: game.Probe{PauseAt: pause}})
		if c, err = booting.Wait(ctx); err != nil {
			booting.Abandon()
			return nil, err
		}
		c.Branch = b
		return c, nil
	}
	if c, err = r.take(ctx, b, before, isInspected); err != nil {
		return nil, err
	}
	if err = c.approach(ctx, b, before); err == nil && pause != nil {
		err = c.Replay(ctx, b, at, Look{Probe: game.Probe{PauseAt: pause}})
	}
	if err != nil {
		r.Return(c)
		return nil, err
	}
	r.parking.wanted = nil
	return c, nil
}

// approach takes a cursor to a place, from a snapshot if there is a nearer one. It must be able to get there.
func (c *Cursor) approach(ctx context.Context, b *timeline.Branch, at int) error {
	if c.Branch != nil && c.Now.At == at && c.Branch.Shares(at, b) && c.isAsBooted() {
		c.Branch = b
		return nil
	}
	c.Output.SendTo(nil)
	if snapshot, ok := c.run.shelf.latest(b, at); ok && (!c.isOnTheWay(b, at) || snapshot.now.At > c.Now.At) {
		if err := c.Restore(ctx, snapshot.Snapshot); err != nil {
			return err
		}
		c.Now, c.Drift, c.snapshotDue = snapshot.now, nil, c.run.shelf.nextAfter(snapshot)
	}
	// A long way is mostly never looked at again. Its snapshots are taken by the first question that is.
	for ; c.Can.Save != nil && at-c.Now.At > 2*mostBatch && c.Status.CanGoOn(); c.snapshotDue = 0 {
		c.snapshotDue = c.Now.At + mostBatch
		if err := c.Replay(ctx, b, c.snapshotDue, Look{}); err != nil {
			return err
		}
	}
	return c.Replay(ctx, b, at, Look{})
}

// isAsBooted reports whether the cursor has only just booted. It stays paused then, if its boot did.
func (c *Cursor) isAsBooted() bool { return c.Now.At == 0 && c.Output.IsHeard() }

// Nearest returns the last place, no later than another, at which a cursor for a probe can be had at once.
// That is 0 if there is none.
func (r *Run) Nearest(b *timeline.Branch, at int, probe game.Probe) int {
	snapshot, _ := r.shelf.latest(b, at)
	return max(snapshot.now.At, r.pool.nearest(r, b, at, r.needsInspection(probe)))
}
