package inapp

import "slices"

// Input is what the game may see in one frame: the agent's input, and the
// person's unless it is blocked. A key is named in lower case: a letter, a
// digit, space, up, down, left, right, escape, enter, tab, backspace, period,
// minus, or any other name that the game passes to [App.KeyDown].
type Input struct {
	// Keys are the keys that are down. A tap shorter than a frame lasts one.
	Keys []string
	// Text is what was typed.
	Text    []rune
	Pointer Pointer

	pressed []string
}

// Down reports whether the key is down.
func (in *Input) Down(key string) bool { return slices.Contains(in.Keys, key) }

// Pressed reports whether the key went down since the last frame.
func (in *Input) Pressed(key string) bool { return slices.Contains(in.pressed, key) }

// Pointer is the injected pointer while that is active, else the person's mouse.
type Pointer struct {
	// X and Y are in the window's points, from the top left.
	X, Y float64
	// Present is false when there is no position to give.
	Present  bool
	Injected bool
	// Down are the buttons held; Pressed and Released, those that changed since
	// the last frame.
	Down, Pressed, Released Buttons
	// Wheel is the notches turned since the last frame. Negative scrolls down.
	Wheel float64
}

// Buttons is a set of mouse buttons.
type Buttons uint32

// The mouse buttons.
const (
	Left Buttons = 1 << iota
	Right
	Middle
)

// Has reports whether the set has the button.
func (b Buttons) Has(button Buttons) bool { return b&button != 0 }

// Modifiers is a set of modifier keys. Caps Lock and Num Lock are not among them.
type Modifiers uint8

// The modifier keys.
const (
	Ctrl Modifiers = 1 << iota
	Shift
	Alt
	Super
)

func (m Modifiers) names() []string {
	names := []string{}
	for bit, name := range []string{"ctrl", "shift", "alt", "super"} {
		if m&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}
