package playback

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/search"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// reach plays a goal's way or, if that fails and it is allowed to, another.
func (f *follower) reach(ctx context.Context, step replay.Step) error {
	r, goal := f.Run, *step.Aim.Goal
	mark := r.Bookmark()
	if err := f.checkNames(ctx, step, append([]string{goal.Goal, goal.Avoid, goal.Maximize}, goal.Cells...)...); err != nil {
		return err
	}
	f.line = step.Line
	why, err := f.playWay(ctx, &goal, goal.Way)
	if err == nil && why != "" && f.Reroutes && !f.hasFailed {
		why, err = f.reroute(ctx, step, mark, why)
	}
	if err != nil {
		r.Undo(mark)
		return err
	}
	goal.Way, step.Aim = Steps(r.Branch.Between(mark.Now.At, r.Now.At)), &replay.Aim{Goal: &goal}
	if f.played = append(f.played, step); why != "" {
		return f.miss(ctx, step, goal.Goal, why)
	}
	r.Mark(mark.Now.At, 0, *step.Aim)
	return nil
}

// playWay says why a way does not reach a goal, or nothing if it does.
func (f *follower) playWay(ctx context.Context, goal *replay.Goal, way []replay.Step) (why string, err error) {
	c, conditions := f.Run.Current(), []string{goal.Goal}
	if goal.Avoid != "" {
		conditions = append(conditions, goal.Avoid)
	}
	values, err := c.Evaluate(ctx, game.Question{Expressions: conditions})
	held := slices.IndexFunc(values, func(v game.Value) bool { return v.IsTrue })
	if held < 0 && err == nil {
		held, err = f.playUntil(ctx, way, conditions...)
	}
	switch held {
	case 0:
		return "", err
	case 1:
		return fmt.Sprintf("the stored way makes %s true at frame %d", goal.Avoid, c.Now.Frame), err
	}
	return fmt.Sprintf("the stored way ends at frame %d without it", c.Now.Frame), err
}

// reroute goes back to the start of a goal, and plays the way that a search finds, or else its best try.
func (f *follower) reroute(ctx context.Context, step replay.Step, start run.Bookmark, why string) (whyNot string, err error) {
	r, goal := f.Run, step.Aim.Goal
	r.Undo(start)
	f.seen, f.got.Pictures = min(f.seen, r.Now.Frame), f.got.Pictures[:min(len(f.got.Pictures), r.Now.Frame+1)]
	c, err := r.LiveFor(ctx, f.look.Probe)
	if err != nil {
		return "", err
	}
	if goal.Avoid != "" {
		if holds, err := c.Holds(ctx, goal.Avoid); holds || err != nil {
			return goal.Avoid + " holds already", err
		}
	}
	aims := verbs.Aims{Goal: goal.Goal, Avoid: goal.Avoid, Maximize: goal.Maximize, Cells: goal.Cells, Buttons: goal.Buttons}
	budget := cmp.Or(goal.Budget, search.Budget(r, 0))
	found, err := search.Reroute(ctx, r, aims, slices.Collect(spansOf(goal.Way)), budget, func(int) { f.look.Progress(r.Now.Frame) })
	if err != nil {
		return "", f.fault(step.Line, err)
	}
	// The new way counts only if it works here too.
	if whyNot, err = f.playWay(ctx, goal, Steps(slices.Values(found.Way))); whyNot == "" || err != nil {
		f.rerouted = append(f.rerouted, replay.Reroute{Line: step.Line, Goal: goal.Goal, Why: why, Frame: r.Now.Frame, FramesTried: found.FramesTried})
		return "", err
	}
	values, _ := found.Values.MarshalJSON() // they are JSON already
	whyNot = fmt.Sprintf("%s, and no other was found in %d frames of play\nthe best try ends here, with %s", why, found.FramesTried, values)
	if found.CrashSeen != nil {
		whyNot += "\non the way the search met " + found.CrashSeen.String()
	}
	if found.IsFound || found.Doubt != "" {
		whyNot += "\na way was found, but failed when played again, so the game is not deterministic"
	}
	return whyNot, nil
}
