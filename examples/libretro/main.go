package main

import (
	"strings"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
)

const instructions = "libretro plays a console's ROM. Find its variables with peek; address 0 is the start of its main RAM, and boot's memory_map gives any other addresses. " +
	"Options: core, and snapshots. " + ramexpr.Help

// claims are the ROMs whose endings no other kind of file has. Any other is booted by naming the backend.
var claims = strings.Fields("*.nes *.fds *.unf *.sfc *.smc *.gb *.gbc *.gba *.nds *.vb *.vboy *.ws *.wsc *.pce *.sgx *.gen *.smd *.sms *.gg *.sg *.ngp *.ngc *.lnx *.a26")

// options are the boot arguments that are this engine's own.
type options struct {
	Core      string `json:"core" help:"such as nestopia; default: the first that takes the ROM's extension"`
	Snapshots bool   `json:"snapshots" default:"true" help:"false: go back by replaying, if saved states prove not to be exact"`
}

// mostRAM is more than any console has. Peek knows where a game's own ends.
const mostRAM = 1 << 30

var engine = lockstep.Engine{
	Name: "libretro", Instructions: instructions, Language: ramexpr.Language, Claims: claims, Noun: "rom",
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
