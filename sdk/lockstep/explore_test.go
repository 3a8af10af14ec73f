package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
)

// safe is a game with memory and snapshots, and no language, lines or picture to speak of. Its first
// byte is how much of a code has been entered, and its second a clock.
type safe struct {
	*ramexpr.Evaluator
	ram safeRAM
	// code gives the buttons, in order.
	code     []uint32
	boots    int32
	isFickle bool
}

type safeRAM [4]byte

func (safeRAM) Size() int { return 4 }

func (g *safe) Step(input Input) {
	switch held, entered := input.Buttons[0], &g.ram[0]; {
	case held == 0 || int(*entered) == len(g.code):
	case held == g.code[*entered]:
		*entered++
	default:
		*entered = 0
	}
	g.ram[1]++
	if g.isFickle {
		g.ram[2] = byte(g.boots)
	}
}

func (g *safe) Status() Status         { return Status{State: Ready, FPS: 60} }
func (g *safe) Picture() image.Image   { return image.NewGray(image.Rect(0, 0, 8, 8)) }
func (g *safe) Close()                 {}
func (g *safe) Save(Snapshot) Snapshot { return g.ram }
func (g *safe) Restore(from Snapshot)  { g.ram = from.(safeRAM) }
func (g *safe) Peek(addr, length int) ([]byte, error) {
	return ramexpr.Bytes(g.ram[:]).Peek(addr, length)
}

func newSafeCracker(t *testing.T, isFickle bool) *player {
	var boots atomic.Int32
	p := newPlayerOf(t, Engine{
		Name: "toy", Noun: "rom", Buttons: []string{"a", "b", "c", "d", "e", "f"}, Features: Expressions | RAM, MemorySize: 1 << 20,
		Samples: map[string]Sample{"sample": {FileName: "sample.rom"}},
		Boot: func(Launch, *Files, *Output) (Game, error) {
			g := &safe{code: []uint32{1, 4, 2, 32, 8, 1, 16, 4, 2, 8, 32, 1}, boots: boots.Add(1), isFickle: isFickle}
			g.Evaluator = ramexpr.New(g, nil)
			return g, nil
		},
	})
	p.call("boot", `{"rom_path":"sample"}`)
	return p
}

func stepsIn(result map[string]any) []byte {
	steps, _ := json.Marshal(result["steps"])
	return steps
}

func TestAnEngineWithOnlyRAMIsSearchedAndTested(t *testing.T) {
	p := newSafeCracker(t, false)
	p.call("step", `{"frames":7}`)
	found := p.call("explore", `{"goal":"ram[0]==12","seconds":300}`)
	if found["found"] != true || found["frame"] != 19.0 || len(found["steps"].([]any)) != 12 || p.call("screen", `{}`)["frame"] != 7.0 {
		t.Fatal(found)
	}
	if played := p.call("play", `{"steps":%s,"until":"ram[0]==12"}`, stepsIn(found)); played["reached"] != true {
		t.Errorf("%v gives %v", found, played)
	}
	if again := p.call("explore", `{"goal":"ram[0]==12"}`); again["found"] != true || string(stepsIn(again)) != "[]" {
		t.Errorf("at the goal: %v", again)
	}
	if typo := p.attempt(t.Context(), "explore", `{"cells":["ram["]}`); !strings.Contains(typo.Text, `cells "ram[" fails: `) {
		t.Error(typo.Text)
	}
	p.call("save", `{"path":"a.replay.json","expect":["ram[0]"]}`)
	if verdict := p.backend.testAction().Run(t.Context(), p.newCall("test"), []byte(`{"path":"a.replay.json"}`)); verdict.Text != `{"frames":19,"differences":[]}` {
		t.Error(verdict.Text)
	}
}

func TestAGameThatIsNotDeterministicIsCaught(t *testing.T) {
	p := newSafeCracker(t, true)
	// The third byte tells which boot a game is, and the search's first worker has the second.
	if got := p.attempt(t.Context(), "explore", `{"goal":"ram[2]==2","seconds":300}`); !strings.Contains(got.Text, "not deterministic") {
		t.Error(got.Text)
	}
}

func TestAHuntShrinksItsCrashAndAGoalGoesRoundIt(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	crash := p.call("explore", `{"seconds":300}`)
	if played := p.call("play", `{"steps":%s}`, stepsIn(crash)); crash["found"] != true || crash["frame"] != 3.0 || played["error"] == nil ||
		fmt.Sprint(played["error"]) != fmt.Sprint(crash["error"]) {
		t.Errorf("%v gives %v", crash, played)
	}
	if got := p.attempt(t.Context(), "explore", `{}`); !strings.Contains(got.Text, "go back with toy_seek") {
		t.Error(got.Text)
	}
	p.call("seek", `{"frame":0}`)
	if found := p.call("explore", `{"goal":"x>300","seconds":300}`); string(stepsIn(found)) != `[{"buttons":["a"],"frames":301}]` || found["crash_seen"] == nil {
		t.Error(found)
	}
}

func TestAFailedSearchGivesItsBest(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	for _, guide := range []string{`"maximize":"x"`, `"cells":["x"]`} {
		// On a busy machine, so short a search may not get as far as it could.
		for seconds := 0.1; ; seconds *= 4 {
			best := p.call("explore", `{"goal":"x>9","avoid":"x>5",%s,"seconds":%v}`, guide, seconds)
			if best["found"] != false || seconds > 100 {
				t.Fatal(best)
			}
			if string(stepsIn(best)) == `[{"buttons":["a"],"frames":5}]` && best["values"].(map[string]any)["x"] == 5.0 {
				break
			}
		}
	}
}

func TestACancelledSearchSaysSo(t *testing.T) {
	p := newSafeCracker(t, false)
	ctx, cancel := context.WithCancel(t.Context())
	call := p.newCall("explore")
	call.OnProgress = func(float64, float64, string) { cancel() }
	if got := p.plugin.Tool("explore").Run(ctx, call, []byte(`{"seconds":300}`)); !strings.Contains(got.Text, `"incomplete":true`) {
		t.Error(got.Text)
	}
}

func TestSearchesThatAreRefused(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	for arguments, want := range map[string]string{
		`{"goal":"y","seconds":0.1}`:                          `goal "y" fails at frame 0: no such value; it failed in every state`,
		`{"goal":"x>999999","cells":["x","y"],"seconds":0.1}`: `cells "y" fails`,
		`{"cells":[" "]}`:                                     "cells has an empty expression",
		`{"avoid":"x>-1"}`:                                    "holds already",
		`{"maximize":"x>-1"}`:                                 "give a number",
	} {
		if got := p.attempt(t.Context(), "explore", arguments); !got.IsError || !strings.Contains(got.Text, want) {
			t.Errorf("%s: %s", arguments, got.Text)
		}
	}
}
