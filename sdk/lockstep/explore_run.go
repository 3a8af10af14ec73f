package lockstep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// searchMemory is the bytes that one search keeps.
	searchMemory = 128 << 20
	// firstPatience is the share of a frame's usual work after which a search takes it to be endless.
	// It grows by patienceGrowth each time that a frame proves only slow.
	firstPatience  = 1.0 / 300
	patienceGrowth = 10
	// timeToWork is how long an expression may fail in every state before a longer search is refused.
	timeToWork = 20 * time.Second
)

// expedition is one search from a run's present, on games of its own.
type expedition struct {
	from   *run
	aims   *aims
	start  Snapshot
	worlds []*world
	search *explore.Search

	patience float64
	// crash is the first that was met on the way to a goal.
	crash *GameError
}

// newExpedition boots a game for each worker. The caller closes it, whatever the error.
func (r *run) newExpedition(ctx context.Context, call *tool.Call, a exploreArgs, workers int) (*expedition, error) {
	x := &expedition{from: r, aims: a.aims()}
	if err := x.checkSyntax(); err != nil {
		return x, err
	}
	if err := r.unpaused(ctx, x.saveStart); err != nil {
		return x, err
	}
	workers = min(workers, searchMemory/8/max(x.start.Size(), 1)) // a game takes a few times its snapshot
	var worlds []explore.World
	for len(worlds) == 0 || len(worlds) < workers && ctx.Err() == nil {
		fork, err := x.atStart()
		if err != nil {
			return x, err
		}
		w := &world{aims: x.aims, senses: newSenses(fork.game, r.engine.MemorySize), unpictured: picturePeriod}
		if game, ok := fork.game.(Coverer); ok && len(a.Cells) == 0 {
			game.Cover(w.reached)
		}
		x.worlds, worlds = append(x.worlds, w), append(worlds, w)
	}
	x.setPatience(firstPatience)
	controls := explore.Controls{Buttons: r.engine.Buttons, SecondPlayer: r.engine.has(SecondPlayer), Keyboard: r.engine.has(Keyboard)}
	if r.engine.has(Mouse) {
		controls.Pointer = r.game.Picture().Bounds()
	}
	easySteps := 0
	if a.Goal != "" { // a way to a goal shrinks far less than one to a crash
		easySteps = maxSteps / 2
	}
	began := time.Now()
	x.search = explore.New(worlds, explore.Config{
		Controls: controls, Seed: uint64(a.Seed), IsSteered: len(a.Cells) > 0, EasySteps: easySteps, Memory: searchMemory,
		OnProgress: func(explore.Progress) error {
			call.Progress(time.Since(began).Seconds(), a.Seconds, "")
			if time.Since(began) >= timeToWork {
				return x.checkExpressions()
			}
			return nil
		},
	})
	return x, nil
}

// saveStart takes a snapshot of the present.
func (x *expedition) saveStart(r *run) error {
	if !r.isReady() {
		return fmt.Errorf("the game has stopped at frame %d, so there is nothing to try; go back with %s_seek first", r.now.frame, r.engine.Name)
	}
	x.start = r.game.(Saver).Save(nil)
	return nil
}

// atStart returns a new game at the start of the search.
func (x *expedition) atStart() (*run, error) {
	fork, err := x.from.fork()
	if err == nil {
		fork.game.(Saver).Restore(x.start)
	}
	return fork, err
}

func (x *expedition) close() {
	for _, w := range x.worlds {
		w.game.Close()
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

func (x *expedition) checkSyntax() error {
	for _, q := range []*questions{&x.aims.eachFrame, &x.aims.eachLook} {
		for i, expression := range q.expressions {
			_, err := x.from.game.(Evaluator).Evaluate(expression, 0)
			if bad, ok := errors.AsType[Malformed](err); ok && bad.IsMalformed() {
				return tool.BadArguments("%s %.200q fails: %v", q.arguments[i], expression, err)
			}
		}
	}
	return nil
}

// checkExpressions refuses one that has failed in every state so far.
func (x *expedition) checkExpressions() error {
	for _, q := range []*questions{&x.aims.eachFrame, &x.aims.eachLook} {
		for i, expression := range q.expressions {
			if q.hasWorked[i].Load() {
				continue
			}
			if _, err := x.from.evaluate(q.arguments[i], expression, 1); err != nil {
				return fmt.Errorf("%w; it failed in every state that was tried, so if that is to be expected, have it give false instead", err)
			}
		}
	}
	return nil
}

// values returns what the search's expressions come to in a game, where they do not fail.
func (a *aims) values(game Game) (values object) {
	seen := map[string]bool{}
	for _, q := range []*questions{&a.eachFrame, &a.eachLook} {
		for i, value := range q.ask(game, nil) {
			if expression := q.expressions[i]; value != nil && !seen[expression] {
				seen[expression] = true
				values.put(expression, value)
			}
		}
	}
	return values
}
