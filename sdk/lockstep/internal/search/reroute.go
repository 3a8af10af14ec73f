package search

import (
	"context"
	"runtime"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// The most workers with which a search takes the same course as with one. For a game that cannot save,
// each number has a course of its own, so it is fixed.
const (
	repeatableWorkers = 4
	replayedWorkers   = 2
)

// Budget returns the frames in which a goal is to be found again, given those that it took the first time.
func Budget(r *run.Run, framesTried int) int {
	const margin, least, leastReplayed = 10, 1_000_000, 30_000
	if r.Saves() {
		return max(margin*framesTried, least)
	}
	return max(margin*framesTried, leastReplayed)
}

// Reroute is [Run] for a goal that an old way no longer reaches. It tries small changes to that way, and then
// searches from every part of it. It goes by frames and not by time, so its answer is the same on any machine.
func Reroute(ctx context.Context, r *run.Run, aims verbs.Aims, old []timeline.Span, frames int, progress func(framesTried int)) (*Answer, error) {
	present, err := r.Live(ctx)
	if err != nil {
		return nil, err
	}
	workers := min(runtime.GOMAXPROCS(0), repeatableWorkers)
	if present.Can.Save == nil {
		workers = replayedWorkers
	}
	x, err := newExpedition(ctx, r, present, aims, workers)
	defer x.close()
	if x.isExact = true; err == nil {
		err = x.configure(ctx, 1)
	}
	if err != nil {
		return nil, err
	}
	x.mostFrames, x.config.IsRepeatable, x.config.Hint = frames, true, x.stepsOf(old)
	x.config.OnProgress = func(p explore.Progress) error {
		progress(p.Frames)
		return nil
	}
	found, err := x.mend(frames / 4)
	if found == nil && err == nil {
		x.search = explore.New(x.life, worldsOf(x.worlds), x.config)
		found, err = x.conclude(aims.Avoid, x.life, x.life)
	}
	if cause := context.Cause(x.life); cause != nil { // a search that was cut short has no verdict
		return nil, cause
	} else if err != nil {
		return nil, err
	}
	return x.answer(found), nil
}

// mend returns the hint with a small change that makes it work, or nil. It leaves the worlds at the start.
func (x *expedition) mend(frames int) (*ending, error) {
	probe := x.worlds[0].probe
	for _, w := range x.worlds { // a line is reported once, and the search must see it
		w.probe = game.Probe{}
		defer func() { w.probe = probe }()
	}
	start := x.worlds[0].Save(x.life, nil)
	x.search = explore.New(x.life, worldsOf(x.worlds), x.config)
	steps, err := x.search.Mend(x.life, x.config.Hint, func(_ explore.World, o explore.Outcome) bool { return o == explore.Reached }, frames)
	if steps != nil && err == nil {
		if found, err := x.check(steps, 1); err != nil || found.outcome == explore.Reached {
			return found, err
		}
	}
	x.worlds[0].Restore(x.life, start)
	return nil, err
}

// stepsOf returns as much of some spans as a search can play.
func (x *expedition) stepsOf(spans []timeline.Span) (steps explore.Steps) {
	for _, s := range spans {
		input, step := s.Held(), explore.Step{Frames: s.Frames}
		for player, names := range [2][]string{input.Buttons, input.Player2} {
			for _, name := range names {
				if bit := slices.Index(x.buttons, name); bit >= 0 {
					step.Buttons[player] |= 1 << bit
				}
			}
		}
		if m := input.Mouse; m != nil && m.X != nil && m.Y != nil {
			step.Points, step.X, step.Y, step.Click = true, int16(*m.X), int16(*m.Y), uint8(m.Buttons)
		}
		if len(input.Keys) == 1 && len(input.Keys[0]) == 1 {
			step.Key = input.Keys[0][0]
		}
		steps = steps.Then(step)
	}
	return steps
}
