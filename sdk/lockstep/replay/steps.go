package replay

import (
	"errors"
	"fmt"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// mostKnownSteps bounds the steps that a parser remembers.
const mostKnownSteps = 1 << 12

func (p *parser) step() error {
	_ = p.decoder.Decode(&p.stepText) // the text is valid JSON
	step, isKnown := p.steps[string(p.stepText)]
	var err error
	if !isKnown {
		if step, isKnown, err = p.aimedStep(p.stepText); err != nil {
			return err
		}
	}
	if !isKnown {
		if step, err = ParseStep(p.stepText); err != nil {
			return err
		}
		if step.Input != nil && step.Mouse != nil && p.format == 1 { // it had no mouse without a place
			for _, at := range []**int{&step.Mouse.X, &step.Mouse.Y} {
				if *at == nil && step.Mouse.On == "" {
					*at = new(0)
				}
			}
		}
		if len(p.steps) < mostKnownSteps {
			p.steps[string(p.stepText)] = step
		}
	}
	step.Line = p.line
	p.replay.Steps = append(p.replay.Steps, step)
	return p.count(step)
}

func (p *parser) count(step Step) error {
	if p.frames += max(step.Frames, 1); p.frames > MaxFrames {
		return fmt.Errorf("the steps pass %d frames here, the most that a replay holds", MaxFrames)
	}
	return nil
}

// ParseStep reads an item of "steps" that is frames or an edit. As for a tool, its frames are 1 when they are left out.
func ParseStep(text []byte) (Step, error) {
	var given struct {
		game.Input
		Frames *int   `json:"frames"`
		Edit   string `json:"edit"`
		Person bool   `json:"person"`
		Until  string `json:"until"`
		Took   int    `json:"took"`
	}
	err := errors.New("it is no object")
	if len(text) > 0 && text[0] == '{' {
		err = tool.Parse(text, &given)
	}
	if err != nil {
		return Step{}, fmt.Errorf(`a step is like {"buttons":["NAME"],"frames":30} or {"edit":"CODE"}: %.200s`, problemOf(err, ""))
	}
	step := Step{Frames: 1, Edit: given.Edit, Person: given.Person}
	if !given.Equal(&game.Input{}) {
		step.Input = new(given.Input)
	}
	if given.Until != "" {
		step.Aim = &Aim{Until: given.Until, Took: given.Took}
	}
	switch {
	case step.Edit != "" && (step.Input != nil || step.Aim != nil || given.Frames != nil):
		return step, errors.New("a step has an edit or else frames; make it two steps")
	case len(step.Edit) > MaxEdit:
		return step, fmt.Errorf("an edit has at most %d bytes, not %d", MaxEdit, len(step.Edit))
	case step.Edit != "":
		step.Frames = 0
	case given.Frames != nil:
		if step.Frames = *given.Frames; step.Frames < 1 || step.Frames > MaxStepFrames {
			return step, fmt.Errorf("a step has 1 to %d frames, not %d", MaxStepFrames, step.Frames)
		}
	}
	return step, nil
}
