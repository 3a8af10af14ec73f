package bridge

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/playhead-dev/playhead/sdk/game"
)

// flight is what a pilot has given during one leg. Its values are read here, so that no script has to
// know what makes an input.
type flight struct {
	inputs  []game.Input
	refusal error
}

// inputsOf returns the inputs of the first frames. One holds until the pilot gives another.
func (f *flight) inputsOf(frames int) []game.Input {
	for len(f.inputs) > 0 && len(f.inputs) < frames {
		f.inputs = append(f.inputs, f.inputs[len(f.inputs)-1])
	}
	return f.inputs[:min(frames, len(f.inputs))]
}

// take records a pilot's value for a frame of the leg, and returns it as a script takes it.
func (r *Runner) take(frame int, v game.Value) (game.Input, error) {
	input, err := game.Controls{Buttons: r.abilities.Buttons, Devices: r.abilities.Features & game.Devices}.InputOf(v)
	sent := input
	if err == nil {
		sent, err = r.withKeyCodes(input)
	}
	if err != nil {
		r.flight.refusal = &game.Refusal{Err: err}
		return sent, r.flight.refusal
	}
	r.flight.inputs = append(r.flight.inputsOf(frame-1), input)
	return sent, nil
}

// askPilot is for a script that runs no pilot itself.
func (r *Runner) askPilot(ctx context.Context, pilot string) (game.Input, error) {
	values, err := r.evaluate(ctx, game.Question{Expressions: []string{pilot}, Depth: game.PilotDepth})
	if err != nil {
		return game.Input{}, err
	}
	return r.take(1, values[0])
}

// steer replies to a script that tells a pilot's value.
func (r *Runner) steer(line json.RawMessage) (reply any, err error) {
	var told struct {
		value
		Frame int `json:"frame"`
	}
	if err := decode(line, &told); err != nil {
		return nil, err
	}
	const mostFrames = 1 << 20
	if r.flight == nil || told.Frame <= len(r.flight.inputs) || told.Frame > mostFrames || len(r.flight.inputs) == 0 && told.Frame != 1 {
		return nil, errors.New(`it told a pilot's value out of turn; "frame" counts from 1 in each run, and the first must be told`)
	}
	if input, refusal := r.take(told.Frame, valuesOf([]value{told.value})[0]); refusal == nil {
		return map[string]any{"input": input}, nil
	}
	return map[string]any{"stop": true}, nil
}
