package run

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// graceTime is how long after its call's end a question may still take, which is within what the host allows.
// One that is asked later than that has leastGrace.
const graceTime, leastGrace = 2 * time.Second, 200 * time.Millisecond

// Cursor is a runner, and where on a timeline it stands.
type Cursor struct {
	Can      game.Abilities
	Controls game.Controls
	Output   *game.Output
	// Booted is what frame 0 came to.
	Booted game.Ran
	Status game.Status
	// Branch is nil once the runner has done what is on no timeline.
	Branch *timeline.Branch
	Now    timeline.Moment
	// Drift is the first frame at which it differed from the first run, if it has.
	Drift *int
	// FailedEdit is the first edit that could not be played again, if any.
	FailedEdit *FailedEdit

	run    *Run
	runner game.Runner
	// options are the launch's, as the boot left them.
	options     any
	isInspected bool
	isBroken    bool
	// snapshotDue is the place at which it next sees to a snapshot.
	snapshotDue int
}

// FailedEdit is an edit that worked in another version of the game.
type FailedEdit struct {
	timeline.Moment
	Cause error
}

// BrokenError says that an engine broke. Its runner is of no more use, and the timeline is whole.
type BrokenError struct {
	Frame int
	Cause error
}

func (e *BrokenError) Error() string {
	return fmt.Sprintf("the engine broke after frame %d: %v; nothing that was answered is lost, and the next call starts it again", e.Frame, e.Cause)
}

// IsMalformed reports whether an error is one of syntax.
func IsMalformed(err error) bool {
	bad, ok := errors.AsType[game.Malformed](err)
	return ok && bad.IsMalformed()
}

// guard, when deferred around a call of the runner, turns its error or its panic into a [*BrokenError].
func (c *Cursor) guard(err *error) {
	if cause := recover(); cause != nil {
		*err = tool.Panicked("the game", cause)
	}
	if *err != nil && !game.IsRefusal(*err) {
		c.isBroken, *err = true, &BrokenError{c.Now.Frame, *err}
	}
}

// Ask calls one of a cursor's abilities. That gets a little longer than ctx, as it is quick and to give
// it up costs the runner.
func Ask[T any](ctx context.Context, c *Cursor, question func(context.Context) (T, error)) (answer T, err error) {
	defer c.guard(&err)
	if game.Of(c.runner) != nil { // it cannot be given up anyway
		return question(ctx)
	}
	patient, cancel := Grace(ctx)
	defer cancel()
	return question(patient)
}

// Grace returns a context that is not cancelled, and ends a little after the time of ctx is up.
func Grace(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok || time.Until(deadline) > tool.WorkTime {
		deadline = time.Now().Add(tool.WorkTime)
	}
	// Questions that follow each other share one grace, as the host waits little longer than that.
	if earliest := time.Now().Add(leastGrace - graceTime); deadline.Before(earliest) {
		deadline = earliest
	}
	return context.WithDeadline(context.WithoutCancel(ctx), deadline.Add(graceTime))
}

// Picture returns what is on screen, which stays good until the cursor is next used.
func (c *Cursor) Picture(ctx context.Context) (image.Image, error) {
	return Ask(ctx, c, c.runner.Picture)
}

// Screen returns the checksum of the picture.
func (c *Cursor) Screen(ctx context.Context) (uint32, error) {
	if c.Can.Screen != nil {
		return Ask(ctx, c, c.Can.Screen)
	}
	picture, err := c.Picture(ctx)
	if err != nil {
		return 0, err
	}
	return game.Checksum(picture), nil
}

// Evaluate returns a value for each expression. The cursor must have [game.Expressions].
func (c *Cursor) Evaluate(ctx context.Context, q game.Question) ([]game.Value, error) {
	return Ask(ctx, c, func(ctx context.Context) ([]game.Value, error) {
		values, err := c.Can.Evaluate(ctx, q)
		if err == nil && len(values) != len(q.Expressions) {
			err = fmt.Errorf("it gave %d values for %d expressions", len(values), len(q.Expressions))
		}
		return values, err
	})
}

// Runner is for an engine's own tools, which must not change the game.
func (c *Cursor) Runner() game.Runner { return c.runner }

// Close ends the runner.
func (c *Cursor) Close() {
	var ignored error
	defer c.guard(&ignored)
	c.isBroken = true
	c.runner.Close()
}

// isOnTheWay reports whether replaying would take the cursor to a place.
func (c *Cursor) isOnTheWay(to *timeline.Branch, at int) bool {
	return c.Branch != nil && c.Now.At <= at && c.Branch.Shares(c.Now.At, to)
}

// Improvise runs a batch that is on no timeline. The cursor is then good only for more of that, or
// for a snapshot.
func (c *Cursor) Improvise(ctx context.Context, batch game.Batch) (game.Ran, error) {
	c.Branch = nil
	return c.runBatch(ctx, batch)
}

func (c *Cursor) runBatch(ctx context.Context, batch game.Batch) (ran game.Ran, err error) {
	defer c.guard(&err)
	if ran, err = c.runner.Run(ctx, batch); err != nil && !game.IsRefusal(err) {
		return game.Ran{}, err
	}
	switch asked := batch.Frames(); {
	case ran.Frames < 0 || ran.Frames > asked:
		return game.Ran{}, fmt.Errorf("it ran %d frames of %d", ran.Frames, asked)
	case ran.Frames == 0 && asked > 0 && err == nil && ctx.Err() == nil && c.Status.CanGoOn():
		return game.Ran{}, errors.New("it ran no frame, and gave no reason")
	}
	c.Status, c.Now = ran.Status, c.Now.Later(ran.Frames)
	return ran, err
}

func (c *Cursor) runEdit(ctx context.Context, code string, probe game.Probe) (game.Ran, error) {
	if c.Can.Edit == nil {
		return game.Ran{}, game.Refuse("this engine cannot run code")
	}
	ran, err := Ask(ctx, c, func(ctx context.Context) (game.Ran, error) { return c.Can.Edit(ctx, code, probe) })
	if err == nil {
		c.Status = ran.Status
	}
	return ran, err
}

// Save returns a snapshot, in the memory of old unless that is nil. The cursor must have [game.Snapshots].
func (c *Cursor) Save(ctx context.Context, old game.Snapshot) (game.Snapshot, error) {
	return Ask(ctx, c, func(ctx context.Context) (game.Snapshot, error) { return c.Can.Save(ctx, old) })
}

// Restore puts the cursor in a state, which the caller may then say is on a timeline.
func (c *Cursor) Restore(ctx context.Context, from game.Snapshot) (err error) {
	c.Branch = nil
	c.Status, err = Ask(ctx, c, func(ctx context.Context) (game.Status, error) { return c.Can.Restore(ctx, from) })
	return err
}
