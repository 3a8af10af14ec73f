package lockstep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// searchMemory is the bytes that one search keeps.
	searchMemory = 256 << 20
	// firstPatience is the share of a frame's usual work after which a search takes it to be endless.
	// It grows by patienceGrowth each time that a frame proves only slow.
	firstPatience  = 1.0 / 100
	patienceGrowth = 10
	// framesToWork is how long an expression may fail in every state before it is refused.
	framesToWork = 20_000
	// shrinkTime is for an answer that fits one call of play. A longer one may have all that is left.
	shrinkTime = 2 * time.Second
)

// expedition is one search from a run's present, on games of its own.
type expedition struct {
	from   *run
	aims   *aims
	start  Snapshot
	forks  []*run
	worlds []*world
	search *explore.Search

	patience float64
	// crash is one that was met on the way to a goal.
	crash *outcome
}

// outcome is some steps, and a plain game that has played them.
type outcome struct {
	steps explore.Steps
	*run
	// isRight means that it ended as the search said it would.
	isRight bool
}

// newExpedition boots a game for each worker. The caller closes it, whatever the error.
func (r *run) newExpedition(ctx context.Context, call *tool.Call, a exploreArgs, workers int) (*expedition, error) {
	x := &expedition{from: r, aims: a.aims()}
	var worlds []explore.World
	for len(worlds) < workers && (len(worlds) == 0 || ctx.Err() == nil) {
		fork, err := x.atStart(ctx)
		if err != nil {
			return x, err
		}
		w := &world{aims: x.aims, senses: newSenses(fork.game, r.engine.MemorySize), unpictured: picturePeriod}
		if game, ok := fork.game.(Coverer); ok && len(a.Cells) == 0 {
			game.Cover(w.reached)
		}
		x.worlds, worlds = append(x.worlds, w), append(worlds, w)
		workers = min(workers, searchMemory/16/max(x.start.Size(), 1)) // a game takes a few times its snapshot
	}
	x.setPatience(firstPatience)
	controls := explore.Controls{Buttons: r.engine.Buttons, SecondPlayer: r.engine.has(SecondPlayer), Keyboard: r.engine.has(Keyboard)}
	if r.engine.has(Mouse) {
		controls.Pointer = r.game.Picture().Bounds()
	}
	began := time.Now()
	x.search = explore.New(worlds, explore.Config{
		Controls: controls, Seed: uint64(a.Seed), IsSteered: len(a.Cells) > 0, Memory: searchMemory,
		OnProgress: func(p explore.Progress) error {
			call.Progress(time.Since(began).Seconds(), a.Seconds, "")
			if p.Frames >= framesToWork {
				return x.checkExpressions()
			}
			return nil
		},
	})
	return x, nil
}

// atStart returns a new game at the start of the search. A paused frame counts as played.
func (x *expedition) atStart(ctx context.Context) (*run, error) {
	fork, err := x.from.fork()
	if err != nil {
		return nil, err
	}
	x.forks = append(x.forks, fork)
	if x.start != nil {
		fork.game.(Saver).Restore(x.start)
		fork.now = x.from.now
	} else if err := fork.travel(ctx, x.from.branch, x.from.now.at); err != nil {
		return nil, err
	} else if !fork.isReady() {
		return nil, fmt.Errorf("the game has stopped at frame %d, so there is nothing to try; go back with %s_seek first", fork.now.frame, fork.engine.Name)
	} else {
		x.start = fork.game.(Saver).Save(nil)
	}
	return fork, nil
}

func (x *expedition) close() {
	for _, fork := range x.forks {
		fork.close()
	}
}

func (x *expedition) setPatience(share float64) {
	x.patience = min(share, 1)
	for _, w := range x.worlds {
		if game, ok := w.game.(Hurrier); ok {
			game.Hurry(x.patience)
		}
	}
}

// checkExpressions refuses one that has failed in every state so far.
func (x *expedition) checkExpressions() error {
	for _, q := range []*questions{&x.aims.eachFrame, &x.aims.eachLook} {
		for i, expression := range q.expressions {
			if q.hasWorked[i].Load() {
				continue
			}
			if _, err := x.from.evaluate(q.arguments[i], expression, 1); err != nil {
				return fmt.Errorf("%w; it failed in every state that was tried", err)
			}
		}
	}
	return nil
}

// find searches until searching ends, and returns a checked answer, or nil. It may shrink one until
// shrinking ends, and check it until ctx does.
func (x *expedition) find(ctx, searching, shrinking context.Context) (*outcome, error) {
	for {
		finding, err := x.search.Run(searching)
		if finding == nil || err != nil {
			return nil, err
		}
		var found *outcome
		if finding.Outcome == explore.Reached {
			found, err = x.check(ctx, x.shrink(shrinking, finding.Steps, func(w *world, o explore.Outcome) bool { return o == explore.Reached }), 1)
		} else {
			found, err = x.confirmCrash(ctx, shrinking, finding.Steps)
		}
		switch {
		case err != nil:
			return nil, err
		case found == nil:
		case finding.Outcome == explore.Reached && !found.isRight && ctx.Err() == nil:
			return nil, errors.New("the steps that were found did not work when played again, so the game or the goal is not deterministic")
		case finding.Outcome == explore.Reached || x.aims.goal < 0:
			return found, nil
		default:
			x.crash, x.aims.ignoresCrashes = found, true
		}
	}
}

// confirmCrash returns nil, with more patience from then on, if the frame was only slow.
func (x *expedition) confirmCrash(ctx, shrinking context.Context, steps explore.Steps) (*outcome, error) {
	found, err := x.check(ctx, steps, x.patience*patienceGrowth)
	if err == nil && found.isRight {
		if x.aims.goal >= 0 {
			return found, nil // it is only mentioned
		}
		message := found.game.Status().Error.Message
		found, err = x.check(ctx, x.shrink(shrinking, steps, func(w *world, o explore.Outcome) bool {
			return o == explore.Crashed && w.game.Status().Error.Message == message
		}), 1)
	}
	if err != nil || found.isRight || ctx.Err() != nil {
		return found, err
	}
	if x.patience == 1 {
		return nil, errors.New("a crash that was found did not happen when played again, so the game is not deterministic")
	}
	x.setPatience(x.patience * patienceGrowth)
	return nil, nil
}

// shrink simplifies steps, after which isRight must still hold.
func (x *expedition) shrink(ctx context.Context, steps explore.Steps, isRight func(*world, explore.Outcome) bool) explore.Steps {
	w := x.worlds[0]
	judge := func(move explore.Move) (bool, bool) {
		outcome := w.Step(move)
		return outcome != explore.Going, isRight(w, outcome)
	}
	for {
		turn, stop := context.WithTimeout(ctx, shrinkTime)
		w.Restore(x.start)
		steps = explore.Shrink(turn, w, steps, judge)
		isCutShort := turn.Err() != nil
		if stop(); len(steps) <= maxSteps || !isCutShort || ctx.Err() != nil {
			return steps
		}
	}
}

// check plays steps on a new game that nothing has looked into, as play would. They are right if their
// last frame, and no earlier one, reaches the goal or crashes.
func (x *expedition) check(ctx context.Context, steps explore.Steps, patience float64) (*outcome, error) {
	fork, err := x.atStart(ctx)
	if err != nil {
		return nil, err
	}
	if game, ok := fork.game.(Hurrier); ok && patience < 1 {
		game.Hurry(patience)
	}
	w, found := &world{aims: x.aims, senses: &senses{game: fork.game}}, &outcome{steps: steps, run: fork}
	ended := explore.Going
	for _, step := range steps {
		for range step.Frames {
			if ended != explore.Going || ctx.Err() != nil {
				return found, nil
			}
			ended, fork.now.frame = w.Step(step.Move), fork.now.frame+1
		}
	}
	found.isRight = ended == explore.Reached || ended == explore.Crashed
	return found, nil
}

// best returns the best state of a search that found nothing, by the simplest way to one as good.
func (x *expedition) best(ctx, shrinking context.Context) (*outcome, error) {
	steps := x.search.Best()
	found, err := x.check(ctx, steps, 1)
	if err != nil || len(x.aims.eachLook.expressions) == 0 || len(steps) == 0 {
		return found, err
	}
	sightOf := func(w *world) explore.Sight {
		sight := explore.Sight{Score: explore.NoScore}
		w.seeAims(&sight)
		return sight
	}
	want := sightOf(&world{aims: x.aims, senses: &senses{game: found.game}})
	return x.check(ctx, x.shrink(shrinking, steps, func(w *world, o explore.Outcome) bool {
		if o != explore.Going {
			return false
		}
		got := sightOf(w)
		if want.Score > explore.NoScore || len(want.Marks) == 0 {
			return got.Score >= want.Score
		}
		return got.Marks[0] == want.Marks[0]
	}), 1)
}

// values returns what the search's expressions come to in a game, where they do not fail.
func (a *aims) values(game Game) (values object) {
	seen := map[string]bool{}
	for _, q := range []*questions{&a.eachFrame, &a.eachLook} {
		for i, value := range q.ask(game, []json.RawMessage{}) {
			if expression := q.expressions[i]; value != nil && !seen[expression] {
				seen[expression] = true
				values.put(expression, value)
			}
		}
	}
	return values
}
