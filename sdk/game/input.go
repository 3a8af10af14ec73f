package game

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Input is all that a game is given for one frame. What it leaves out is not held.
type Input struct {
	Buttons []string    `json:"buttons,omitempty" max:"64" doc:"Held for all of the frames: the game's own, or a key's name. Default: none."`
	Player2 []string    `json:"player2,omitempty" max:"64" doc:"The second player's buttons."`
	Mouse   *MouseInput `json:"mouse,omitempty" doc:"When omitted, the pointer stays where it is, with no button down."`
	Keys    []string    `json:"keys,omitempty" max:"32" help:"held: left, a, space, KeyA"`
	Text    string      `json:"text,omitempty" help:"typed" doc:"It is typed once, in the first frame."`
	Touches []Finger    `json:"touches,omitempty" max:"10" doc:"The fingers that are down. One that keeps its place in the list is the same finger."`
	Axes    []float64   `json:"axes,omitempty" max:"8" help:"sticks, -1 to 1" doc:"The left stick's x and y, then the right's."`
}

// MouseInput is where the pointer is, in the game's pixels, and what is done there. With no place, it
// stays where it is.
type MouseInput struct {
	X       *int   `json:"x,omitempty" min:"-32768" max:"32767"`
	Y       *int   `json:"y,omitempty" min:"-32768" max:"32767"`
	Buttons int    `json:"buttons" min:"0" max:"7" help:"1 left, 2 right, 4 middle"`
	Wheel   int    `json:"wheel,omitempty" min:"-100" max:"100" doc:"Notches in each frame. Up is positive."`
	DX      int    `json:"dx,omitempty" doc:"How far a captured pointer moves in each frame."`
	DY      int    `json:"dy,omitempty"`
	On      string `json:"on,omitempty" help:"a selector, node path or label" doc:"In place of x and y."`
}

// Finger is a touch, in the game's pixels.
type Finger struct {
	X int `json:"x" required:"true"`
	Y int `json:"y" required:"true"`
}

// maxText is the most bytes that one frame types.
const maxText = 4 << 10

// Equal reports whether two inputs are the same.
func (in *Input) Equal(other *Input) bool {
	return slices.Equal(in.Buttons, other.Buttons) && slices.Equal(in.Player2, other.Player2) && slices.Equal(in.Keys, other.Keys) &&
		in.Text == other.Text && slices.Equal(in.Touches, other.Touches) && slices.Equal(in.Axes, other.Axes) &&
		(in.Mouse == other.Mouse || reflect.DeepEqual(in.Mouse, other.Mouse))
}

// Names returns the buttons and keys that are held, as a person is shown them.
func (in *Input) Names() []string {
	names := slices.Concat(in.Buttons, in.Keys)
	for _, name := range in.Player2 {
		names = append(names, "p2 "+name)
	}
	return names
}

// ParseInput reads the value of a pilot: a list of buttons, one button, a whole input, or nothing, which
// is null or false.
func ParseInput(value json.RawMessage) (input Input, err error) {
	switch text := bytes.TrimSpace(value); {
	case len(text) == 0, string(text) == "null", string(text) == "false", string(text) == `""`:
	case text[0] == '{':
		err = tool.Parse(text, &input)
	default:
		err = tool.Parse(slices.Concat([]byte(`{"buttons":`), text, []byte("}")), &input)
	}
	if err != nil {
		return input, fmt.Errorf(`it gave %.80s, which is neither buttons, as ["left"], nor an input, as {"keys":["a"]}: %s`,
			value, strings.TrimPrefix(err.Error(), "bad arguments: "))
	}
	return input, nil
}

// Controls are what one game is played with.
type Controls struct {
	Buttons []string
	Devices Features
}

// PilotDepth is that at which a pilot is evaluated. It covers an input, its touches, and one of them.
const PilotDepth = 3

// InputOf returns the settled input that a pilot's value stands for.
func (c Controls) InputOf(pilot Value) (Input, error) {
	if pilot.Err != nil {
		return Input{}, pilot.Err
	}
	input, err := ParseInput(pilot.JSON)
	if err != nil {
		return input, err
	}
	return c.Settle(input)
}

// Arguments returns those of a step that the game takes.
func (c Controls) Arguments() []string {
	names := []string{"buttons"}
	for _, device := range [...]struct {
		feature Features
		name    string
	}{
		{SecondPlayer, "player2"}, {Keyboard, "keys"}, {Typing, "text"}, {Mouse, "mouse"},
		{MouseTargets, "mouse.on"}, {MouseCapture, "mouse.dx"}, {Touch, "touches"}, {Sticks, "axes"},
	} {
		if c.Devices.Has(device.feature) {
			names = append(names, device.name)
		}
	}
	return names
}

// Settle checks an input, and returns it in the one form that a runner gets and a timeline keeps: its
// buttons in the game's order, and those that are keys among its keys.
func (c Controls) Settle(input Input) (_ Input, err error) {
	if err := c.checkDevices(&input); err != nil {
		return input, err
	}
	var keys []string
	for _, name := range input.Buttons {
		if _, isKey := KeyCode(name); isKey && c.Devices.Has(Keyboard) && !slices.Contains(c.Buttons, name) {
			keys = append(keys, name)
		}
	}
	if input.Buttons, err = c.inOrder(input.Buttons, keys); err == nil {
		input.Player2, err = c.inOrder(input.Player2, nil)
	}
	for _, key := range keys {
		if !slices.Contains(input.Keys, key) {
			input.Keys = append(slices.Clip(input.Keys), key)
		}
	}
	return input, err
}

func (c Controls) inOrder(names, keys []string) (held []string, err error) {
	for _, name := range names {
		if !slices.Contains(c.Buttons, name) && !slices.Contains(keys, name) {
			return nil, c.noSuchButton(name)
		}
	}
	for _, name := range c.Buttons {
		if slices.Contains(names, name) {
			held = append(held, name)
		}
	}
	return held, nil
}

func (c Controls) noSuchButton(name string) error {
	choices := "the buttons are " + strings.Join(c.Buttons, ", ")
	if len(c.Buttons) == 0 {
		choices = "this game has none"
	}
	if c.Devices.Has(Keyboard) {
		choices += "; a key's name works too"
	}
	return fmt.Errorf("there is no button %.40q; %s", name, choices)
}

func (c Controls) checkDevices(in *Input) error {
	mouse := in.Mouse
	if mouse == nil {
		mouse = &MouseInput{}
	}
	for _, used := range [...]struct {
		isUsed  bool
		feature Features
		name    string
	}{
		{len(in.Player2) > 0, SecondPlayer, "player2"}, {in.Mouse != nil, Mouse, "mouse"},
		{len(in.Keys) > 0, Keyboard, "keys"}, {in.Text != "", Typing, "text"},
		{mouse.On != "", MouseTargets, "mouse.on; give x and y"}, {mouse.DX != 0 || mouse.DY != 0, MouseCapture, "mouse.dx or dy; give x and y"},
		{len(in.Touches) > 0, Touch, "touches"}, {len(in.Axes) > 0, Sticks, "axes"},
	} {
		if used.isUsed && !c.Devices.Has(used.feature) {
			return errors.New("this game takes no " + used.name)
		}
	}
	switch {
	case (mouse.X == nil) != (mouse.Y == nil) || mouse.X != nil && mouse.On != "":
		return errors.New("mouse takes both x and y, or else on")
	case len(in.Text) > maxText:
		return fmt.Errorf("text has %d bytes, and the most in a step is %d", len(in.Text), maxText)
	case slices.ContainsFunc(in.Axes, func(axis float64) bool { return axis < -1 || axis > 1 }):
		return fmt.Errorf("axes are from -1 to 1, not %v", in.Axes)
	}
	return nil
}
