package playback

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// MarkedSteps returns the steps up to a run's present, with the aims that are marked on the way.
func MarkedSteps(r *run.Run) []replay.Step { return stepsWith(r, r.MarksSoFar()) }

// DropMissedGoals makes plain steps of each goal that its way no longer reaches, and returns those goals. After
// a reload, such a goal may well be the bug that has just been fixed, and a test must not ask for that back.
func DropMissedGoals(ctx context.Context, r *run.Run, file *replay.Replay) (missed []string, err error) {
	var kept []timeline.Mark
	for _, m := range r.MarksSoFar() {
		holds := true
		if m.Goal != nil {
			if holds, err = holdsAt(ctx, r, m.To, m.Goal.Goal); err != nil {
				return nil, err
			}
		}
		if holds {
			kept = append(kept, m)
		} else {
			missed = append(missed, m.Goal.Goal)
		}
	}
	file.Steps = stepsWith(r, kept)
	return missed, nil
}

func holdsAt(ctx context.Context, r *run.Run, at int, expression string) (holds bool, err error) {
	if at == r.Now.At {
		err = AtEnd(ctx, r, func(c *run.Cursor) (err error) {
			holds, err = c.Holds(ctx, expression)
			return err
		})
		return holds, err
	}
	c, err := r.Borrow(ctx, r.Branch, at, game.Probe{})
	if err != nil {
		return false, err
	}
	defer r.Return(c)
	return c.Holds(ctx, expression)
}

func stepsWith(r *run.Run, marks []timeline.Mark) (steps []replay.Step) {
	at := 0
	for _, m := range marks {
		steps, at = append(steps, Steps(r.Branch.Between(at, m.From))...), m.To
		way, aim := Steps(r.Branch.Between(m.From, m.To)), m.Aim
		switch {
		case aim.Goal != nil:
			goal := *aim.Goal
			goal.Way, aim.Goal = way, &goal
			steps = append(steps, replay.Step{Aim: &aim})
		case aim.Until == "":
			steps = append(steps, replay.Step{Aim: &aim})
		case len(way) > 0: // a step that types is two, and the first has the whole input
			aim.Took = m.To - m.From
			steps = append(steps, replay.Step{Input: way[0].Input, Frames: m.Most, Aim: &aim})
		}
	}
	return append(steps, Steps(r.Branch.Between(at, r.Now.At))...)
}
