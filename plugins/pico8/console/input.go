package console

import (
	"cmp"
	"image"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// ButtonNames are a player's buttons, in the order of their bits.
var ButtonNames = []string{"left", "right", "up", "down", "o", "x", "pause"}

// Input is what is held during one frame.
type Input struct {
	// Buttons has a bit for each of [ButtonNames], for two players.
	Buttons [2]uint8
	// Mouse is nil to leave the pointer where it is.
	Mouse *Mouse
	// Keys are key names, or else text to type. See [KeyNames].
	Keys []string
	// Text is typed in this frame.
	Text string
}

// Mouse is the pointer's position in pixels, and its buttons: 1 left, 2 right, 4 middle.
type Mouse struct {
	image.Point
	Buttons uint8
	// Wheel is the notches turned in this frame. Up is positive.
	Wheel int
}

const (
	players          = 8
	buttonsPerPlayer = 8

	pauseButton = 1 << 6

	addrScreenMode  = 0x5f2c
	addrDevkit      = 0x5f2d
	addrButtons     = 0x5f4c
	addrRepeatDelay = 0x5f5c
	addrRepeatRate  = 0x5f5d

	devkitEnabled      = 1
	devkitMouseButtons = 2
)

type inputState struct {
	held [players]uint8
	// fresh are the buttons that any player has pressed in this step.
	fresh uint8
	// ignored are the buttons held since before the cart started, until they are let go.
	ignored  [players]uint8
	down     [players]uint8
	pressed  [players]uint8
	repeatIn [players][buttonsPerPlayer]int16
	mouse    Mouse
	moved    image.Point
	keyboard keyboard
}

func (in *inputState) take(input Input) {
	in.fresh = 0
	for player, held := range input.Buttons {
		in.fresh |= held &^ in.held[player]
		in.ignored[player] |= held & in.held[player] & pauseButton // a cart sees it for one frame
		in.held[player] = held
	}
	in.mouse.Buttons, in.mouse.Wheel, in.moved = 0, 0, image.Point{}
	if input.Mouse != nil {
		in.mouse, in.moved = *input.Mouse, input.Mouse.Sub(in.mouse.Point)
	}
	in.keyboard.take(input.Keys, input.Text)
}

func (in *inputState) ignoreHeld() {
	*in = inputState{held: in.held, ignored: in.held, mouse: in.mouse, keyboard: keyboard{held: in.keyboard.held}}
}

// readButtons shows the cart the buttons that are held, and works out which count as pressed.
func (c *Console) readButtons() {
	in := &c.input
	for player, held := range in.held {
		if flags := c.RAM[addrDevkit]; player == 0 && flags&devkitEnabled != 0 && flags&devkitMouseButtons != 0 {
			held |= in.mouse.Buttons&1<<5 | in.mouse.Buttons&2<<3 | in.mouse.Buttons&4<<4
		}
		in.ignored[player] &= held
		held &^= in.ignored[player]
		in.pressed[player] = held &^ in.down[player]
		in.down[player], c.RAM[addrButtons+player] = held, held
		for button := 0; held>>button != 0; button++ {
			// A wait is fixed when it begins, whatever the cart does to its rate meanwhile.
			switch bit, wait := uint8(1)<<button, &in.repeatIn[player][button]; {
			case in.pressed[player]&bit != 0:
				*wait = c.repeatWait(addrRepeatDelay, 15)
			case held&bit != 0 && *wait > 0:
				if *wait--; *wait == 0 {
					in.pressed[player] |= bit
					*wait = c.repeatWait(addrRepeatRate, 4)
				}
			}
		}
	}
}

// repeatWait returns a number of frames, or 0 for never.
func (c *Console) repeatWait(addr int, standard uint8) int16 {
	const never = 255
	if c.config.SinglePress || c.RAM[addrRepeatDelay] == never {
		return 0
	}
	return int16(cmp.Or(c.RAM[addr], standard)) * int16(max(c.fps/30, 1))
}

func (c *Console) inputFunctions() functions {
	return functions{
		"btn": func(a lua.Args) lua.Value { return c.button(a, c.RAM[addrButtons:addrButtons+players]) },
		"btnp": func(a lua.Args) lua.Value {
			if c.asked.presses |= 1 << uint(a.Int(0)); a.Count() == 0 {
				c.asked.presses = 0xff
			}
			return c.button(a, c.input.pressed[:])
		},
		"_update_buttons": func(lua.Args) lua.Value {
			c.readButtons()
			return lua.None
		},
	}
}

// pointer returns the mouse's place in the cart's own pixels, which a screen mode may stretch.
func (c *Console) pointer(at image.Point) image.Point {
	if mode := c.RAM[addrScreenMode]; mode <= 3 {
		return image.Pt(at.X>>(mode&1), at.Y>>(mode>>1))
	}
	return at
}

func (c *Console) button(a lua.Args, masks []uint8) lua.Value {
	c.loop.did |= readInput
	if a.Count() == 0 {
		return lua.Int(int(masks[0]) | int(masks[1])<<8)
	}
	a.Spend(8)
	index, player := uint(a.Int(0)), uint(a.Int(1))
	return lua.Bool(player < players && masks[player]>>index&1 != 0)
}
