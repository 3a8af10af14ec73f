package lockstep

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// Wherever a session stands, among branches and edits, its replay opens there with the same past.
func TestAReplayOpensWhereItWasSaved(t *testing.T) {
	p := newPlayer(t)
	rapid.Check(t, func(rt *rapid.T) {
		p.call("boot", `{"rom_path":"sample","saves":%v}`, rapid.Bool().Draw(rt, "saves"))
		for range rapid.IntRange(0, 8).Draw(rt, "calls") {
			switch n := rapid.IntRange(1, 150).Draw(rt, "n"); rapid.IntRange(0, 3).Draw(rt, "tool") {
			case 0:
				p.call("eval", `{"code":"%d"}`, n)
			case 1:
				p.attempt(t.Context(), "seek", fmt.Sprintf(`{"frame":%d}`, n))
			default:
				p.call("step", `{"frames":%d,"buttons":%s}`, n, rapid.SampledFrom([]string{`[]`, `["a"]`, `["a","b"]`}).Draw(rt, "buttons"))
			}
		}
		look := func() string {
			defer p.call("shutdown", `{}`)
			now := p.call("screen", `{"screenshot":false}`)
			return fmt.Sprint(now["frame"], now["state"], now["screen"], p.call("trace", `{"watch":["past"]}`))
		}
		_ = os.Remove(filepath.Join(p.root, "a.replay.json"))
		saved := p.call("save", `{"path":"a.replay.json","expect":["past"]}`)
		want := look()
		opened := p.call("boot", `{"rom_path":"a.replay.json"}`)
		if got := look(); got != want {
			rt.Fatalf("got %s, want %s", got, want)
		}
		if differences := opened["replay"].(map[string]any)["differences"].([]any); len(differences) > 0 != (saved["fails_until_fixed"] == true) {
			rt.Fatalf("saved as %v, it differs in %v", saved, differences)
		}
	})
}

func TestLongStepsAreSavedAsStepsThatPlayTakes(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	p.call("play", `{"steps":[{"frames":36000},{"frames":5}]}`)
	p.call("save", `{"path":"a.replay.json","pictures":false}`)
	file, err := replay.Read(filepath.Join(p.root, "a.replay.json"))
	if err != nil || len(file.Steps) != 2 || file.Frames() != 36005 || len(file.Pictures) > 0 {
		t.Errorf("%+v, %v", file, err)
	}
}

func TestAnOptionThatIsGivenReplacesAReplaysEvenAtItsDefault(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample","saves":false}`)
	p.call("save", `{"path":"a.replay.json"}`)
	for options, want := range map[string]string{`{}`: `"saves":false`, `{"saves":true}`: `"saves":true`} {
		booted := p.plugin.Verbs[0].Run(t.Context(), p.newCall("boot"), []byte(`{"path":"a.replay.json","options":`+options+`}`))
		p.call("save", `{"path":"b.replay.json"}`)
		if saved, _ := os.ReadFile(filepath.Join(p.root, "b.replay.json")); booted.IsError || !strings.Contains(string(saved), want) {
			t.Errorf("with %s, boot gave %s and save %s", options, booted.Text, saved)
		}
	}
}

func TestSavingAndOpeningRefuse(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample","seed":1}`)
	p.call("step", `{"buttons":["a"]}`)
	p.call("save", `{"path":"good.replay.json"}`)
	good, _ := os.ReadFile(filepath.Join(p.root, "good.replay.json"))
	for name, change := range map[string][2]string{
		"button.replay.json": {`"a"`, `"z"`}, "mouse.replay.json": {`"frames"`, `"mouse":{},"frames"`}, "other.replay.json": {`"toy"`, `"nes"`},
		"option.replay.json": {`"saves":true`, `"saves":3`}, "lost.replay.json": {`"sample": "sample"`, `"path": "gone.rom"`},
		"mine.replay.json": {`"playhead"`, `"me"`},
	} {
		if err := os.WriteFile(filepath.Join(p.root, name), []byte(strings.Replace(string(good), change[0], change[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range [][3]string{
		{"save", `{"path":"a.json"}`, "path must end in .replay.json, .gif, .png or .wav"},
		{"save", `{"path":"a.png","expect":["x"]}`, "expect is only for a replay"},
		{"save", `{"path":"a.gif","from":2}`, "from must be from 0 to 1, not 2"},
		{"save", `{"path":"a.replay.json","expect":["y"]}`, `expect "y" fails`},
		{"save", `{"path":"mine.replay.json"}`, "Playhead did not write it"},
		{"boot", `{"rom_path":"a.replay.json"}`, "a.replay.json: "},
		{"boot", `{"rom_path":"good.replay.json","seed":2}`, "this replay has the seed 1"},
		{"boot", `{"rom_path":"button.replay.json"}`, `json:13: there is no button "z"; the buttons are a, b`},
		{"boot", `{"rom_path":"mouse.replay.json"}`, "json:13: this game takes no mouse"},
		{"boot", `{"rom_path":"other.replay.json"}`, `json:4: this replay is for the backend "nes"`},
		{"boot", `{"rom_path":"option.replay.json"}`, "json:11: bad arguments: saves"},
		{"boot", `{"rom_path":"lost.replay.json"}`, "json:5: there is no rom at"},
	} {
		if got := p.attempt(t.Context(), c[0], c[1]); !got.IsError || !strings.Contains(got.Text, c[2]) {
			t.Errorf("%s %s: got %s, want %s", c[0], c[1], got.Text, c[2])
		}
	}
}

// A replay is refused with a reason, or opens as a session that can be saved.
func FuzzOpeningAReplay(f *testing.F) {
	sample, err := os.ReadFile("replay/testdata/format2.replay.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add(regexp.MustCompile(`,\s*\{"text".*`).ReplaceAll(sample, nil)) // the toy takes no such input
	f.Fuzz(func(t *testing.T, content []byte) {
		if file, err := replay.Parse("a", content); err != nil || file.Path != "" || file.Frames() > 10_000 {
			return
		}
		p := newPlayer(t)
		if err := os.WriteFile(filepath.Join(p.root, "a.replay.json"), content, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, call := range [][2]string{{"boot", `{"rom_path":"a.replay.json"}`}, {"save", `{"path":"b.replay.json"}`}} {
			if got := p.attempt(t.Context(), call[0], call[1]); got.Text == "" || strings.Contains(got.Text, "panic") && !bytes.Contains(content, []byte("panic")) {
				t.Fatalf("%s: %s", call[0], got.Text)
			}
		}
		if saved, err := os.ReadFile(filepath.Join(p.root, "b.replay.json")); err == nil {
			if _, err := replay.Parse("b", saved); err != nil {
				t.Fatalf("%v: %s", err, saved)
			}
		}
	})
}
