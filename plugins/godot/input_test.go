package godot

import "testing"

func TestActionsAndKeys(t *testing.T) {
	p := inScene(t, "hands")
	p.call("play", `{"steps":[{"buttons":["fire"],"frames":3},{"buttons":["lean"]},{"buttons":["unbound"]},{"buttons":["left"]},
		{"keys":["ctrl","a"]},{"keys":["Numpad4","f2","[","'"]},{},{"axes":[0.6,0]}]}`)
	p.expect("presses", `["fire","lean","unbound","Left","ui_left","Ctrl","Ctrl+A","Kp 4","F2","BracketLeft","Apostrophe","lean"]`)
	p.expect("snappedf(Input.get_action_strength('lean'), 0.1)", "0.5")
}

func TestTheMouse(t *testing.T) {
	p := inScene(t, "hands")
	p.call("play", `{"steps":[{"mouse":{"on":"go on","buttons":1}},{},{"mouse":{"on":"%%Name","buttons":1}},{},{"text":"Zoë 7"}]}`)
	p.expect("[presses[0], %Name.text]", `["button","Zoë 7"]`)
	expectIn(t, p.attempt("step", `{"mouse":{"on":"Stop"}}`), `"Stop"`, `the labels are "Go on"`)

	p.call("play", `{"steps":[{"mouse":{"on":"Spot"}},{"frames":5}]}`)
	p.expect("[is_hovered, pointer()]", `[true,{"x":130,"y":100}]`)
	p.call("play", `{"steps":[{"mouse":{"x":100,"y":110}},{"frames":2}]}`)
	p.expect("[is_hovered, pointer()]", `[false,{"x":100,"y":110}]`)

	p.call("eval", `{"code":"Input.mouse_mode = Input.MOUSE_MODE_CAPTURED"}`)
	p.call("step", `{"mouse":{"dx":3,"dy":-1},"frames":10}`)
	p.expect("[turned, pointer()]", `[{"x":30,"y":-10},{"x":100,"y":110}]`)
}

func TestTouches(t *testing.T) {
	p := inScene(t, "hands")
	p.call("play", `{"steps":[{"touches":[{"x":100,"y":10}]},{"touches":[{"x":110,"y":20},{"x":150,"y":5}]}]}`)
	p.expect("fingers", `{"0":{"x":110,"y":20},"1":{"x":150,"y":5}}`)
}

func TestExpressions(t *testing.T) {
	p := inScene(t, "past")
	p.call("step", `{"frames":100,"until":"Tally.count"}`)
	for expression, want := range map[string]string{
		"total % 4":                  "2",
		"mood == Mood.WILD":          "true",
		`$"Ball/Shape".shape.radius`: "10",
		"$Nothing == null":           "true",
		"{name = name, n = NAN}":     `{"n":"nan","name":"Lab"}`,
		"get_children().filter(func(total): return total is PhysicsBody2D)": `["[RigidBody2D $Ball]"]`,
		"Engine.get_process_frames()":                                       "7",
		`"\u000b\u001b[1mx"`:                                                `"x"`,
	} {
		p.expect(expression, want)
	}
	expectIn(t, p.call("read", `{}`), `"self":{"bag":"[Dictionary of 1]"`, `"$/root/Tally":{`, `"$Ball":{"class":"RigidBody2D"`)
	expectIn(t, p.attempt("read", `{"globals":["$Bal.position"]}`), "there is no node Bal; Lab has Tweened")
	expectIn(t, p.attempt("read", `{"globals":["totl"]}`), "totl", "total, bag")
	expectIn(t, p.attempt("read", `{"globals":["bag.merge({a = 1})"]}`), "changes the game")
	p.expect("bag", `{"coins":5}`)
	expectIn(t, p.attempt("read", `{"globals":["$Player.pause()"]}`), "pause changes the game")
}

func TestEdits(t *testing.T) {
	p := inScene(t, "hands")
	before := p.call("screen", `{}`)["screen"]
	tried := p.call("eval", `{"code":"for word in ['a', 'b']:\n  $Go.text += word\nreturn $Go.text","keep":false}`)
	if expectIn(t, tried, `"values":["Go onab"]`); tried["screen"] == before {
		t.Error("the picture does not show the edit")
	}
	expectIn(t, p.attempt("eval", `{"code":"presses.append(1)\npresses[5] = 2"}`), "5")
	p.expect("[$Go.text, presses]", `["Go on",[]]`)
	p.call("eval", `{"code":"_on_pressed()"}`)
	p.call("step", `{"frames":3}`)
	p.call("seek", `{"frame":1}`)
	p.expect("presses", `["button"]`)
}
