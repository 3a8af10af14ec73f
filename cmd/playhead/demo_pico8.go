package main

import (
	"encoding/json"
	"errors"

	"github.com/playhead-dev/playhead/plugins/pico8/demo"
)

func tourPico8(g *guide) {
	g.say("Boot the bundled PICO-8 cart. It stays paused between calls.")
	g.call("pico8_boot", arguments{"cart_path": "demo", "seed": 1, "engine": "builtin"})

	g.say("Hold right until something goes wrong, then ask the game about it.")
	g.call("pico8_step", arguments{"buttons": []string{"right"}, "frames": 600, "until": "deaths > 0", "watch": []string{"coins"}})
	g.call("pico8_read", arguments{"globals": []string{"player.x", "player.y", "deaths"}})
	g.call("pico8_map", arguments{"x": 0, "y": 12, "w": 16, "h": 3})

	g.say("Ask the past which line did it, and how the player got there.")
	g.call("pico8_why", arguments{"value": "deaths", "limit": 1})
	g.call("pico8_trace", arguments{"watch": []string{"player.grounded", "coins"}})

	g.say("Rewind, and play each room in one call. The first try stays, as a branch.")
	g.call("pico8_seek", arguments{"frame": 0})
	var rooms []json.RawMessage
	g.err = errors.Join(g.err, json.Unmarshal(demo.Route, &rooms))
	for _, steps := range rooms {
		g.call("pico8_play", arguments{"steps": steps, "watch": []string{"room", "coins", "won"}, "strip": 4})
	}
}
