package main

import (
	"encoding/json"
	"errors"
)

func tourOkinawa(g *guide) {
	g.say("Start the bundled live app. It runs by its own clock, at 60 frames a second.")
	g.call("okinawa_connect", arguments{"url": "demo"})
	g.call("okinawa_view_frame", arguments{})
	var state struct {
		View arguments
		UI   map[string]struct{ X, Y, W, H float64 }
	}
	text, _ := json.Marshal(g.call("okinawa_get_state", arguments{})) // it came from JSON
	g.err = errors.Join(g.err, json.Unmarshal(text, &state))
	mouse := func(widget string, args arguments) {
		at := state.UI[widget]
		args["x"], args["y"] = at.X+at.W/2, at.Y+at.H/2
		g.call("okinawa_mouse", args)
	}

	g.say("Walk, look from above, and go back to the first view.")
	g.call("okinawa_press_key", arguments{"key": "w", "duration_ms": 500})
	g.call("okinawa_view", arguments{"camera": "overhead"})
	g.call("okinawa_view_frame", arguments{})
	g.call("okinawa_view", state.View)

	g.say("Click, scroll and drag, and use the console.")
	mouse("button", arguments{"action": "click"})
	mouse("list", arguments{"action": "wheel", "notches": -3})
	mouse("card", arguments{"action": "drag", "dx": 200, "dy": 40})
	g.call("okinawa_console", arguments{"line": "time 16"})

	g.say("What do shadows cost? Block the person's input, and compare draw_ms from one view.")
	g.call("okinawa_input", arguments{"enabled": false, "seconds": 30})
	for _, shadows := range []bool{false, true} {
		g.call("okinawa_config", arguments{"key": "shadows.enabled", "value": shadows})
		g.call("okinawa_get_performance", arguments{"reset": true})
		g.call("okinawa_press_key", arguments{"key": "space", "duration_ms": 500})
		g.call("okinawa_get_performance", arguments{})
	}
	g.call("okinawa_input", arguments{"enabled": true})
}
