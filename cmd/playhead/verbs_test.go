package main

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
)

func TestBootIntroducesItsGame(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.fail("game_step", nil, "there is no session yet; start one with game_boot")
	a.fail("game_step", arguments{"frame": 1}, "game_step: no such argument: frame")
	a.fail("game_boot", arguments{"path": "demo", "backend": "nes"}, "backend must be one of pico8")
	a.fail("game_boot", arguments{"path": "demo", "options": arguments{"fps": 1}}, "no such argument: fps. It takes: engine, btnp_repeat")
	a.fail("game_boot", arguments{"path": "http://example.com/"}, "not on this machine")
	a.call("game_boot", arguments{"path": "demo", "options": arguments{"btnp_repeat": false}},
		`"backend":"pico8"`, `"width":128,"height":128`, `"buttons":["left",`, `"language":"Lua"`, `"why"`, `"tools":["map"]`, `"help":"PICO-8`)
	a.call("game_call", arguments{"tool": "map", "arguments": arguments{"w": 2, "h": 1}}, `"w":2`)
	a.fail("game_call", arguments{"tool": "mop"}, "It has map: ")
	a.fail("game_step", arguments{"axes": []float64{1}}, "takes no axes")
	a.call("pico8_boot", arguments{"cart_path": "demo"})
	a.call("game_shutdown", arguments{"session_id": "s1"}, `{"sessions":[{"session_id":"s2","path":"demo.p8","frame":0,"state":"ready","backend":"pico8"}]}`)
}

func TestAPilotIsKeptAsTheInputsThatItGave(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.write("a.p8", cartHeader+"x=0 said='' poke(0x5f2d,1)\nfunction _update()\n if (btn(1)) x+=1\n if (btn(0)) x-=1\n while (stat(30)) said..=stat(31)\nend\n")
	a.call("game_boot", arguments{"path": "a.p8"})
	a.call("game_step", arguments{"pilot": `x<5 and {"right"}`, "frames": 8, "watch": "x"}, `"x":5`)
	a.call("game_step", arguments{"pilot": `{buttons={"left"},text="a"}`, "frames": 9, "until": "x==3", "watch": "said"}, `"frame":10,`, `"said":"aa"`)
	a.call("game_step", arguments{"text": "left", "buttons": "space", "frames": 3, "watch": "said"}, `"said":"aa left"`)
	a.fail("game_step", arguments{"pilot": `x<6 and "right" or "jump"`, "frames": 9}, "fails at frame 16", `no button "jump"`)
	a.call("game_save", arguments{"path": "a.replay.json", "expect": "said"}, `"frame":13`)
	p := project{t, a.root}
	for _, part := range []string{`"format": 2`, `{"buttons":["right"],"frames":5}`, `{"buttons":["left"],"text":"a","frames":1}`} {
		if !strings.Contains(p.read("a.replay.json"), part) {
			t.Errorf("%s lacks %s", p.read("a.replay.json"), part)
		}
	}
	p.test(".", 0)
}

func TestCropAndAnEditThatIsNotKept(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.call("game_boot", arguments{"path": "demo"})
	before := a.call("game_step", arguments{"frames": 5})
	cropped := a.call("game_screen", arguments{"crop": []int{120, 8, 20, 10}, "scale": 4}, `"crop":[120,8,8,10]`)
	if size, err := png.DecodeConfig(bytes.NewReader(cropped.png)); err != nil || size.Width != 32 || size.Height != 40 {
		t.Errorf("%+v, %v", size, err)
	}
	a.fail("game_screen", arguments{"crop": []int{128, 0, 1, 1}}, "outside the picture of 128 by 128")
	tried := a.call("game_eval", arguments{"code": "cls(8) coins=7 return coins", "keep": false}, `"values":[7]`)
	after := a.call("game_screen", nil)
	if tried.json["screen"] == before.json["screen"] || after.text != before.text {
		t.Errorf("it was %s, then %s, and is %s", before.text, tried.text, after.text)
	}
}
