package sdktest

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// mostTries is how often a call is made again while its work is incomplete.
const mostTries = 30

// errDrift starts the failure of any call that reports drift.
var errDrift = errors.New("playing the past again gave another run")

// about is what booting says of a stepped game.
type about struct {
	Width, Height        int
	Buttons, Inputs, Can []string
}

// introduce reads the result of booting. A game that was still loading is asked again.
func (s *session) introduce(booted string) error {
	if json.Unmarshal([]byte(booted), &s.about) == nil && s.about.Can != nil {
		return nil
	}
	var ready struct{}
	if err := s.use(Call{Tool: "screen"}, &ready); err != nil {
		return err
	}
	return s.use(Call{Tool: "reset"}, &s.about)
}

func (s *session) can(verb string) bool { return slices.Contains(s.about.Can, verb) }

// use calls a verb and reads its result. One that did not get to its work in time is called again.
func (s *session) use(call Call, into any) error {
	r := call.on(s.id)
	r.isVerb = true
	for range mostTries {
		result, err := s.do(r)
		if err != nil {
			return err
		}
		var common struct {
			State      string
			Incomplete bool
			Drift      *struct{ Frame int }
		}
		switch _ = json.Unmarshal([]byte(result.Text), &common); { // it has been found to be an object
		case common.Drift != nil:
			return fmt.Errorf("%w: %v has drift at frame %d", errDrift, r, common.Drift.Frame)
		case !common.Incomplete || common.State != "loading" && (call.Tool == "step" || call.Tool == "explore"):
			return json.Unmarshal([]byte(result.Text), into)
		}
	}
	return fmt.Errorf("%v was still incomplete after %d tries", r, mostTries)
}

// refusal makes a call that must be refused, and returns its words.
func (s *session) refusal(call Call) (string, error) {
	r := call.on(s.id)
	r.isVerb = true
	result, err := s.exchange(r)
	if err == nil && (!result.IsError || strings.HasPrefix(result.Text, "{")) {
		err = fmt.Errorf("%v was not refused: %.200s", r, result.Text)
	}
	return result.GetText(), err
}

// inputKinds makes up each kind of input that a game can take, as the arguments of a step.
var inputKinds = map[string]func(about, *rand.Rand) map[string]any{
	"buttons": func(a about, r *rand.Rand) map[string]any { return map[string]any{"buttons": someOf(a.Buttons, r)} },
	"player2": func(a about, r *rand.Rand) map[string]any { return map[string]any{"player2": someOf(a.Buttons, r)} },
	"keys": func(_ about, r *rand.Rand) map[string]any {
		return map[string]any{"keys": append(someOf([]string{"left", "right", "up", "space"}, r), "KeyD")}
	},
	"text": func(about, *rand.Rand) map[string]any { return map[string]any{"text": "hi"} },
	"mouse": func(a about, r *rand.Rand) map[string]any {
		return map[string]any{"mouse": map[string]any{"x": r.IntN(a.Width), "y": r.IntN(a.Height), "buttons": r.IntN(2), "wheel": r.IntN(3) - 1}}
	},
	"mouse.dx": func(_ about, r *rand.Rand) map[string]any {
		return map[string]any{"mouse": map[string]any{"dx": 1 + r.IntN(5), "dy": r.IntN(5) - 2}}
	},
	"touches": func(a about, r *rand.Rand) map[string]any {
		return map[string]any{"touches": []any{map[string]any{"x": r.IntN(a.Width), "y": r.IntN(a.Height)}}}
	},
	"axes": func(_ about, r *rand.Rand) map[string]any {
		return map[string]any{"axes": []float64{float64(r.IntN(5)-2) / 2, float64(r.IntN(5)-2) / 2}}
	},
}

func someOf(names []string, random *rand.Rand) []string {
	return slices.DeleteFunc(append([]string{}, names...), func(string) bool { return random.IntN(3) > 0 })
}

// route returns steps of random buttons, each with one more kind of input that the game has in turn. They
// have enough frames to pass a few of lockstep's snapshots.
func (s *session) route(seed uint64) (steps []Call) {
	random := rand.New(rand.NewPCG(seed, 0))
	kinds := slices.DeleteFunc(slices.Clone(s.about.Inputs), func(kind string) bool { return inputKinds[kind] == nil })
	buttons := s.about.Buttons
	if len(buttons) == 0 && slices.Contains(kinds, "keys") {
		buttons = []string{"left", "right", "up", "down", "space", "enter"}
	}
	for i := range 20 {
		arguments := inputKinds[kinds[i%len(kinds)]](s.about, random)
		arguments["buttons"], arguments["frames"] = someOf(buttons, random), 1+random.IntN(40)
		steps = append(steps, Call{"step", arguments})
	}
	return steps
}
