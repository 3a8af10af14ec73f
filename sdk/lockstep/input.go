package lockstep

import (
	"slices"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// step is frames with one input, as tools take it.
type step struct {
	Buttons []string `json:"buttons,omitempty" doc:"Held for all of the frames. Default: none."`
	Frames  int      `json:"frames" default:"1" min:"1" max:"36000"`
	Player2 []string `json:"player2,omitempty" doc:"The second player's buttons."`
	Mouse   *Pointer `json:"mouse,omitempty" doc:"When omitted, the pointer stays where it is, with no button down."`
	Keys    []string `json:"keys,omitempty" max:"32" help:"key names, or text to type"`
}

// stepRefinements fit the arguments of a step, whose path is prefix, to the engine.
func (e *Engine) stepRefinements(prefix string) []tool.Refinement {
	return slices.Concat(
		[]tool.Refinement{tool.Enum(prefix+"buttons", e.Buttons...), tool.Enum(prefix+"player2", e.Buttons...)},
		e.omitUnless(SecondPlayer, prefix, "player2"), e.omitUnless(Mouse, prefix, "mouse"), e.omitUnless(Keyboard, prefix, "keys"),
	)
}

// inputOf takes a step whose button names have been checked.
func (e *Engine) inputOf(s step) Input {
	input := Input{Pointer: s.Mouse, Keys: s.Keys}
	for player, names := range [...][]string{s.Buttons, s.Player2} {
		for _, name := range names {
			input.Buttons[player] |= 1 << slices.Index(e.Buttons, name)
		}
	}
	return input
}

// showInput tells the viewer what is held.
func (s *session) showInput(held step) {
	if s.held = held; !s.events.Watched() {
		return
	}
	names := slices.Concat(held.Buttons, held.Keys)
	for _, name := range held.Player2 {
		names = append(names, "p2 "+name)
	}
	var pointer *sdk.Pointer
	if m := held.Mouse; m != nil {
		pointer = &sdk.Pointer{X: float64(m.X), Y: float64(m.Y), Buttons: uint32(m.Buttons)}
	}
	s.events.ShowInput(names, pointer)
}
