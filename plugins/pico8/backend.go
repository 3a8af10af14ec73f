package pico8

import (
	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/demo"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const instructions = `PICO-8: pico8_boot a cart ("demo" is bundled), then pico8_step or pico8_play to hold buttons for some frames. ` +
	`The game is paused between calls, and the same seed and inputs always give the same run. ` +
	`Give many frames with "until" to stop on an event, "watch" to get variables back, and screenshot:false when you need no picture. ` +
	`Expressions are Lua and see globals and file-level locals; objects.1.x works too. ` +
	`To debug, ask the past: pico8_why names the line that wrote a value or drew a pixel, pico8_trace and pico8_seek go back. ` +
	`After editing the cart, pico8_reload replays your inputs and reports what changed. ` +
	`Rather than play a level by hand, give pico8_explore a goal and the player's position as cells; with no goal it hunts for crashes. ` +
	`pico8_save keeps play as a test.`

// options are the boot arguments that are PICO-8's own.
type options struct {
	Engine     string `json:"engine" enum:"builtin,official" doc:"Default: builtin; official, the user's own PICO-8, when PICO8_BIN is set and the cart fits."`
	BtnpRepeat bool   `json:"btnp_repeat" default:"true" help:"false: btnp fires only on a press's first frame"`
}

// Backend returns the pico8 backend.
func Backend() *sdk.Backend {
	engine := Engine()
	engine.Boot, engine.Advice = bootChosen, useBuiltin
	sessions := lockstep.New(engine)
	return sessions.Plugin(mapTool(sessions))
}

// Engine declares PICO-8 to package lockstep. It boots every cart on the builtin engine.
func Engine() lockstep.Engine {
	return lockstep.Engine{
		Name: "pico8", Instructions: instructions, Noun: "cart",
		Buttons: console.ButtonNames, Options: options{},
		Features: lockstep.Expressions | lockstep.Edits | lockstep.RAM |
			lockstep.Writes | lockstep.Profiles | lockstep.Breakpoints |
			lockstep.SecondPlayer | lockstep.Mouse | lockstep.Keyboard,
		MemorySize:  console.MemorySize,
		Samples:     map[string]lockstep.Sample{"demo": {FileName: "demo.p8", Data: demo.Cart}},
		Refinements: map[string][]tool.Refinement{"boot_check": {tool.Omit("btnp_repeat")}},
		Boot:        bootBuiltin,
		Disk:        func(path string) func(string) ([]byte, error) { return cart.Disk(path).ReadFile },
	}
}
