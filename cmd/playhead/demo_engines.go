package main

import (
	"cmp"
	"context"

	"github.com/playhead-dev/playhead/plugins/godot"
	"github.com/playhead-dev/playhead/plugins/love"
	"github.com/playhead-dev/playhead/plugins/web/chrome"
)

// lacks says, for a backend that needs an engine installed, how to get it. The error is nil if it is there.
var lacks = map[string]func(context.Context) error{
	"web":  func(context.Context) error { _, err := chrome.Find(); return err },
	"love": func(context.Context) error { _, err := love.Manifest().FindProgram(); return err },
	"godot": func(ctx context.Context) error {
		_, err := godot.Find(ctx)
		return cmp.Or(err, godot.CheckDisplay())
	},
}

// boot waits for a game that is slow to load, as a first import may be.
func (g *guide) boot(backend string) {
	for got := g.call("game_boot", arguments{"path": "demo", "backend": backend, "seed": 1}); got["state"] == "loading"; {
		got = g.call("game_screen", arguments{})
	}
}

func tourWeb(g *guide) {
	g.say("Boot the bundled browser game, in your own browser. Thorns should cost one life.")
	g.boot("web")
	g.call("game_step", arguments{"buttons": []string{"right"}, "frames": 60, "watch": []string{"player.lives"}})

	g.say("They took all three. Ask the past which line did it, and when.")
	g.call("game_why", arguments{"value": "player.lives", "limit": 3})
}

func tourLove(g *guide) {
	g.say("Boot the bundled LÖVE game, and let an expression steer it to a firefly.")
	g.boot("love")
	const pilot = `{fireflies[1].x < player.x and "left" or "right", fireflies[1].y < player.y and "up" or "down"}`
	g.call("game_step", arguments{"pilot": pilot, "frames": 600, "until": "score > 0", "watch": []string{"score"}})
	g.call("game_why", arguments{"value": "score", "limit": 1})
}

func tourGodot(g *guide) {
	g.say("Boot the bundled Godot project, click its button by name, and stand still until a comet is missed.")
	g.boot("godot")
	g.call("game_step", arguments{"mouse": arguments{"on": "Start", "buttons": 1}, "screenshot": false})
	g.call("game_step", arguments{"frames": 1200, "until": "lives < 3", "watch": []string{"lives"}})
	g.call("game_why", arguments{"value": "lives", "limit": 1})
}
