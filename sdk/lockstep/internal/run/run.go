package run

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// Run is a timeline, and all that is needed to bring a game to any moment of it.
type Run struct {
	Engine *game.Engine
	Launch game.Launch
	Files  *game.Files
	timeline.Timeline
	// Pause is where in the present frame the run is paused, if it is. That frame counts as played.
	Pause json.RawMessage
	// Transcript has what the game has said since the last result.
	Transcript *Transcript
	// OnCaughtUp, unless it is nil, is called from another goroutine once [Run.Live] would no longer wait.
	OnCaughtUp func()
	// OnUnwanted, unless it is nil, is called from another goroutine once the run should [Run.Rest].
	OnUnwanted func()

	// live is nil, or the cursor that stands at the present.
	live *Cursor
	// can is what the first runner could do, and nil until there has been one.
	can   *game.Abilities
	pool  *Pool
	shelf *shelf
	// isInspected means that the live cursor must take any probe.
	isInspected bool
	// drift is the first frame that has come out otherwise since the last result.
	drift   *int
	parking parking

	// life ends when the run is closed.
	life context.Context
	end  context.CancelFunc
	// mu lets other goroutines read the timeline, which only the run's own changes. It also guards the rest.
	mu      sync.Mutex
	digests map[*timeline.Branch][]digest
	// failures has each branch on which the game has been seen to fail.
	failures map[*timeline.Branch]bool
}

// New returns a run that has no runner yet.
func (p *Pool) New(engine *game.Engine, launch game.Launch, files *game.Files, played timeline.Timeline) *Run {
	r := &Run{
		Engine: engine, Launch: launch, Files: files, Timeline: played, Transcript: &Transcript{},
		pool: p, shelf: &shelf{cache: &p.snapshots}, digests: map[*timeline.Branch][]digest{}, failures: map[*timeline.Branch]bool{},
	}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// Begin starts the first boot of a game. [Run.Live] waits for it.
func (r *Run) Begin(probe game.Probe) {
	r.isInspected = !probe.IsZero()
	r.pool.add(r, r.StartBoot(BootPlan{Probe: probe, Listener: r.Transcript.Add, IsFirst: true}))
}

// Edited returns a run of the same timeline, on the game's files as they are now.
func (r *Run) Edited() *Run {
	files := r.Engine.NewFiles(r.Launch.Path)
	for _, file := range r.Files.Since(0) {
		if file.Kind == game.Answer {
			files.Add(file)
		}
	}
	return r.pool.New(r.Engine, r.Launch, files, r.Timeline)
}

// Afresh returns a run of the same launch on which nothing has been played.
func (r *Run) Afresh() *Run {
	return r.pool.New(r.Engine, r.Launch, r.Engine.NewFiles(r.Launch.Path), timeline.New())
}

// Close ends every runner of the run that has not been borrowed.
func (r *Run) Close() {
	r.Enter()
	r.end()
	r.Rest()
	r.shelf.close()
}

// Can returns what the game can do. It waits for the first boot.
func (r *Run) Can(ctx context.Context) (*game.Abilities, error) {
	if r.can == nil {
		c, err := r.take(ctx, r.Branch, r.Now.At, r.isInspected)
		if err != nil {
			return nil, waiting(ctx, err)
		}
		r.Return(c)
	}
	return r.can, nil
}

// ErrLoading is the error of a wait for the present that was cut short. The work goes on between calls.
var ErrLoading = errors.New("the game is still loading")

func waiting(ctx context.Context, err error) error {
	if ctx.Err() != nil && IsCutShort(err) {
		return ErrLoading
	}
	return err
}

// IsCutShort reports whether an error is that of work that was cancelled or ran out of time.
func IsCutShort(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ErrLoading)
}

// Current returns the cursor that stands at the present, or nil if there is none just now.
func (r *Run) Current() *Cursor {
	if r.live != nil && r.live.isBroken {
		r.live.Close()
		r.live = nil
	}
	return r.live
}

// Live returns the cursor that stands at the present, and brings one there if it must. If the game stops
// on the way, as an edited one may, the present moves back to there.
func (r *Run) Live(ctx context.Context) (*Cursor, error) {
	if c := r.Current(); c != nil {
		return c, nil
	}
	r.parking.wantsPresent = true
	c, err := r.bring(ctx, r.Branch, r.Now.At, r.Pause, r.isInspected)
	if err != nil {
		return nil, waiting(ctx, err)
	}
	r.Adopt(c)
	return c, nil
}

// LiveFor is Live for a cursor that will be given a probe.
func (r *Run) LiveFor(ctx context.Context, probe game.Probe) (*Cursor, error) {
	c, err := r.Live(ctx)
	if err != nil || c.isInspected || !r.needsInspection(probe) {
		return c, err
	}
	r.isInspected = true
	r.Release()
	return r.Live(ctx)
}

func (r *Run) needsInspection(probe game.Probe) bool {
	return !probe.IsZero() && r.can != nil && r.can.NeedsInspection != nil && r.can.NeedsInspection(probe)
}

// Adopt makes a cursor's place the present, and that cursor the live one.
func (r *Run) Adopt(c *Cursor) {
	if r.live != c {
		r.Release()
	}
	r.learn(c)
	r.live, r.Branch, r.Now, r.Pause = c, c.Branch, c.Now, c.Status.Pause
	c.Output.SendTo(r.Transcript.Add)
}

// Release leaves the run with no live cursor. The one that it had is kept for other uses.
func (r *Run) Release() {
	if c := r.Current(); c != nil {
		r.live = nil
		r.putAway(c)
	}
}

// learn keeps what the first runner says of the game.
func (r *Run) learn(c *Cursor) {
	if r.can == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.can, r.Launch.Options = new(c.Can), c.options
	}
}

// Seek makes a place the present. When it fails, the present stays; the work that it did is kept, and
// goes on between calls.
func (r *Run) Seek(ctx context.Context, to *timeline.Branch, at int) error {
	// A cursor that cannot come back stays, unless there is no nearer one.
	if c := r.Current(); c != nil && (c.Can.Restore != nil || c.isOnTheWay(to, at) && !r.pool.hasBetween(r, to, c.Now.At, at)) {
		r.Release()
	}
	c, err := r.bring(ctx, to, at, nil, r.isInspected)
	if err == nil {
		r.Adopt(c)
	}
	return err
}

// TakeDrift returns the first frame that has been seen to differ from the first run since the last call,
// or that does on the way to the present. It is nil if there is none.
func (r *Run) TakeDrift() (frame *int) {
	if r.live != nil {
		r.NoteDrift(r.live.Drift)
	}
	frame, r.drift = r.drift, nil
	return frame
}

// NoteDrift adds to what TakeDrift says. frame may be nil.
func (r *Run) NoteDrift(frame *int) {
	if frame != nil && (r.drift == nil || *frame < *r.drift) {
		r.drift = frame
	}
}

// HasFailed reports whether the game has been seen to fail on a branch.
func (r *Run) HasFailed(b *timeline.Branch) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failures[b]
}

// Saves reports whether the game is known to have snapshots, so that any frame is near.
func (r *Run) Saves() bool { return r.can != nil && r.can.Save != nil }

// NeverGoesBack spares a run, which has yet to boot, the taking of snapshots.
func (r *Run) NeverGoesBack() { r.shelf.close() }
