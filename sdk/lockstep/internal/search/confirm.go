package search

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// shrinkTime is for an answer that fits one call of play. A longer one has it again while that helps.
// Each try costs a boot where the game cannot save.
const (
	shrinkTime         = 3 * time.Second
	replayedShrinkTime = 10 * time.Second
	// repeatableShrinkShare takes their place in a search that goes by frames: it has this part of those.
	repeatableShrinkShare = 10
)

// ending is some steps, and what came of them on a game that nothing had looked into.
type ending struct {
	steps explore.Steps
	// isPlayed means that there was time to play them, so that the rest is known.
	isPlayed bool
	outcome  explore.Outcome
	failure  *game.Error
	values   tool.Object
	sight    explore.Sight
	picture  image.Image
	doubt    string
}

func (e *ending) isFound() bool { return e.outcome == explore.Reached || e.outcome == explore.Crashed }

// doubted is for steps that did one thing in the search, and another when played again.
func (x *expedition) doubted(e *ending, what string) *ending {
	if !x.hasReturned.Load() { // or else a bookmark may be to blame
		x.noteDrift(x.from.Now.Frame + e.steps.Frames())
	}
	e.outcome, e.doubt = explore.Going, what+" when played again, so the game is not deterministic"
	return e
}

// find searches until searching ends, and returns a checked answer, or nil. It may shrink one until
// shrinking ends, and check it for as long as the expedition lasts.
func (x *expedition) find(searching, shrinking context.Context) (*ending, error) {
	for {
		finding, err := x.next(searching)
		if finding == nil || err != nil {
			return nil, err
		}
		if finding.Outcome == explore.Reached {
			return x.confirmGoal(shrinking, finding.Steps)
		}
		found, err := x.confirmCrash(shrinking, finding.Steps)
		switch {
		case err != nil || !found.isPlayed:
			return found, err
		case found.outcome == explore.Reached: // in a slow frame
			x.setPatience(1)
			return x.confirmGoal(shrinking, found.steps)
		case found.outcome == explore.Crashed && x.goal < 0:
			return found, nil
		case found.outcome == explore.Crashed:
			x.crash, x.knownCrashes[found.failure.Message] = cmp.Or(x.crash, found.failure), true
		case x.isKnown(found.failure):
		case x.patience < 1 && x.present.Can.LimitFrames != nil: // the frame was only slow
			x.setPatience(x.patience * patienceGrowth)
			if x.search.Reconsider(); x.front != nil && x.front.attempt != nil {
				x.front.attempt.Reconsider()
			}
		default:
			return x.doubted(found, "a crash that was found did not happen"), nil
		}
	}
}

func (x *expedition) confirmGoal(shrinking context.Context, steps explore.Steps) (*ending, error) {
	found, err := x.simplest(shrinking, steps, func(_ *world, o explore.Outcome) bool { return o == explore.Reached })
	if err == nil && found.isPlayed && found.outcome != explore.Reached {
		return x.doubted(found, "the steps that were found did not work"), nil
	}
	return found, err
}

// confirmCrash shrinks one only if it is what was asked for, and holds up to some more patience.
func (x *expedition) confirmCrash(shrinking context.Context, steps explore.Steps) (*ending, error) {
	if x.goal >= 0 {
		return x.check(steps, 1)
	}
	found, err := x.check(steps, x.patience*patienceGrowth)
	if err != nil || found.outcome != explore.Crashed {
		return found, err
	}
	return x.simplest(shrinking, steps, func(w *world, o explore.Outcome) bool {
		return o == explore.Crashed && w.cursor.Status.Error.Message == found.failure.Message
	})
}

// simplest shrinks steps, after which isRight must still hold, and checks them.
func (x *expedition) simplest(shrinking context.Context, steps explore.Steps, isRight func(*world, explore.Outcome) bool) (_ *ending, err error) {
	judge := func(w explore.World, o explore.Outcome) bool { return isRight(w.(*world), o) }
	if x.config.IsRepeatable {
		if steps, err = x.search.ShrinkFor(shrinking, steps, judge, x.mostFrames/repeatableShrinkShare); err != nil {
			return nil, err
		}
		return x.check(steps, 1)
	}
	limit := shrinkTime
	if x.start == nil {
		limit = replayedShrinkTime
	}
	for again := true; again; {
		before := len(steps)
		turn, stop := context.WithTimeout(shrinking, limit)
		steps, err = x.search.Shrink(turn, steps, judge)
		again = verbs.MaxSteps < len(steps) && len(steps) < before && turn.Err() != nil && shrinking.Err() == nil
		if stop(); err != nil {
			return nil, err
		}
	}
	return x.check(steps, 1)
}

// fresh returns a runner at the start that has not been played on, or nil if there was no time for one.
func (x *expedition) fresh() (*run.Cursor, error) {
	if parked := x.worlds[0].rewinder; parked != nil {
		if c := parked.take(x.life, x); c != nil {
			return c, nil
		}
	}
	c, err := x.atStart(x.life)
	if run.IsCutShort(err) {
		return nil, nil
	}
	return c, err
}

// check plays steps on a new game, as play would, until one of their frames decides the matter.
func (x *expedition) check(steps explore.Steps, patience float64) (*ending, error) {
	ctx, unplayed := x.life, &ending{steps: steps}
	c, err := x.fresh()
	if c == nil {
		return unplayed, err
	}
	w, end := x.newWorld(c), &ending{sight: explore.Sight{Score: explore.NoScore}}
	defer w.close()
	if w.probe = (game.Probe{}); patience < 1 {
		x.limitFrames(c, patience)
	}
	if end.outcome, err = w.judgeStart(ctx); err != nil {
		return nil, err
	}
	for _, step := range steps {
		if end.outcome != explore.Going {
			break
		}
		frames, outcome := w.Step(ctx, step)
		if frames < step.Frames && outcome == explore.Going {
			return unplayed, nil
		}
		end.steps, end.outcome = end.steps.Then(explore.Step{Move: step.Move, Frames: frames}), outcome
	}
	if w.seeAims(ctx, &end.sight); w.cursor == nil {
		return unplayed, nil
	}
	if end.values, err = x.values(ctx, c); err != nil {
		return nil, err
	}
	if err := w.notePlayer(ctx, &end.values); err != nil {
		return nil, err
	}
	shown, err := c.Picture(ctx)
	if err != nil {
		return nil, err
	}
	if end.isPlayed, end.picture = true, picture.Copy(shown); len(end.steps) > 0 {
		end.failure = c.Status.Error
	}
	return end, nil
}

// best returns the best state of a search that found nothing, by the simplest way to one as good.
func (x *expedition) best(shrinking context.Context) (*ending, error) {
	way, isFront := x.front.best()
	if !isFront {
		way = x.search.Best()
	}
	found, err := x.check(way, 1)
	if err != nil || !found.isPlayed || len(found.steps) == 0 || x.start == nil {
		return found, err
	}
	want := found.sight
	if !isFront && x.search.Progress().Rises == 0 { // the start scores as well
		want.Score = explore.NoScore
	}
	if isFront || want.Score == explore.NoScore && len(want.Marks) == 0 {
		return found, nil
	}
	return x.simplest(shrinking, found.steps, func(w *world, o explore.Outcome) bool {
		got := explore.Sight{Score: explore.NoScore}
		if w.seeAims(shrinking, &got); want.Score > explore.NoScore {
			return o == explore.Going && got.Score >= want.Score
		}
		return o == explore.Going && len(got.Marks) > 0 && got.Marks[0] == want.Marks[0]
	})
}
