package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"reflect"
	"slices"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// playback is a run that is held against the replay that it came from.
type playback struct {
	*run
	file *replay.Replay
	// hasOtherOptions means that it may be on another engine than the replay was saved on.
	hasOtherOptions bool

	// differences has the first wrong picture, and then what is wrong at the end.
	differences []replay.Difference
	// wrong is the picture at the first difference.
	wrong image.Image
	// got is what the game does now, for a replay that is to be updated.
	got replay.Replay
	// isBroken means that no update could make the replay pass.
	isBroken bool
}

// play takes the game to the end of the replay.
func (p *playback) play(ctx context.Context, call *tool.Call) error {
	end := p.branch.end
	err := p.eachFrame(ctx, end.at, func() {
		call.Progress(float64(p.now.frame), float64(end.frame), "")
		if len(p.file.Pictures) == 0 {
			return
		}
		frame, sum := p.now.frame, crcOf(p.game.Picture())
		if frame == 0 && end.frame > 0 && p.hasOtherOptions { // engines differ in what they show before the first frame
			sum = p.file.Pictures[0]
		}
		p.got.Pictures = append(p.got.Pictures, sum)
		if frame < len(p.file.Pictures) && sum != p.file.Pictures[frame] && p.wrong == nil {
			p.differ("picture", p.lineOf(frame), fmt.Sprintf("%08x", p.file.Pictures[frame]), fmt.Sprintf("%08x", sum), "")
		}
	})
	if err != nil {
		return err
	}
	if last := len(p.file.Pictures) - 1; last > end.frame { // steps were taken out
		p.differ("last frame", p.file.Line("steps"), last, end.frame, "")
	}
	p.checkEdits()
	if p.checkState(); p.now == end && p.game.Status().State != Failed {
		p.checkExpectations()
	}
	return nil
}

func (p *playback) checkEdits() {
	if failed := p.failedEdit; failed != nil {
		p.isBroken = true
		p.differ("edit", p.lineAt(failed.at), "no error", "an error", failed.cause.Error())
		p.differences[len(p.differences)-1].Frame = failed.frame
	}
}

// checkState never lets a game's error pass, even one that the replay was saved with: that replay is a
// test of the mend.
func (p *playback) checkState() {
	status, want := p.game.Status(), State(p.file.State)
	p.got.State = string(status.State)
	switch {
	case status.State == Failed || p.now != p.branch.end:
		p.isBroken = true
		p.differ("state", p.lineOf(p.now.frame), Ready, status.State, status.Error.String())
	case (want == Ready || want == Ended) && want != status.State:
		p.differ("state", p.file.Line("state"), want, status.State, "")
	}
}

func (p *playback) checkExpectations() {
	for _, e := range p.file.Expect {
		value, err := p.game.(Evaluator).Evaluate(e.Expression, expectedDepth)
		if err != nil {
			p.isBroken = true
			p.differ(e.Expression, e.Line, e.Value, "an error", err.Error())
			continue
		}
		p.got.Expect = append(p.got.Expect, replay.Expectation{Expression: e.Expression, Value: value})
		var want, got any
		_, _ = json.Unmarshal(e.Value, &want), json.Unmarshal(value, &got) // a number too large to hold differs as nil
		if !reflect.DeepEqual(want, got) {
			way, want, got := firstDifference(want, got)
			p.differ(e.Expression+way, e.Line, want, got, "")
		}
	}
}

func (p *playback) differ(what string, line int, want, got any, failure string) {
	if p.wrong == nil {
		p.wrong = copyOf(p.game.Picture())
	}
	d := replay.Difference{Frame: p.now.frame, What: what, Line: line, Error: failure}
	d.Want, _ = json.Marshal(want) // plain data
	d.Got, _ = json.Marshal(got)
	p.differences = append(p.differences, d)
}

// lineOf returns the line of the step that plays a frame.
func (p *playback) lineOf(frame int) int {
	if frame == 0 {
		return p.file.Line("steps")
	}
	return p.lineAt(p.branch.placeOf(frame - 1))
}

// lineAt returns the line of the step that goes on from a place.
func (p *playback) lineAt(at int) int {
	for _, s := range p.file.Steps {
		if at -= max(s.Frames, 1); at < 0 {
			return s.Line
		}
	}
	return p.file.Line("steps")
}

// firstDifference narrows two values that differ down to one part of each, and returns the dotted way
// to it. Lists count from 1.
func firstDifference(want, got any) (way string, wantPart, gotPart any) {
	descend := func(key, want, got any) (string, any, any) {
		way, want, got := firstDifference(want, got)
		return fmt.Sprint(".", key, way), want, got
	}
	switch want := want.(type) {
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				if !reflect.DeepEqual(want[i], got[i]) {
					return descend(i+1, want[i], got[i])
				}
			}
		}
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for _, key := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
				if !reflect.DeepEqual(want[key], got[key]) {
					return descend(key, want[key], got[key])
				}
			}
		}
	}
	return "", want, got
}
