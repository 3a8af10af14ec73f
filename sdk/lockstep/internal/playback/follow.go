package playback

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// errMissed ends a replay at a step that does not do what it is for. The difference has been noted.
var errMissed = errors.New("a step missed its aim")

// follower plays a replay's steps from the boot. Plain ones lie ahead on the timeline. How long one with an
// aim lasts is known only once it has been played, so those after it are laid then.
type follower struct {
	*Playback
	look run.Look
	// see, unless it is nil, is called as each frame after the one numbered seen ends.
	see  func() error
	seen int
}

func (f *follower) run(ctx context.Context) error {
	f.between = map[int][]replay.Expectation{}
	for {
		err := f.replayLaid(ctx)
		r, next := f.Run, len(f.played)
		if err != nil || next == len(f.File.Steps) || r.IsInThePast() {
			return err
		}
		switch step := f.File.Steps[next]; {
		case step.Aim.Goal != nil:
			err = f.reach(ctx, step)
		case step.Aim.Until != "":
			err = f.hold(ctx, step)
		default:
			f.played = append(f.played, step)
			r.Mark(r.Now.At, 0, *step.Aim)
			err = f.checkBetween(ctx)
		}
		if errors.Is(err, errMissed) {
			f.hasMissed, f.isBroken = true, true
			return nil
		} else if err != nil {
			return err
		}
		f.layPlain()
	}
}

// layPlain lays the steps up to the next that has an aim.
func (p *Playback) layPlain() {
	rest := p.File.Steps[len(p.played):]
	if i := slices.IndexFunc(rest, func(s replay.Step) bool { return s.Aim != nil }); i >= 0 {
		rest = rest[:i]
	}
	if p.Run.Lay(spansOf(rest)); p.played == nil {
		p.played = slices.Clip(rest)
	} else {
		p.played = append(p.played, rest...)
	}
}

// LayRest lays the steps that there was no time to play, as they went last.
func (p *Playback) LayRest() {
	r := p.Run
	r.Release()
	r.MoveTo(r.Branch, r.Branch.End.At)
	for _, step := range p.File.Steps[len(p.played):] {
		from := r.Now.At
		r.Lay(spansOf([]replay.Step{step}))
		if r.MoveTo(r.Branch, r.Branch.End.At); step.Aim != nil {
			r.Mark(from, step.Frames, *step.Aim)
		}
	}
}

func (f *follower) replayLaid(ctx context.Context) (err error) {
	r := f.Run
	c := r.Current()
	if f.see == nil {
		err = c.Replay(ctx, r.Branch, r.Branch.End.At, f.look)
	} else {
		err = c.EachFrame(ctx, r.Branch, r.Branch.End.At, f.seen, f.look, f.seeFrame)
	}
	r.Adopt(c)
	return err
}

func (f *follower) seeFrame() error {
	f.seen = f.Run.Current().Now.Frame
	return f.see()
}

// playUntil plays plain steps up to the first frame in which one of some conditions holds, and returns its
// index or -1. A condition that fails is false.
func (f *follower) playUntil(ctx context.Context, steps []replay.Step, conditions ...string) (int, error) {
	c := f.Run.Current()
	for s := range spansOf(steps) {
		for s.Frames > 0 && c.Status.CanGoOn() {
			leg, frames := run.Leg{From: c.Now}, min(s.Frames, c.Room())
			if f.see != nil {
				frames = 1
			}
			batch := game.Batch{Spans: []game.Span{{Input: s.Held(), Frames: frames}}, Until: conditions, IsLenient: true, Probe: f.look.Probe}
			var err error
			if leg.Ran, err = f.Run.Play(ctx, batch, s.Person); err == nil {
				err = f.look.Each(leg)
			}
			if err == nil && f.see != nil && leg.Frames > 0 && !c.Status.IsInsideFrame() {
				err = f.seeFrame()
			}
			f.look.Progress(c.Now.Frame)
			if held := slices.IndexFunc(leg.Until, func(v game.Value) bool { return v.IsTrue }); held >= 0 || err != nil {
				return held, err
			} else if s.Frames -= leg.Frames; ctx.Err() != nil {
				return -1, ctx.Err()
			}
		}
	}
	return -1, nil
}

// hold plays a step with until.
func (f *follower) hold(ctx context.Context, step replay.Step) error {
	r, aim, plain := f.Run, *step.Aim, step
	mark := r.Bookmark()
	if err := f.checkNames(ctx, step, aim.Until); err != nil {
		return err
	}
	f.line, plain.Aim = step.Line, nil
	held, err := f.playUntil(ctx, []replay.Step{plain}, aim.Until)
	if err != nil {
		r.Undo(mark)
		return err
	}
	aim.Took, step.Aim = r.Now.Frame-mark.Now.Frame, &aim
	if f.played = append(f.played, step); held < 0 {
		return f.miss(ctx, step, aim.Until, fmt.Sprintf("it did not come to hold in %d frames", aim.Took))
	}
	r.Mark(mark.Now.At, step.Frames, aim)
	return nil
}

// checkNames misses a step that has an expression which can never hold as it is written.
func (f *follower) checkNames(ctx context.Context, step replay.Step, expressions ...string) error {
	c := f.Run.Current()
	for _, expression := range slices.DeleteFunc(expressions, func(e string) bool { return e == "" }) {
		values, err := c.Evaluate(ctx, game.Question{Expressions: []string{expression}})
		if err == nil && run.IsMalformed(values[0].Err) {
			return f.miss(ctx, step, expression, values[0].Err.Error())
		} else if err == nil {
			err = c.UnknownName(ctx, expression)
		}
		if game.IsRefusal(err) {
			return f.miss(ctx, step, expression, err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

// miss notes that a step's expression did not come to hold, unless an error in the game has said why.
func (f *follower) miss(ctx context.Context, step replay.Step, expression, why string) error {
	if !f.hasFailed {
		if err := f.differ(ctx, f.Run.Current(), expression, step.Line, true, false, why); err != nil {
			return err
		}
	}
	return errMissed
}

// checkBetween checks the values of the last step that was played.
func (f *follower) checkBetween(ctx context.Context) error {
	step, count, atEnd := &f.played[len(f.played)-1], len(f.Differences), f.got.Expect
	f.got.Expect = nil
	err := f.CheckExpectations(ctx, f.Run.Current(), step.Aim.Expect)
	f.between[len(f.played)-1], f.got.Expect = f.got.Expect, atEnd
	f.values = append(f.values, f.Differences[count:]...)
	return err
}
