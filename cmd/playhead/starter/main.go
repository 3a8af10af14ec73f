// Command playhead-plugin-starter is a Playhead plugin: a maze of coins, played a frame at a time.
package main

import (
	_ "embed"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
)

//go:embed demo.txt
var demo []byte

var engine = lockstep.Engine{
	Name:         "starter",
	Instructions: "Walk to every coin. Expressions know x, y and coins. " + ramexpr.Help,
	Claims:       []string{"*.starter"},
	Language:     ramexpr.Language,
	Noun:         "level",
	Buttons:      []string{"left", "right", "up", "down"},
	Features:     lockstep.RAM | lockstep.Expressions,
	MemorySize:   len(state{}),
	Samples:      map[string]lockstep.Sample{"demo": {FileName: "demo.txt", Data: demo}},
	Boot:         boot,
}

func main() {
	backend := lockstep.New(engine).Plugin()
	backend.Version = "0.1.0"
	sdk.Serve(backend)
}
