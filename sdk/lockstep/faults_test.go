package lockstep

import (
	"context"
	"fmt"
	"image"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/toy"
)

// quirky is the toy, less its snapshots, with something changed.
type quirky struct {
	Game
	Evaluator
	step    func(Input)
	status  func(*Status)
	picture image.Image
}

func (g *quirky) Step(input Input) {
	if g.step != nil {
		g.step(input)
	}
	g.Game.Step(input)
}

func (g *quirky) Status() Status {
	status := g.Game.Status()
	if g.status != nil {
		g.status(&status)
	}
	return status
}

func (g *quirky) Picture() image.Image {
	if g.picture != nil {
		return g.picture
	}
	return g.Game.Picture()
}

func withQuirk(t *testing.T, change func(*quirky)) *player {
	engine := toy.Engine()
	boot := engine.Boot
	engine.Boot = func(launch Launch, files *Files, output *Output) (Game, error) {
		g, err := boot(launch, files, output)
		q := &quirky{Game: g, Evaluator: g.(Evaluator)}
		change(q)
		return q, err
	}
	return newPlayerOf(t, engine)
}

func tenMillisecondsAFrame(g *quirky) { g.step = func(Input) { time.Sleep(10 * time.Millisecond) } }

func TestABootMayOutlastItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := withQuirk(t, func(*quirky) { time.Sleep(50 * time.Second) })
		want(t, p.call("boot", `{"rom_path":"sample"}`), map[string]string{"session_id": "s1", "state": "loading"})
		want(t, p.call("step", `{}`), map[string]string{"frame": "0", "state": "loading", "incomplete": "true"})
		want(t, p.call("step", `{}`), map[string]string{"frame": "1", "state": "ready"})
	})
}

func TestATypoLateInASlowGameIsRefusedInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := withQuirk(t, tenMillisecondsAFrame)
		p.call("boot", `{"rom_path":"sample"}`)
		p.call("step", `{"buttons":["a"],"frames":1400}`)
		before := p.call("step", `{"buttons":["a"],"frames":1400}`)
		began := time.Now()
		if got := p.attempt(t.Context(), "step", `{"watch":["nope"]}`); !got.IsError || time.Since(began) > time.Second {
			t.Errorf("after %v: %s", time.Since(began), got.Text)
		}
		time.Sleep(30 * time.Second) // the agent thinks
		began = time.Now()
		if after := p.call("screen", `{}`); fmt.Sprint(after) != fmt.Sprint(before) || time.Since(began) > 0 {
			t.Errorf("after %v it is %v, and was %v", time.Since(began), after, before)
		}
	})
}

func TestASeekThatRunsOutOfTimeStaysAndThenGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := withQuirk(t, tenMillisecondsAFrame)
		p.call("boot", `{"rom_path":"sample"}`)
		p.call("step", `{"frames":1200}`)
		before := p.call("step", `{"frames":1200}`)
		want(t, p.call("seek", `{"frame":-1}`), map[string]string{"frame": "2400", "incomplete": "true", "screen": fmt.Sprint(before["screen"])})
		began := time.Now()
		if want(t, p.call("seek", `{"frame":-1}`), map[string]string{"frame": "2399", "incomplete": "<nil>"}); time.Since(began) > 5*time.Second {
			t.Errorf("the second try took %v", time.Since(began))
		}
	})
}

func TestLongWorkGoesOnFromWhereItStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var isEdited atomic.Bool
		p := withQuirk(t, func(g *quirky) {
			frame, hasEdit := 0, isEdited.Swap(false)
			g.step = func(Input) {
				if frame++; frame == 2001 && hasEdit {
					g.Game.Step(Input{})
				}
				time.Sleep(10 * time.Millisecond)
			}
		})
		p.call("boot", `{"rom_path":"sample"}`)
		p.call("step", `{"frames":1500}`)
		p.call("step", `{"frames":1500}`)
		want(t, p.call("save", `{"path":"a.replay.json"}`), map[string]string{"saved": "false", "incomplete": "true"})
		want(t, p.call("save", `{"path":"a.replay.json"}`), map[string]string{"frame": "3000", "incomplete": "<nil>"})

		isEdited.Store(true) // one of the two that a reload boots
		want(t, p.call("reload", `{}`), map[string]string{"reloaded": "false", "frame": "3000", "incomplete": "true", "diverged_at": "<nil>"})
		want(t, p.call("reload", `{}`), map[string]string{"reloaded": "false", "incomplete": "true"})
		want(t, p.call("reload", `{}`), map[string]string{"frame": "3000", "diverged_at": "2001", "incomplete": "<nil>"})
	})
}

func TestAPanicTakesItsFramesBack(t *testing.T) {
	p := withQuirk(t, func(g *quirky) {
		g.step = func(input Input) {
			if input.Buttons[0] == 2 {
				panic("no such sprite")
			}
		}
	})
	p.call("boot", `{"rom_path":"sample"}`)
	before := p.call("step", `{"frames":5}`)
	if got := p.attempt(t.Context(), "play", `{"steps":[{"frames":3000},{"buttons":["b"]}]}`); !got.IsError || !strings.Contains(got.Text, "no such sprite") {
		t.Error(got.Text)
	}
	if after := p.call("screen", `{}`); fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("it was %v, and is %v", before, after)
	}
}

func TestAGameThatDoesNotRepeatHasDrift(t *testing.T) {
	var boots atomic.Int32
	p := withQuirk(t, func(g *quirky) {
		if frame := 0; boots.Add(1) > 1 {
			g.step = func(Input) {
				if frame++; frame == 7 {
					g.Game.Step(Input{})
				}
			}
		}
	})
	p.call("boot", `{"rom_path":"sample"}`)
	p.call("step", `{"frames":10}`)
	p.call("step", `{"frames":90}`)
	if drift, _ := p.call("seek", `{"frame":10}`)["drift"].(map[string]any); drift == nil || drift["frame"].(float64) < 7 {
		t.Errorf("the drift is %v", drift)
	}
}

func TestACheckFindsTheCrashOfAGameWithNoRate(t *testing.T) {
	p := withQuirk(t, func(g *quirky) {
		frame := 0
		g.step, g.status = func(Input) { frame++ }, func(s *Status) {
			if s.FPS = 0; frame == 100 {
				s.State, s.Error = Failed, &GameError{Message: "late"}
			}
		}
	})
	want(t, p.call("boot_check", `{"rom_path":"sample"}`), map[string]string{"ok": "false", "frame": "100", "repeats": "true"})
}

func TestACheckThatIsCutShortIsNotOK(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := withQuirk(t, func(g *quirky) { g.step = func(Input) { cancel() } })
	if got := p.attempt(ctx, "boot_check", `{"rom_path":"sample"}`); !got.IsError || !strings.Contains(got.Text, `"ok":false`) || !strings.Contains(got.Text, `"incomplete":true`) {
		t.Error(got.Text)
	}
}

func TestAnErrorThatTheGameCarriesOnFromStopsOneStep(t *testing.T) {
	p := withQuirk(t, func(g *quirky) {
		frame := 0
		g.step, g.status = func(Input) { frame++ }, func(s *Status) {
			if frame == 4 {
				s.State, s.Error, s.CarriesOn = Failed, &GameError{Message: "oops"}, true
			}
		}
	})
	p.call("boot", `{"rom_path":"sample"}`)
	want(t, p.call("step", `{"frames":9}`), map[string]string{"frame": "4", "state": "error", "incomplete": "<nil>"})
	want(t, p.call("step", `{"frames":9}`), map[string]string{"frame": "13", "state": "ready"})
	want(t, p.call("seek", `{"frame":8}`), map[string]string{"frame": "8", "state": "ready", "drift": "<nil>"})
	p.call("save", `{"path":"a.replay.json"}`)
	if verdict := p.backend.testAction().Run(t.Context(), p.newCall("test"), []byte(`{"path":"a.replay.json"}`)); !strings.Contains(verdict.Text, `"frame":4,"what":"state"`) {
		t.Error(verdict.Text)
	}
}

func TestALargePictureKeepsItsSize(t *testing.T) {
	p := withQuirk(t, func(g *quirky) { g.picture = image.NewGray(image.Rect(0, 0, 1152, 648)) })
	for _, arguments := range []string{`{"rom_path":"sample"}`, `{"rom_path":"sample","scale":2}`} {
		result := p.attempt(t.Context(), "boot", arguments)
		if size, _, _ := image.DecodeConfig(strings.NewReader(string(result.Images[0]))); size.Width != 1152 || strings.Contains(result.Text, "2304") {
			t.Errorf("%d wide: %s", size.Width, result.Text)
		}
	}
}

func TestAButtonThatAGameCannotBeToldOfIsRefused(t *testing.T) {
	engine := toy.Engine()
	for len(engine.Buttons) < 33 {
		engine.Buttons = append(engine.Buttons, fmt.Sprint("b", len(engine.Buttons)+1))
	}
	p := newPlayerOf(t, engine)
	p.call("boot", `{"rom_path":"sample"}`)
	if got := p.attempt(t.Context(), "step", `{"buttons":["b33"]}`); !got.IsError || !strings.Contains(got.Text, "can take only 32") {
		t.Error(got.Text)
	}
	want(t, p.call("step", `{"buttons":["b32"]}`), map[string]string{"frame": "1"})
}
