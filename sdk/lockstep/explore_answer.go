package lockstep

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

// shrinkTime is for an answer that fits one call of play. A longer one has it again while that helps.
const shrinkTime = 3 * time.Second

// ending is some steps, and what came of them on a game that nothing had looked into.
type ending struct {
	steps explore.Steps
	// isPlayed means that there was time to play them, so that the rest is known.
	isPlayed bool
	outcome  explore.Outcome
	failure  *GameError
	values   object
	sight    explore.Sight
	picture  image.Image
}

func (e *ending) isFound() bool { return e.outcome == explore.Reached || e.outcome == explore.Crashed }

// find searches until searching ends, and returns a checked answer, or nil. It may shrink one until
// shrinking ends, and check it until ctx does.
func (x *expedition) find(ctx, searching, shrinking context.Context) (*ending, error) {
	for {
		finding, err := x.search.Run(searching)
		if finding == nil || err != nil {
			return nil, err
		}
		if finding.Outcome == explore.Reached {
			return x.confirmGoal(ctx, shrinking, finding.Steps)
		}
		found, err := x.confirmCrash(ctx, shrinking, finding.Steps)
		switch {
		case err != nil || !found.isPlayed:
			return found, err
		case found.outcome == explore.Reached: // in a slow frame
			x.setPatience(1)
			return x.confirmGoal(ctx, shrinking, found.steps)
		case found.outcome == explore.Crashed && x.aims.goal < 0:
			return found, nil
		case found.outcome == explore.Crashed:
			x.crash, x.aims.knownCrashes[found.failure.Message] = cmp.Or(x.crash, found.failure), true
		case x.aims.isKnown(found.failure):
		case x.patience < 1: // the frame was only slow
			x.setPatience(x.patience * patienceGrowth)
		default:
			return nil, errors.New("a crash that was found did not happen when played again, so the game is not deterministic")
		}
	}
}

func (x *expedition) confirmGoal(ctx, shrinking context.Context, steps explore.Steps) (*ending, error) {
	found, err := x.simplest(ctx, shrinking, steps, func(_ *world, o explore.Outcome) bool { return o == explore.Reached })
	if err == nil && found.isPlayed && found.outcome != explore.Reached {
		return nil, errors.New("the steps that were found did not work when played again, so the game is not deterministic")
	}
	return found, err
}

// confirmCrash shrinks one only if it is what was asked for, and holds up to some more patience.
func (x *expedition) confirmCrash(ctx, shrinking context.Context, steps explore.Steps) (*ending, error) {
	if x.aims.goal >= 0 {
		return x.check(ctx, steps, 1)
	}
	found, err := x.check(ctx, steps, x.patience*patienceGrowth)
	if err != nil || found.outcome != explore.Crashed {
		return found, err
	}
	return x.simplest(ctx, shrinking, steps, func(w *world, o explore.Outcome) bool {
		return o == explore.Crashed && w.game.Status().Error.Message == found.failure.Message
	})
}

// simplest shrinks steps, after which isRight must still hold, and checks them.
func (x *expedition) simplest(ctx, shrinking context.Context, steps explore.Steps, isRight func(*world, explore.Outcome) bool) (_ *ending, err error) {
	for again := true; again; {
		before := len(steps)
		turn, stop := context.WithTimeout(shrinking, shrinkTime)
		steps, err = x.search.Shrink(turn, steps, func(w explore.World, o explore.Outcome) bool { return isRight(w.(*world), o) })
		again = maxSteps < len(steps) && len(steps) < before && turn.Err() != nil && shrinking.Err() == nil
		if stop(); err != nil {
			return nil, err
		}
	}
	return x.check(ctx, steps, 1)
}

// check plays steps on a new game, as play would, until one of their frames decides the matter.
func (x *expedition) check(ctx context.Context, steps explore.Steps, patience float64) (*ending, error) {
	fork, err := x.atStart()
	if err != nil {
		return nil, err
	}
	defer fork.close()
	if game, ok := fork.game.(Hurrier); ok && patience < 1 {
		game.Hurry(patience)
	}
	w, end := &world{aims: x.aims, senses: &senses{game: fork.game}}, &ending{sight: explore.Sight{Score: explore.NoScore}}
	end.outcome = w.judge()
	for _, step := range steps {
		played := explore.Step{Move: step.Move}
		for ; played.Frames < step.Frames && end.outcome == explore.Going; played.Frames++ {
			if ctx.Err() != nil {
				return &ending{steps: steps}, nil
			}
			end.outcome = w.Step(step.Move)
		}
		if played.Frames > 0 {
			end.steps = append(end.steps, played)
		}
	}
	w.seeAims(&end.sight)
	end.isPlayed, end.failure, end.values, end.picture = true, fork.game.Status().Error, x.aims.values(fork.game), copyOf(fork.game.Picture())
	return end, nil
}

// best returns the best state of a search that found nothing, by the simplest way to one as good.
func (x *expedition) best(ctx, shrinking context.Context) (*ending, error) {
	found, err := x.check(ctx, x.search.Best(), 1)
	if err != nil || !found.isPlayed || len(found.steps) == 0 {
		return found, err
	}
	want := found.sight
	if want.Score == explore.NoScore && len(want.Marks) == 0 {
		return found, nil
	}
	return x.simplest(ctx, shrinking, found.steps, func(w *world, o explore.Outcome) bool {
		got := explore.Sight{Score: explore.NoScore}
		if w.seeAims(&got); want.Score > explore.NoScore {
			return o == explore.Going && got.Score >= want.Score
		}
		return o == explore.Going && got.Marks[0] == want.Marks[0]
	})
}
