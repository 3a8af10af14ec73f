package inquiry

import (
	"cmp"
	"context"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// MostSlack is the furthest that a press is moved.
	MostSlack = 30
	// mostPresses is how many of the last are measured.
	mostPresses = 200
)

// Press is a button that is held from one frame on, and by how many frames all of that can move.
type Press struct {
	Button string `json:"button"`
	// Device is the step's argument that holds it, unless that is buttons.
	Device string `json:"device,omitempty"`
	Frame  int    `json:"frame"`
	Frames int    `json:"frames"`
	Early  int    `json:"early"`
	Late   int    `json:"late"`
}

var devices = [...]string{"", "player2", "keys"}

func heldOn(input *game.Input, device string) *[]string {
	return [...]*[]string{&input.Buttons, &input.Player2, &input.Keys}[slices.Index(devices[:], device)]
}

// slack is the way to a goal, as an input for each frame after the one numbered first.
type slack struct {
	run        *run.Run
	conditions []string
	first      int
	inputs     []game.Input
}

// Slack measures the presses on the way to where a goal last came to hold, newest first, and returns them in
// order. left counts those that it did not get to.
func Slack(ctx context.Context, r *run.Run, goal, avoid string, only []string, progress Progress) (presses []Press, left int, err error) {
	s := &slack{run: r, conditions: slices.DeleteFunc([]string{goal, avoid}, func(e string) bool { return e == "" })}
	if err := s.findWay(ctx); err != nil {
		return nil, 0, err
	}
	presses = slices.DeleteFunc(s.presses(), func(p Press) bool { return len(only) > 0 && !slices.Contains(only, p.Button) })
	for left = len(presses); left > 0 && len(presses)-left < mostPresses; left-- {
		p := &presses[left-1]
		if p.Early, err = s.measure(ctx, *p, -1); err == nil {
			p.Late, err = s.measure(ctx, *p, 1)
		}
		if err != nil {
			break
		}
		progress(len(presses)-left+1, len(presses))
	}
	return presses[left:], left, err
}

// findWay takes the frames up to the goal's last onset, from the last edit or the last frame before it in which
// either condition held.
func (s *slack) findWay(ctx context.Context) error {
	r := s.run
	c, err := r.Borrow(ctx, r.Branch, 0, game.Probe{})
	if err != nil {
		return err
	}
	defer r.Return(c)
	var since, onset int
	var held []game.Value
	see := func(frame int, values []game.Value) {
		switch wasGoal, wasAny := len(held) > 0 && held[0].IsTrue, slices.ContainsFunc(held, func(v game.Value) bool { return v.IsTrue }); {
		case values[0].IsTrue && !wasGoal && !wasAny:
			s.first, onset = since, frame
		case wasAny:
			since = frame
		}
		held = values
	}
	err = c.Replay(ctx, r.Branch, r.Now.At, run.Look{Watch: s.conditions, Each: func(leg run.Leg) error {
		if leg.Edit != "" {
			since = leg.From.Frame
		}
		for _, sample := range leg.Samples {
			see(leg.From.Frame+sample.Frame, sample.Values)
		}
		return nil
	}})
	if err == nil && onset == 0 {
		return tool.BadArguments("goal %.200q does not come to hold, without avoid, on the way to frame %d; play until it does, then ask", s.conditions[0], r.Now.Frame)
	}
	for span := range r.Branch.Between(r.Branch.PlaceOf(s.first), r.Branch.PlaceOf(onset)) {
		s.inputs = append(s.inputs, slices.Repeat([]game.Input{span.Held()}, span.Frames)...)
	}
	return err
}

func (s *slack) isHeld(p Press, index int) bool {
	return index >= 0 && index < len(s.inputs) && slices.Contains(*heldOn(&s.inputs[index], p.Device), p.Button)
}

func (s *slack) presses() (presses []Press) {
	for i := range s.inputs {
		for _, device := range devices {
			for _, button := range *heldOn(&s.inputs[i], device) {
				if p := (Press{Button: button, Device: device, Frame: s.first + i + 1}); !s.isHeld(p, i-1) {
					for s.isHeld(p, i+p.Frames) {
						p.Frames++
					}
					presses = append(presses, p)
				}
			}
		}
	}
	return presses
}

// measure moves a press a frame at a time, until the goal is missed or it would join another of its button.
func (s *slack) measure(ctx context.Context, p Press, direction int) (frames int, err error) {
	start := p.Frame - s.first - 1
	for ; frames < MostSlack; frames++ {
		to := start + direction*(frames+1)
		if to < 0 || direction < 0 && s.isHeld(p, to-1) || direction > 0 && s.isHeld(p, to+p.Frames) {
			break
		}
		if works, err := s.try(ctx, p, start, to); !works {
			return frames, err
		}
	}
	return frames, nil
}

// try plays the way with a press moved. The last input is held on, as the goal may come later.
func (s *slack) try(ctx context.Context, p Press, start, to int) (works bool, err error) {
	r, from, last := s.run, min(start, to), len(s.inputs)-1
	c, err := r.Borrow(ctx, r.Branch, r.Branch.PlaceOf(s.first+from), game.Probe{})
	if err != nil {
		return false, err
	}
	defer r.Return(c)
	batch := game.Batch{Until: s.conditions, IsLenient: true}
	for i := from; i <= last+2*MostSlack; i++ {
		input := s.inputs[min(i, last)]
		held := heldOn(&input, p.Device)
		if i >= start && i < start+p.Frames || i > last {
			*held = slices.DeleteFunc(slices.Clone(*held), func(name string) bool { return name == p.Button && (i <= last || start+p.Frames > last) })
		}
		if i >= to && (i < to+p.Frames || start+p.Frames > last) && !slices.Contains(*held, p.Button) {
			*held = append(slices.Clip(*held), p.Button)
		}
		if i > last {
			input.Text = ""
		}
		if input, err = c.Controls.Settle(input); err != nil {
			return false, err
		}
		if n := len(batch.Spans) - 1; n >= 0 && input.Text == "" && batch.Spans[n].Equal(&input) {
			batch.Spans[n].Frames++
		} else {
			batch.Spans = append(batch.Spans, game.Span{Input: input, Frames: 1})
		}
	}
	ran, err := c.Improvise(ctx, batch)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return false, err
	}
	return len(ran.Until) > 0 && ran.Until[0].IsTrue, nil
}
