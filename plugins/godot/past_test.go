package godot

import "testing"

func TestWhy(t *testing.T) {
	p := inScene(t, "past")
	p.call("step", `{"frames":20}`)
	for path, want := range map[string]string{
		"total":               `"frame":20,"line":22,"new":40,"old":38`,
		"bag.coins":           `"frame":5,"line":25,"new":5,"old":0`,
		`bag["coins"]`:        `"line":25`,
		"mood":                `"line":28`,
		"Tally.count":         `"line":34,"new":6,"old":4,"source":"Tally.count += coin","stack":["\u003canonymous lambda\u003e (past.gd:34)","_process (past.gd:33)"]`,
		"health":              `"stack":["@health_setter (past.gd:11)","_ready (past.gd:18)"]`,
		"$Embedded.word":      `"file":"past.tscn","frame":20,"line":21`,
		"$Tweened.position.x": "the engine: a tween",
		"$Animated.rotation":  `the engine: the animation \"spin\" of $Player`,
		"$Ball.position":      "the engine: physics",
	} {
		expectIn(t, p.call("why", `{"value":%q,"limit":1}`, path), want)
	}
	expectIn(t, p.attempt("why", `{"value":"totl"}`), "totl", "total, bag")
	expectIn(t, p.attempt("why", `{"value":"total + 1"}`), "is no path")
}

func TestWhyAPixel(t *testing.T) {
	p := inScene(t, "seen")
	expectIn(t, p.call("why", `{"pixel":[5,5]}`), `"call":"ColorRect $Glow"`, "the clear color")
	expectIn(t, p.attempt("why", `{"pixel":[500,5]}`), "160 by 120")
}

func TestCollisionsAreShown(t *testing.T) {
	p := inScene(t, "hands")
	picture := func(arguments string) string {
		return string(p.plugin.Tool("screen").Run(t.Context(), p.newCall("screen"), []byte(arguments)).Images[0])
	}
	plain := picture(`{"crop":[125,95,10,10]}`)
	if picture(`{"crop":[125,95,10,10],"show":"collisions"}`) == plain || picture(`{"crop":[125,95,10,10]}`) != plain {
		t.Error("the shape is not in the view alone")
	}
}

func TestDebug(t *testing.T) {
	p := inScene(t, "past")
	expectIn(t, p.attempt("debug", `{"action":"break","at":"_process"}`), "several scripts", "past.gd:22")
	p.call("debug", `{"action":"break","at":"doubled","when":"number == 5"}`)
	expectIn(t, p.call("step", `{"frames":20}`), `"frame":5`, `"line":42`, `"number":5`, `"_process (past.gd:22)"`)
	p.expect("number + total", "13")
	expectIn(t, p.call("debug", `{"action":"next"}`), `"line":43`, `"twice":10`)
	expectIn(t, p.call("debug", `{"action":"out"}`), `"line":25`)
	expectIn(t, p.call("why", `{"value":"bag.coins","limit":1}`), `"frame":0`)
	p.call("debug", `{"action":"break","on_write":"mood"}`)
	expectIn(t, p.call("step", `{"frames":20}`), `"frame":6`, `"line":28`, "mood went from 0 to 1")
	p.call("debug", `{"action":"clear"}`)
	expectIn(t, p.call("step", `{"frames":4}`), `"frame":10`, `"state":"ready"`)
	p.expect("Tally.count", "6")
}

func TestProfile(t *testing.T) {
	p := inScene(t, "past")
	p.call("step", `{"frames":4}`)
	profile := p.call("profile", `{}`)
	expectIn(t, profile["functions"], `"calls":4,"file":"past.gd","line":41,"name":"doubled"`)
	expectIn(t, profile["never_run"], "28")
	if profile["cpu"].(float64) <= 0 {
		t.Errorf("it cost nothing: %v", profile)
	}
}

func TestReload(t *testing.T) {
	p := inCopy(t, "demo")
	p.boot(`{"path":".","seed":1}`)
	p.call("play", `{"steps":[{"keys":["enter"]},{"frames":9},{"buttons":["move_left"],"frames":90}]}`)
	expectIn(t, p.call("reload", `{}`), `"diverged_at":null`)
	p.edit("player.gd", "direction * speed", "direction * 2 * speed")
	expectIn(t, p.call("reload", `{}`), `"diverged_at":11`, "$Player.position.x")
	p.edit("comet.tscn", "Color(1, 0.85, 0.4, 1)", "Color(0, 1, 0, 1)")
	if result := p.call("reload", `{}`); result["picture_diverged_at"] == nil {
		t.Errorf("an edit of a scene was not seen: %v", result)
	}
	p.edit("comet.gd", "position.y +=", "position.y + =")
	expectIn(t, p.call("reload", `{}`), `"reloaded":false`, `"file":"comet.gd","line":9`)
}

func TestSearchFindsAWayToScore(t *testing.T) {
	p := newPlayer(t)
	p.boot(`{"path":"demo","seed":1}`)
	p.call("play", `{"steps":[{"mouse":{"on":"Start","buttons":1}},{}]}`)
	expectIn(t, p.call("explore", `{"goal":"$Player.position.x < 60","seconds":60}`), `"found":true`, "move_left")
}
