package playback

import (
	"cmp"
	"context"
	"encoding/json"
	"image"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// Playback is a run that is held against the replay that it came from.
type Playback struct {
	Run  *run.Run
	File *replay.Replay
	// Differences has the first wrong picture, the first error, and then what is wrong at the end.
	Differences []replay.Difference

	// Reroutes lets a search stand in for a goal's way.
	Reroutes bool

	path string
	// played are the steps that are on the timeline, as they went now. line is that of the one with an aim that
	// is being played.
	played []replay.Step
	line   int
	// between has what each check among them came to, by its index.
	between  map[int][]replay.Expectation
	rerouted []replay.Reroute
	// hasMissed means that it stopped at a step that did not do what it is for.
	hasMissed bool
	// hasOtherOptions means that it may be on another engine than the replay was saved on.
	hasOtherOptions bool
	// wrong is the picture at the first difference.
	wrong image.Image
	// got is what the game does now, for a replay that is to be updated.
	got replay.Replay
	// values are the differences that only accepting can mend, and isBroken means that there is one that nothing can.
	values    []replay.Difference
	isBroken  bool
	hasFailed bool
	// reached are the lines that have run.
	reached []game.Line
}

// Play takes the game from its boot to the end of the replay.
func (p *Playback) Play(ctx context.Context, probe game.Probe, progress inquiry.Progress) error {
	r, frames := p.Run, p.File.Frames()
	p.reached = r.Current().Booted.Reached
	f := follower{Playback: p, seen: -1}
	f.look = run.Look{Probe: probe, IsFirst: true, Progress: func(frame int) { progress(frame, max(frames, frame)) }, Each: func(leg run.Leg) error {
		p.reached = append(p.reached, leg.Reached...)
		return p.checkError(ctx, r.Current())
	}}
	if len(p.File.Pictures) > 0 {
		f.see = func() error { return p.checkPicture(ctx, r.Current()) }
	}
	err := p.checkError(ctx, r.Current())
	if err == nil {
		err = f.run(ctx)
	}
	if err != nil || p.hasMissed {
		return err
	}
	return p.checkEnd(ctx, r.Current())
}

func (p *Playback) checkPicture(ctx context.Context, c *run.Cursor) error {
	frame, want := c.Now.Frame, p.File.Pictures
	sum, err := c.Screen(ctx)
	if frame == 0 && p.hasOtherOptions && p.File.Frames() > 0 { // engines differ in what they show before the first frame
		sum = want[0]
	}
	if p.got.Pictures = append(p.got.Pictures, sum); err != nil || frame >= len(want) || sum == want[frame] || p.wrong != nil {
		return err
	}
	return p.differ(ctx, c, "picture", p.lineOf(frame), picture.Hex(want[frame]), picture.Hex(sum), "")
}

// checkError never lets a game's error pass, even one that the replay was saved with: that replay is a
// test of the mend.
func (p *Playback) checkError(ctx context.Context, c *run.Cursor) error {
	if c.Status.State != game.Failed || p.hasFailed {
		return nil
	}
	p.isBroken, p.hasFailed = true, true
	return p.differ(ctx, c, "state", p.lineOf(c.Now.Frame), game.Ready, game.Failed, c.Status.Error.String())
}

func (p *Playback) checkEnd(ctx context.Context, c *run.Cursor) error {
	file, end := p.File, p.Run.Branch.End
	var err error
	differ := func(what string, line int, want, got any, failure string) {
		if err == nil {
			err = p.differ(ctx, c, what, line, want, got, failure)
		}
	}
	// A replay of a crash has no picture of the frame that failed.
	switch last := len(file.Pictures) - 1; {
	case last > end.Frame: // steps were taken out
		differ("last frame", file.Line("steps"), last, end.Frame, "")
	case last >= 0 && last < end.Frame && (file.State != string(game.Failed) || last < end.Frame-1):
		differ("pictures", file.Line("pictures"), end.Frame+1, last+1, "the later frames are not checked; write their pictures with playhead test --update")
	}
	if failed := c.FailedEdit; failed != nil {
		p.isBroken = true
		if differ("edit", p.lineAt(failed.At), "no error", "an error", failed.Cause.Error()); err == nil {
			p.Differences[len(p.Differences)-1].Frame = failed.Frame
		}
	}
	budgets, failure := inquiry.Budgets(ctx, c)
	for _, budget := range budgets {
		if budget.Refusal != "" {
			p.isBroken = true
			differ(budget.Name, max(file.Line("path"), file.Line("sample")), budget.Limit, budget.Used, budget.Refusal)
		}
	}
	if failure != nil || err != nil || p.hasFailed {
		return cmp.Or(failure, err)
	}
	p.got.State = string(c.Status.State)
	if c.Now != end {
		p.isBroken = true
		differ("state", p.lineOf(c.Now.Frame), game.Ready, c.Status.State, "")
		return err
	}
	count := len(p.Differences)
	if want := game.State(file.State); (want == game.Ready || want == game.Ended) && want != c.Status.State {
		differ("state", file.Line("state"), want, c.Status.State, "")
	}
	if err == nil {
		err = p.CheckExpectations(ctx, c, file.Expect)
	}
	p.values = append(p.values, p.Differences[count:]...)
	return err
}

// CheckExpectations adds a difference for each that does not hold.
func (p *Playback) CheckExpectations(ctx context.Context, c *run.Cursor, expect []replay.Expectation) error {
	for _, e := range expect {
		values, err := c.Evaluate(ctx, game.Question{Expressions: []string{e.Expression}, Depth: expectedDepth})
		if err != nil {
			return err
		}
		failure := values[0].Err
		if failure == nil {
			if failure = c.UnknownName(ctx, e.Expression); failure != nil && !game.IsRefusal(failure) {
				return failure
			}
		}
		if failure != nil {
			p.isBroken = true
			err = p.differ(ctx, c, e.Expression, e.Line, e.Value, "an error", failure.Error())
		} else {
			p.got.Expect = append(p.got.Expect, replay.Expectation{Expression: e.Expression, Value: values[0].JSON})
			for _, d := range inquiry.Differences(p.Run.Engine, e.Expression, e.Value, values[0].JSON, 1) {
				err = p.differ(ctx, c, d.What, e.Line, d.Before, d.After, "")
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Playback) differ(ctx context.Context, c *run.Cursor, what string, line int, want, got any, failure string) error {
	d := replay.Difference{Frame: c.Now.Frame, What: what, Line: line, Error: failure}
	d.Want, _ = json.Marshal(want) // plain data
	d.Got, _ = json.Marshal(got)
	if p.Differences = append(p.Differences, d); p.wrong != nil {
		return nil
	}
	shown, err := c.Picture(ctx)
	if err == nil {
		p.wrong = picture.Copy(shown)
	}
	return err
}

// lineOf returns the line of the step that plays a frame.
func (p *Playback) lineOf(frame int) int {
	if frame == 0 {
		return p.File.Line("steps")
	}
	return p.lineAt(p.Run.Branch.PlaceOf(frame - 1))
}

// lineAt returns the line of the step that goes on from a place.
func (p *Playback) lineAt(at int) int {
	for _, s := range p.played {
		for _, plain := range s.Plain() {
			if at -= max(plain.Frames, 1); at < 0 {
				return s.Line
			}
		}
	}
	return cmp.Or(p.line, p.File.Line("steps"))
}
