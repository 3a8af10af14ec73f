package pico8

import (
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/demo"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const instructions = `PICO-8: expressions are Lua, and see globals and file-level locals; objects.1.x works too. ` +
	`Options: engine (builtin or official), and btnp_repeat.`

// options are the boot arguments that are PICO-8's own.
type options struct {
	Engine     string `json:"engine" enum:"builtin,official" doc:"Default: builtin; official, the user's own PICO-8, when PICO8_BIN is set and the cart fits."`
	BtnpRepeat bool   `json:"btnp_repeat" default:"true" help:"false: btnp fires only on a press's first frame"`
}

// Backend returns the pico8 backend.
func Backend() *sdk.Backend {
	engine := Engine()
	engine.Start, engine.Advice = startChosen, useBuiltin
	sessions := lockstep.New(engine)
	return sessions.Plugin(mapTool(sessions))
}

// Engine declares PICO-8 to package lockstep. It boots every cart on the builtin engine.
func Engine() lockstep.Engine {
	return lockstep.Engine{
		Name: "pico8", Instructions: instructions, Language: "Lua", Noun: "cart",
		Claims: []string{"*.p8", "*.p8.png", "*.p8.rom", "*.lua"},
		// From the pause menu a search would only restart the cart.
		Buttons: console.ButtonNames, PlayButtons: slices.DeleteFunc(slices.Clone(console.ButtonNames), func(name string) bool { return name == "pause" }),
		Options: options{},
		Features: lockstep.Expressions | lockstep.Edits | lockstep.RAM | game.Views | lockstep.Audio |
			lockstep.Writes | lockstep.Profiles | lockstep.Breakpoints |
			lockstep.SecondPlayer | lockstep.Mouse | lockstep.Keyboard | lockstep.Typing,
		MemorySize:  console.MemorySize,
		Samples:     map[string]lockstep.Sample{"demo": {FileName: "demo.p8", Data: demo.Cart}},
		Refinements: map[string][]tool.Refinement{"boot_check": {tool.Omit("btnp_repeat")}, "save": {tool.Help("path", "NAME.replay.json, .gif, .png, .wav, or .p8 for the cart as text")}},
		Boot:        bootBuiltin,
		Disk:        func(path string) func(string) ([]byte, error) { return cart.Disk(path).ReadFile },
		SourceOf:    cart.SourceOf,
		Exports:     map[string]func(game.Launch, *game.Files) ([]byte, error){".p8": exportText},
	}
}

func exportText(launch game.Launch, files *game.Files) ([]byte, error) {
	read, err := cart.Read(files, launch.Path)
	if err != nil {
		return nil, err
	}
	return read.P8(console.NewScreen().Palette)
}
