package search

import (
	"context"
	"fmt"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/verbs"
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
	// mostBreaks is how often the engine of a game that cannot save may break before a search gives up.
	mostBreaks = 5
	// maskSize is how many buttons an [explore.Move] has room for.
	maskSize = 32
)

// expedition is one search from a run's present, on runners of its own.
type expedition struct {
	*aims
	from *run.Run
	// present is the run's own cursor, which is only ever asked questions.
	present *run.Cursor
	// start is nil for a game that cannot save.
	start   game.Snapshot
	buttons []string
	worlds  []*world
	search  *explore.Search

	patience      float64
	picturePeriod int
	// crash is the first that was met on the way to a goal.
	crash *game.Error
	// life ends with the expedition, or with the cause when it cannot go on.
	life  context.Context
	abort context.CancelCauseFunc

	// isExact rules out bookmarks, and hasReturned says that one has been used.
	isExact     bool
	hasReturned atomic.Bool

	mu     sync.Mutex
	drift  *int
	breaks int
}

// newExpedition gets a runner for each worker. The caller closes it, whatever the error.
func newExpedition(ctx context.Context, r *run.Run, present *run.Cursor, a verbs.Aims, workers int) (*expedition, error) {
	x := &expedition{aims: aimsOf(a), from: r, present: present, picturePeriod: picturePeriod}
	x.life, x.abort = context.WithCancelCause(ctx)
	can := &present.Can
	for _, names := range [][]string{can.PlayButtons, r.Engine.PlayButtons, can.Buttons} {
		if x.buttons == nil {
			x.buttons = names[:min(len(names), maskSize)]
		}
	}
	if can.HasCostlyPictures {
		x.picturePeriod = costlyPicturePeriod
	}
	first, err := x.addWorld(ctx)
	if err != nil {
		return x, err
	}
	if !first.cursor.Status.CanGoOn() {
		return x, fmt.Errorf("the game has stopped at frame %d, so there is nothing to try; go back with TOOL_seek first", r.Now.Frame)
	}
	if can.Save != nil {
		if x.start, err = first.cursor.Save(ctx, nil); err != nil {
			return x, err
		}
		workers = min(workers, searchMemory/8/max(x.start.Size(), 1)) // a game takes a few times its snapshot
	}
	for len(x.worlds) < workers && ctx.Err() == nil {
		if can.Save == nil { // it gets its runner when it needs one
			x.worlds = append(x.worlds, x.newWorld(nil))
		} else if _, err := x.addWorld(ctx); err != nil && !run.IsCutShort(err) {
			return x, err
		}
	}
	x.setPatience(firstPatience)
	return x, nil
}

func (x *expedition) addWorld(ctx context.Context) (*world, error) {
	c, err := x.atStart(ctx)
	if err != nil {
		return nil, err
	}
	x.worlds = append(x.worlds, x.newWorld(c))
	return x.worlds[len(x.worlds)-1], nil
}

func (x *expedition) newWorld(c *run.Cursor) *world {
	w := &world{
		expedition: x, cursor: c, senses: newSenses(x.from.Engine.MemorySize), unpictured: x.picturePeriod, inputs: map[explore.Move]game.Input{},
	}
	can, cover := &x.present.Can, game.Probe{Cover: true}
	if can.Save == nil {
		w.rewinder = &rewinder{}
	}
	if x.cells == 0 && can.Has(game.Coverage) && (can.NeedsInspection == nil || !can.NeedsInspection(cover)) {
		w.probe = cover
	}
	return w
}

// atStart returns a new runner at the start of the search. It may be called from any goroutine.
func (x *expedition) atStart(ctx context.Context) (*run.Cursor, error) {
	c, err := x.from.Another(ctx, x.from.Branch, x.from.Now.At)
	if err == nil && c.Drift != nil {
		x.noteDrift(*c.Drift)
	}
	return c, err
}

func (x *expedition) noteDrift(frame int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.drift == nil || frame < *x.drift {
		x.drift = &frame
	}
}

func (x *expedition) noteBreak(cause error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.breaks++; x.start != nil || x.breaks > mostBreaks {
		x.abort(cause)
	}
}

// begin sets up the search itself.
func (x *expedition) begin(ctx context.Context, seed int32, progress func()) error {
	can := &x.present.Can
	controls := explore.Controls{Buttons: x.buttons, SecondPlayer: can.Has(game.SecondPlayer), Keyboard: can.Has(game.Keyboard)}
	if can.Has(game.Mouse) {
		shown, err := x.present.Picture(ctx)
		if err != nil {
			return err
		}
		controls.Pointer = image.Rectangle{Max: shown.Bounds().Size()}
	}
	easySteps := 0
	if x.goal >= 0 { // a way to a goal shrinks far less than one to a crash
		easySteps = verbs.MaxSteps / 2
	}
	var worlds []explore.World
	for _, w := range x.worlds {
		worlds = append(worlds, w)
	}
	began := time.Now()
	x.search = explore.New(ctx, worlds, explore.Config{
		Controls: controls, Seed: uint64(seed), IsSteered: x.cells > 0, IsReplayed: x.start == nil, EasySteps: easySteps, Memory: searchMemory,
		OnProgress: func(explore.Progress) error {
			if progress(); time.Since(began) >= timeToWork {
				return x.checkWorked(ctx, x.present)
			}
			return nil
		},
	})
	return nil
}

func (x *expedition) inputOf(move explore.Move) (input game.Input) {
	for bit, name := range x.buttons {
		if move.Buttons[0]&(1<<bit) != 0 {
			input.Buttons = append(input.Buttons, name)
		}
		if move.Buttons[1]&(1<<bit) != 0 {
			input.Player2 = append(input.Player2, name)
		}
	}
	if move.Points {
		input.Mouse = &game.MouseInput{X: new(int(move.X)), Y: new(int(move.Y)), Buttons: int(move.Click)}
	}
	if move.Key != 0 {
		input.Keys = []string{string(move.Key)}
	}
	if settled, err := x.present.Controls.Settle(input); err == nil {
		return settled
	}
	return game.Input{} // the second player was given a key
}

func (x *expedition) close() {
	x.abort(nil)
	for _, w := range x.worlds {
		w.close()
	}
	x.from.NoteDrift(x.drift)
}

func (x *expedition) setPatience(share float64) {
	x.patience = min(share, 1)
	for _, w := range x.worlds {
		if w.cursor != nil {
			x.limitFrames(w.cursor, x.patience)
		}
	}
}

func (*expedition) limitFrames(c *run.Cursor, patience float64) {
	if c.Can.LimitFrames != nil {
		c.Can.LimitFrames(patience)
	}
}
