package search

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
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
	// hasOnlyButtons means that the caller named them.
	hasOnlyButtons bool
	worlds         []*world
	config         explore.Config
	search         *explore.Search
	// front is nil until it has a turn, and others are its worlds.
	front  *front
	others []*world
	// mostFrames bounds the frames of new play.
	mostFrames int
	// players are the sorts of thing that the input has been seen to move. They change only between turns.
	players []Player
	// volatile, unless it is nil, has the names of the variables that are no part of a state's identity.
	volatile map[uint32]bool
	// goesPastGoal makes the goal and any crash only a place to stop.
	goesPastGoal bool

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
	x := &expedition{aims: aimsOf(a), from: r, present: present, picturePeriod: picturePeriod, mostFrames: math.MaxInt}
	x.life, x.abort = context.WithCancelCause(ctx)
	can := &present.Can
	for _, names := range [][]string{can.PlayButtons, r.Engine.PlayButtons, can.Buttons} {
		if x.buttons == nil {
			x.buttons = names[:min(len(names), maskSize)]
		}
	}
	if len(a.Buttons) > 0 {
		if err := x.keepTo(a.Buttons); err != nil {
			return x, err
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

// keepTo has the search try only some buttons, and no other device.
func (x *expedition) keepTo(buttons []string) error {
	x.buttons, x.hasOnlyButtons = nil, true
	for _, name := range buttons {
		if _, err := x.present.Controls.Settle(game.Input{Buttons: []string{name}}); err != nil {
			return tool.BadArguments("%v", err)
		}
		if !slices.Contains(x.buttons, name) {
			x.buttons = append(x.buttons, name)
		}
	}
	return nil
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

// configure sets the config of a search from the start.
func (x *expedition) configure(ctx context.Context, seed int32) error {
	can := &x.present.Can
	controls := explore.Controls{Buttons: x.buttons}
	if !x.hasOnlyButtons {
		controls.SecondPlayer, controls.Keyboard = can.Has(game.SecondPlayer), can.Has(game.Keyboard)
	}
	if can.Has(game.Mouse) && !x.hasOnlyButtons {
		shown, err := x.present.Picture(ctx)
		if err != nil {
			return err
		}
		controls.Pointer = image.Rectangle{Max: shown.Bounds().Size()}
	}
	x.config = explore.Config{Controls: controls, Seed: uint64(seed), IsSteered: x.cells > 0, IsReplayed: x.start == nil, Memory: searchMemory}
	if x.goal >= 0 { // a way to a goal shrinks far less than one to a crash, and the front needs memory too
		x.config.EasySteps, x.config.Memory = verbs.MaxSteps/2, searchMemory/2
	}
	return nil
}

// reporter tells how much of a search's time has gone, and ends one whose expressions never work.
func (x *expedition) reporter(ctx context.Context, total time.Duration, progress inquiry.Progress) func(explore.Progress) error {
	began := time.Now()
	return func(explore.Progress) error {
		if progress(int(time.Since(began).Milliseconds()), int(total.Milliseconds())); time.Since(began) >= timeToWork {
			return x.checkWorked(ctx, x.present)
		}
		return nil
	}
}

// failure returns what has ended the expedition early, unless that is only its time, or else err.
func (x *expedition) failure(err error) error {
	if cause := context.Cause(x.life); cause != nil && !run.IsCutShort(cause) {
		return cause
	}
	return err
}

func worldsOf(own []*world) (worlds []explore.World) {
	for _, w := range own {
		worlds = append(worlds, w)
	}
	return worlds
}

// chosen returns the players, if they stood in for the caller's cells.
func (x *expedition) chosen() []Player {
	if x.cells > 0 {
		return nil
	}
	return x.players
}

func (x *expedition) spansOf(steps explore.Steps) (spans []timeline.Span) {
	for _, step := range steps {
		spans = append(spans, timeline.Holding(x.inputOf(step.Move), step.Frames))
	}
	return spans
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
	for _, w := range slices.Concat(x.worlds, x.others) {
		w.close()
	}
	x.from.NoteDrift(x.drift)
}

func (x *expedition) setPatience(share float64) {
	x.patience = min(share, 1)
	for _, w := range slices.Concat(x.worlds, x.others) {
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
