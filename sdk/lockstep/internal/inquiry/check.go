package inquiry

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Check is what came of running a game with no input.
type Check struct {
	Frame int
	// Error is the game's first, or else what its real machine would refuse.
	Error   *game.Error
	Budgets tool.Object
	// Repeats is nil when that was not found out.
	Repeats *bool
	Drift   *Drift
}

// Drift says where two runs parted.
type Drift struct {
	Frame int    `json:"frame"`
	Cause string `json:"cause,omitempty"`
}

// Run plays some seconds of a run that has just begun, and then plays them again.
func (k *Check) Run(ctx context.Context, r *run.Run, seconds float64, progress Progress) error {
	c, err := r.Live(ctx)
	if err != nil {
		return err
	}
	const rounding, perMille = 1e-6, 1000
	k.Error = c.Status.Error
	for left := seconds; left > rounding && c.Status.State == game.Ready; {
		frames := min(int(math.Ceil(left*float64(c.Status.Rate())-rounding)), c.Status.Rate())
		batch := game.Batch{Spans: []game.Span{{Frames: frames}}}
		for frame := range frames {
			batch.DigestAt = append(batch.DigestAt, frame+1)
		}
		ran, err := r.Play(ctx, batch, false)
		if k.Frame, k.Error = r.Now.Frame, c.Status.Error; err != nil || ctx.Err() != nil && ran.Frames < frames {
			return cmp.Or(err, ctx.Err())
		}
		left -= float64(ran.Frames) / float64(c.Status.Rate())
		progress(int(perMille*(seconds-left)), int(2*perMille*seconds))
	}
	budgets, err := Budgets(ctx, c)
	for _, budget := range budgets {
		if k.Budgets.Put(budget.Name, budget); budget.Refusal != "" && k.Error == nil {
			k.Error = &game.Error{Message: budget.Refusal, Stack: []string{}}
		}
	}
	if err != nil || !r.HasDigests() {
		return err
	}
	return k.repeat(ctx, r, c)
}

// Budgets returns a game's, if it has any.
func Budgets(ctx context.Context, c *run.Cursor) ([]game.Budget, error) {
	if c.Can.Budgets == nil {
		return nil, nil
	}
	return run.Ask(ctx, c, c.Can.Budgets)
}

func (k *Check) repeat(ctx context.Context, r *run.Run, first *run.Cursor) error {
	booting := r.StartBoot(run.BootPlan{})
	defer booting.Abandon()
	second, err := booting.Wait(ctx)
	if err == nil {
		err = second.Replay(ctx, r.Branch, r.Now.At, run.Look{})
	}
	if err != nil {
		return err
	}
	frame := second.Drift
	if frame == nil && !first.Status.IsInsideFrame() { // a digest need not cover the picture
		want, wantErr := first.Screen(ctx)
		got, err := second.Screen(ctx)
		if err = cmp.Or(wantErr, err); err != nil {
			return err
		} else if got != want {
			frame = &k.Frame
		}
	}
	if k.Repeats = new(frame == nil); frame != nil {
		k.Drift = &Drift{*frame, likelyCause(ctx, first, *frame)}
	}
	return nil
}

func likelyCause(ctx context.Context, c *run.Cursor, frame int) string {
	if c.Can.Hazards != nil {
		if hazards, _ := run.Ask(ctx, c, c.Can.Hazards); len(hazards) > 0 { // without them, there is a guess
			return strings.Join(hazards, "; ")
		}
	}
	if frame == 0 {
		return "as it starts, it may read the real clock, random numbers that are not seeded, or something besides its own files"
	}
	return "it may read the real clock or random numbers that are not seeded, or wait for a thread or the network"
}
