package search

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// lateShrinking is how long after its seconds a search may shrink its answer.
const lateShrinking = time.Second

// Answer is what a search came to.
type Answer struct {
	IsFound bool
	// Way leads to the goal, to a crash, or else to the best state.
	Way []timeline.Span
	// IsChecked means that there was time to play the way again, so that the next three are known.
	IsChecked bool
	Values    tool.Object
	Error     *game.Error
	Picture   image.Image
	// CrashSeen is the first that was met on the way to a goal.
	CrashSeen   *game.Error
	FramesTried int
	// Doubt says why something that was found does not count.
	Doubt string
	// Covered is what was seen. Its cells are those of the last stage.
	Covered explore.Progress
	// Players stood in for the cells.
	Players []Player
}

// Run searches from a run's present, which it leaves as it is. ctx should last for the arguments' time
// limit, and for [verbs.ReplayChecking] more.
func Run(ctx context.Context, r *run.Run, a verbs.ExploreArgs, workers int, progress inquiry.Progress) (*Answer, error) {
	began := time.Now()
	answer, err := search(ctx, r, a, workers, false, progress)
	if errors.Is(err, errMisled) {
		a.Seconds = max(a.Seconds-time.Since(began).Seconds(), 0)
		return search(ctx, r, a, workers, true, progress)
	}
	return answer, err
}

// errMisled says that what a search found from a bookmark did not hold on a new runner.
var errMisled = errors.New("a bookmark was inexact")

func search(ctx context.Context, r *run.Run, a verbs.ExploreArgs, workers int, isExact bool, progress inquiry.Progress) (*Answer, error) {
	began := time.Now()
	present, err := r.Live(ctx)
	if err == nil {
		err = CheckAims(ctx, r, present, a.Aims)
	}
	if err != nil {
		return nil, err
	}
	end, late := endOf(ctx, a.Duration()), verbs.LateChecking+verbs.ReplayChecking
	shrinkingEnd := end.Add(lateShrinking)
	if present.Can.Save != nil {
		late = max(verbs.LateChecking, time.Until(began.Add(tool.WorkTime))-a.Duration())
	} else {
		shrinkingEnd = end.Add(verbs.ReplayChecking / 3)
	}
	ctx, cancel := context.WithDeadline(ctx, end.Add(late))
	defer cancel()

	x, err := newExpedition(ctx, r, present, a.Aims, workers)
	defer x.close()
	if x.isExact = isExact; err == nil {
		err = x.configure(ctx, a.Seed)
	}
	if err != nil {
		return nil, err
	}
	x.config.OnProgress = x.reporter(ctx, a.Duration(), progress)
	x.search = explore.New(ctx, worldsOf(x.worlds), x.config)
	searching, stopSearching := context.WithDeadline(x.life, end)
	defer stopSearching()
	shrinking, stopShrinking := context.WithDeadline(x.life, shrinkingEnd)
	defer stopShrinking()
	found, err := x.conclude(a.Avoid, searching, shrinking)
	if err = x.failure(err); err != nil {
		return nil, err
	}
	if found.doubt != "" && x.hasReturned.Load() {
		return nil, errMisled
	}
	return x.answer(found), nil
}

// endOf returns when a search is to stop. Its call may have waited for its turn, and must still answer in time.
func endOf(ctx context.Context, asked time.Duration) time.Time {
	end, late := time.Now().Add(asked), verbs.LateChecking+verbs.ReplayChecking
	if limit, ok := ctx.Deadline(); ok && limit.Add(-late).Before(end) {
		return limit.Add(-late)
	}
	return end
}

func (x *expedition) answer(found *ending) *Answer {
	answer := &Answer{
		IsFound: found.isFound(), Way: x.spansOf(found.steps), IsChecked: found.isPlayed, Values: found.values, Error: found.failure,
		Picture: found.picture, CrashSeen: x.crash, FramesTried: x.framesTried(), Doubt: found.doubt, Covered: x.search.Progress(), Players: x.chosen(),
	}
	if f := x.front; f != nil && f.attempt != nil && (f.hasRisen || x.cells == 0) {
		own := f.attempt.Progress()
		if answer.Covered.Cells = own.Cells; own.IsGrowing() {
			answer.Covered.LastNew = answer.Covered.Frames
		}
	}
	return answer
}

func (x *expedition) conclude(avoid string, searching, shrinking context.Context) (*ending, error) {
	switch outcome, err := x.worlds[0].judgeStart(x.life); {
	case err != nil:
		return nil, err
	case outcome == explore.Reached:
		return x.check(nil, 1)
	case outcome == explore.Stopped:
		return nil, tool.BadArguments("avoid %.200q holds already at frame %d; play on until it does not, or change it", avoid, x.from.Now.Frame)
	}
	found, err := x.find(searching, shrinking)
	if found != nil || err != nil {
		return found, err
	}
	if err := x.checkWorked(x.life, x.present); err != nil {
		return nil, err
	}
	return x.best(shrinking)
}

// judgeStart goes by the expressions alone, as an error that the game has carried on from is no news.
func (w *world) judgeStart(ctx context.Context) (explore.Outcome, error) {
	if w.cursor == nil {
		return explore.Going, cmp.Or(context.Cause(w.life), context.Canceled)
	}
	values, err := w.eachFrame.ask(ctx, w.cursor)
	return w.judge(game.Status{State: game.Ready}, values), err
}
