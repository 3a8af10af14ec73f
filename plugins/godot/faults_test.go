package godot

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAnErrorStopsOnceAndTheGameCarriesOn(t *testing.T) {
	for _, draw := range []string{drawAuto, drawNone} {
		p := newPlayer(t)
		p.boot(`{"path":"faults.tscn","options":{"draw":%q}}`, draw)
		p.goWrong()
	}
}

func (p *player) goWrong() {
	t := p.t
	p.call("eval", `{"code":"fault = 'index'"}`)
	expectIn(t, p.call("step", `{"frames":9}`), `"frame":1`, `"line":27`, `"source":"return items[index]"`, `["_take (faults.gd:27)","_process (faults.gd:13)"]`)
	expectIn(t, p.call("debug", `{"action":"stack"}`), `"locals":{"index":7,"items":[1]}`)
	expectIn(t, p.call("step", `{"frames":9}`), `"frame":10`, `"state":"ready"`)
	p.call("eval", `{"code":"fault = 'push'"}`)
	expectIn(t, p.call("step", `{"frames":9}`), `"frame":11`, `"line":15,"message":"out of mana"`)
	p.call("step", `{}`)
	p.call("eval", `{"code":"create_tween().tween_callback(_take.bind(8)).set_delay(0.06)"}`)
	expectIn(t, p.call("step", `{"frames":9}`), `"frame":16`, "'8'")
	p.call("eval", `{"code":"get_tree().create_timer(0.04).timeout.connect(func(): fault = 'quit')"}`)
	expectIn(t, p.call("step", `{"frames":9}`), `"frame":20`, `"state":"ended"`)
	p.expect("frames", "21")
}

func TestACrashOrAnEndlessLoopLosesNothing(t *testing.T) {
	for fault, want := range map[string]string{"crash": "Godot crashed in _process (faults.gd:20)", "loop": "endless loop"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			p := inScene(t, "faults")
			p.call("step", `{"frames":5}`)
			p.call("eval", `{"code":"fault = '%s'"}`, fault)
			expectIn(t, p.attempt("step", `{}`), want)
			p.call("eval", `{"code":"fault = ''"}`)
			p.call("step", `{}`)
			p.expect("frames", "7")
		})
	}
}

func TestAProjectThatDoesNotLoadOpensASession(t *testing.T) {
	p := inCopy(t, "demo")
	p.edit("player.gd", "var direction", "var direction direction")
	expectIn(t, p.boot(`{"path":"."}`), `"state":"error"`, `"file":"player.gd","line":7`)
	p.edit("player.gd", "direction direction", "direction")
	p.edit("main.tscn", "Vector2(240, 292)", "Vector2(240, 292")
	expectIn(t, p.call("reset", `{}`), `"state":"error"`, `"file":"main.tscn"`)
	p.edit("main.tscn", "Vector2(240, 292", "Vector2(240, 292)")
	expectIn(t, p.call("reset", `{}`), `"state":"ready"`)
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	p := inCopy(t, "testdata/lab")
	for _, name := range []string{"project.godot", "past.gd", "past.tscn"} {
		text, _ := os.ReadFile(filepath.Join(p.root, name))
		if text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")); name == "past.gd" {
			text = append([]byte("\uFEFF"), text...)
		}
		_ = writeFile(p.root, name, text)
	}
	p.boot(`{"path":"past.tscn"}`)
	p.call("step", `{"frames":9}`)
	expectIn(t, p.call("why", `{"value":"mood"}`), `"line":28`, `"source":"mood = Mood.WILD"`)
	expectIn(t, p.call("why", `{"value":"$Embedded.word"}`), `"line":21`)
}

func TestWhatCannotRunIsNamed(t *testing.T) {
	p := inCopy(t, "demo")
	expectIn(t, p.attempt("boot", `{"path":".","options":{"scene":"mian.tscn"}}`), `no scene "mian.tscn"`, "comet.tscn, main.tscn")
	if !needGodot(t).runsCSharp() {
		_, _ = writeFile(p.root, "Game.csproj", nil), writeFile(p.root, "Player.cs", nil)
		p.edit("main.tscn", "player.gd", "Player.cs")
		expectIn(t, p.boot(`{"path":"."}`), `"state":"error"`, "has C#", ".NET build")
		expectIn(t, p.call("step", `{"frames":5}`), `"frame":5`)
	}
	p.edit("project.godot", "config_version=5", "config_version=4")
	expectIn(t, p.attempt("boot", `{"path":"."}`), "Godot 3")
}

func TestAnOldGodotIsRefusedByName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	for said, want := range map[string]string{"3.5.2.stable.official.170ba337a": "is Godot 3.5.2", "4.4.stable.mono.official.4c311cbee": "is Godot 4.4;", "hello": "is no Godot"} {
		program := filepath.Join(t.TempDir(), "godot")
		if err := os.WriteFile(program, []byte("#!/bin/sh\necho "+said), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv(BinaryVariable, program)
		_, err := Find(t.Context())
		expectIn(t, fmt.Sprint(err), want, "4.5")
	}
}

func TestHeadlessNeedsNoDisplay(t *testing.T) {
	p := newPlayer(t)
	p.boot(`{"path":"hands.tscn","options":{"draw":"none"}}`)
	p.call("play", `{"steps":[{"mouse":{"on":"Go","buttons":1}},{"frames":20},{"buttons":["unbound"],"frames":20}]}`)
	p.expect("[presses, get_viewport_rect().size, get_window().size]", `[["button","unbound"],{"x":160,"y":120},{"x":320,"y":240}]`)
}
