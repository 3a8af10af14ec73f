package lockstep

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playhead-dev/playhead/sdk/tool"
)

func want(t testing.TB, result map[string]any, fields map[string]string) {
	t.Helper()
	for name, want := range fields {
		if got := fmt.Sprint(result[name]); got != want {
			t.Errorf("%s is %s, want %s, in %v", name, got, want, result)
		}
	}
}

func TestFeaturesDecideTheTools(t *testing.T) {
	p := newPlayer(t)
	if p.plugin.Tool("peek") != nil || p.plugin.Tool("eval") == nil {
		t.Error("the tools do not follow the features")
	}
	const refusal = "toy_step: no such argument: mouse. It takes: session_id, buttons, frames, pilot, until, watch, screenshot, scale"
	if got := p.attempt(t.Context(), "step", `{"mouse":{}}`).Text; got != refusal {
		t.Error(got)
	}
}

func TestUntilAndWatch(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	want(t, p.call("step", `{"buttons":["a"],"frames":50,"until":"x>9","watch":["x","x"]}`),
		map[string]string{"frame": "10", "reached": "true", "values": "map[x:10]"})
	want(t, p.call("play", `{"steps":[{"frames":2},{"buttons":["b"]}],"until":"x>99"}`),
		map[string]string{"frame": "13", "reached": "false", "log": "[b at 10]", "incomplete": "<nil>"})
}

func TestAFailingExpressionTakesItsFramesBack(t *testing.T) {
	for _, saves := range []bool{true, false} {
		p := newPlayer(t)
		p.call("boot", `{"rom_path":"sample","saves":%v}`, saves)
		before := p.call("step", `{"buttons":["a"],"frames":5}`)
		for arguments, refusal := range map[string]string{
			`{"buttons":["a","b"],"frames":500,"until":"x<400!"}`: `bad arguments: until "x<400!" fails at frame 400: no such value`,
			`{"buttons":["b"],"frames":3,"watch":["nope"]}`:       `bad arguments: watch "nope" fails at frame 8: no such value`,
		} {
			if got := p.attempt(t.Context(), "step", arguments); got.Text != refusal || !got.IsError {
				t.Errorf("got %s", got.Text)
			}
			if diff := cmp.Diff(before, p.call("screen", `{}`)); diff != "" {
				t.Errorf("the refusal changed the session:\n%s", diff)
			}
		}
	}
}

func TestAFailedGameStopsAndCanBeRead(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	crash := p.attempt(t.Context(), "step", `{"buttons":["a","b"],"frames":9,"watch":["nope"]}`)
	if !crash.IsError || !strings.Contains(crash.Text, `"frame":3,`) || !strings.Contains(crash.Text, `"message":"crashed"`) {
		t.Error(crash.Text)
	}
	want(t, p.call("step", `{}`), map[string]string{"frame": "3", "state": "error", "incomplete": "<nil>"})
	want(t, p.call("read", `{"globals":["x"]}`), map[string]string{"values": "map[x:3]"})
	want(t, p.call("reset", `{}`), map[string]string{"frame": "0", "state": "ready"})
}

func TestCancelledPlayKeepsWhatItHas(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	ctx, cancel := context.WithCancel(t.Context())
	call := &tool.Call{Client: "test", OnProgress: func(float64, float64, string) { cancel() }}
	steps := strings.Repeat(`{"frames":36000},`, 199) + `{"frames":36000}`
	result := p.plugin.Tool("play").Run(ctx, call, []byte(`{"strip":3,"steps":[`+steps+`]}`))
	if result.IsError || !strings.Contains(result.Text, `"incomplete":true`) || strings.Contains(result.Text, `"frame":0,`) {
		t.Error(result.Text)
	}
}

func TestStripSpacesItsFramesOverWhatWasPlayed(t *testing.T) {
	for _, saves := range []bool{true, false} {
		p := newPlayer(t)
		pictures := map[string][]byte{}
		for _, arguments := range []string{`"frames":300}]`, `"frames":900}],"until":"x>299"`} {
			p.call("boot", `{"rom_path":"sample","seed":1,"saves":%v}`, saves)
			result := p.attempt(t.Context(), "play", `{"strip":4,"steps":[{"buttons":["a"],`+arguments+`}`)
			if !strings.Contains(result.Text, `"strip":[75,150,225,300]`) || !strings.Contains(result.Text, `"frame":300,`) {
				t.Error(result.Text)
			}
			pictures[string(result.Images[0])] = result.Images[0]
		}
		for _, picture := range pictures {
			if size, _ := png.DecodeConfig(bytes.NewReader(picture)); len(pictures) != 1 || size.Width != 4*80+3*4 {
				t.Errorf("%d different strips, %d wide", len(pictures), size.Width)
			}
		}
	}
}

func TestFilesAreReadOnceAndAgainOnReset(t *testing.T) {
	p := newPlayer(t)
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(p.root, "game.rom"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("1")
	first := p.call("boot", `{"rom_path":"game.rom","saves":false}`)
	write("22")
	p.attempt(t.Context(), "step", `{"watch":["nope"]}`) // boots again, to take the frame back
	want(t, p.call("screen", `{}`), map[string]string{"screen": fmt.Sprint(first["screen"])})
	second := p.call("reset", `{}`)
	if second["screen"] == first["screen"] || second["seed"] != first["seed"] {
		t.Errorf("reset gave %v after %v", second, first)
	}
	if err := os.Remove(filepath.Join(p.root, "game.rom")); err != nil || !p.attempt(t.Context(), "reset", `{}`).IsError {
		t.Errorf("reset found a removed file: %v", err)
	}
	want(t, p.call("screen", `{}`), map[string]string{"screen": fmt.Sprint(second["screen"])})
}

func TestSessionsAndBootCheck(t *testing.T) {
	p := newPlayer(t)
	want(t, p.call("boot_check", `{"rom_path":"sample","seconds":3}`), map[string]string{"ok": "true", "frame": "30"})
	p.call("boot", `{"rom_path":"sample"}`)
	p.call("step", `{"frames":4}`)
	p.call("boot", `{"rom_path":"sample"}`)
	want(t, p.call("shutdown", `{}`), map[string]string{"sessions": "[map[frame:4 rom_path:sample.rom session_id:s1 state:ready]]"})
}
