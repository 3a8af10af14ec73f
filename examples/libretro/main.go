// Command libretro is a Playhead plugin that plays any game that a libretro core can.
//
// It uses only the public SDK, and no cgo. A core keeps its state in globals, so each game loads a
// copy of its own.
package main

import (
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
)

const instructions = "libretro: libretro_boot a console's ROM, then libretro_step or libretro_play to hold buttons for some frames. " +
	"The game is paused between calls. Find its variables with libretro_peek; address 0 is the start of its main RAM, and boot's memory_map gives any other addresses. " + ramexpr.Help

// options are the boot arguments that are this engine's own.
type options struct {
	Core      string `json:"core" help:"such as nestopia; default: the first that takes the ROM's extension"`
	Snapshots bool   `json:"snapshots" default:"true" help:"false: go back by replaying, if saved states prove not to be exact"`
}

// mostRAM is more than any console has. Peek knows where a game's own ends.
const mostRAM = 1 << 30

var engine = lockstep.Engine{
	Name: "libretro", Instructions: instructions, Noun: "rom",
	// The viewer gives its first keys to the first buttons, so those that every pad has come first.
	Buttons:    []string{"left", "right", "up", "down", "b", "a", "select", "start", "y", "x", "l", "r", "l2", "r2", "l3", "r3"},
	Options:    options{},
	Features:   lockstep.RAM | lockstep.Expressions | lockstep.SecondPlayer,
	MemorySize: mostRAM,
	Boot:       boot,
}

// joypadIDs has the RETRO_DEVICE_ID_JOYPAD_* of each of the engine's buttons.
var joypadIDs = [...]uint32{6, 7, 4, 5, 0, 8, 2, 3, 1, 9, 10, 11, 12, 13, 14, 15}

func main() {
	serveTrial()
	backend := lockstep.New(engine).Plugin()
	backend.Version = "1.0"
	sdk.Serve(backend)
}
