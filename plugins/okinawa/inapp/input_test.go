//go:build !nomcp

package inapp

import (
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestKeyNames(t *testing.T) {
	s := newStage(t)
	names := map[string]string{"W": "w", "7": "7", "Esc": "escape", "RETURN": "enter", ".": "period", "-": "minus", "F1": "f1"}
	for _, name := range strings.Fields("a z 0 space up down left right escape enter tab backspace period minus") {
		names[name], names[strings.ToUpper(name)] = name, name
	}
	for given, name := range names {
		s.call("press_key", `{"duration_ms":0,"key":"`+given+`"}`)
		equal(t, "frames with "+given, s.count(func(in *Input) bool { return in.Down(name) }), 1)
	}
	s.refuses("press_keys", `{"keys":["w","f2"]}`, `bad arguments: there is no key "f2"`)
	equal(t, "keys after a refusal", len(s.frame().Keys), 0)
}

func TestKeysAreHeldForTheirTimeAndReleasedBeforeTheReply(t *testing.T) {
	s := newStage(t)
	s.answers("press_keys", `{"keys":["w","d","W"]}`, "held w+d for 120ms\n"+`{"position":{"x":0,"y":0,"z":0},"rotation_deg":`)
	equal(t, "frames held", s.count(func(in *Input) bool { return slices.Equal(in.Keys, []string{"w", "d"}) }), 12)
	equal(t, "presses", s.count(func(in *Input) bool { return in.Pressed("w") }), 1)
	equal(t, "keys in the last frame", len(s.seen[len(s.seen)-1].Keys), 0)

	// A hold may outlast the time that a call waits for a frame.
	s.call("press_key", `{"key":"w","duration_ms":12000}`)
	equal(t, "frames held", s.count(func(in *Input) bool { return in.Down("w") }), 1200)
}

func TestATapBetweenFramesIsSeen(t *testing.T) {
	s := newStage(t)
	s.KeyDown("x", 0)
	s.Typed('x')
	s.KeyUp("x")
	s.MouseButton(Right, true)
	s.MouseButton(Right, false)
	in := s.frame()
	equal(t, "the tap", []any{in.Down("x"), in.Pressed("x"), string(in.Text), in.Pointer.Pressed}, []any{true, true, "x", Right})
	in = s.frame()
	equal(t, "after it", []any{in.Down("x"), len(in.Text), in.Pointer.Released}, []any{false, 0, Right})
}

func TestGraveTogglesTheConsoleAndKeysTypeIntoIt(t *testing.T) {
	s := newStage(t)
	speed := 0.0
	s.AddFloat("v", &speed, -9, 9)
	for key := range strings.FieldsSeq("backtick S e t space v space - 1 period 5 x backspace") {
		s.call("press_key", `{"key":"`+key+`"}`)
		equal(t, "frames in which the game saw "+key, s.count(func(in *Input) bool { return len(in.Keys)+len(in.Text) > 0 }), 0)
	}
	open, _, typed := s.Console()
	equal(t, "the console", []any{open, typed}, []any{true, "set v -1.5"})
	s.call("press_key", `{"key":"enter"}`)
	equal(t, "the setting", speed, -1.5)

	// The person's grave closes it, and is typed nowhere.
	s.KeyDown("grave", 0)
	s.Typed('`')
	open, _, typed = s.Console()
	equal(t, "the console", []any{open, typed, len(s.frame().Text)}, []any{false, "", 0})
}

func TestPointerIsInPixelsAndTheGameGetsPoints(t *testing.T) {
	s := newStage(t)
	s.game.scale = 2
	s.answers("mouse", `{"action":"move","x":150,"y":60}`, `"x":150,"y":60`)
	equal(t, "the pointer", s.frame().Pointer, Pointer{X: 75, Y: 30, Present: true, Injected: true})
	s.answers("mouse", `{"action":"move","dx":-10,"dy":4}`, `"x":140,"y":64`)
	s.MouseMoved(10, 20)
	s.answers("mouse", `{"action":"move","dx":1}`, `"x":21,"y":40`)
	s.refuses("mouse", `{"action":"click","x":200,"y":5}`, "inside the window of 200 by 100")
}

func TestMouseRefusesWhatItWouldIgnore(t *testing.T) {
	s := newStage(t)
	for _, arguments := range []string{
		`"move"`, `"move","x":1`, `"move","x":1,"y":1,"dx":1`, `"click","to_x":1,"to_y":1`, `"drag","x":1,"y":1`,
		`"drag","to_x":1`, `"drag","to_x":1e300,"to_y":0`, `"wheel"`, `"click","notches":1`, `"hover"`,
	} {
		s.refuses("mouse", `{"action":`+arguments+`}`, "bad arguments: ")
	}
	equal(t, "the pointer", s.frame().Pointer, Pointer{})
}

func TestClickHoldsItsButtonForFourFrames(t *testing.T) {
	s := newStage(t)
	for name, button := range map[string]Buttons{"left": Left, "right": Right, "middle": Middle} {
		s.call("mouse", `{"action":"click","x":5,"y":6,"button":"`+name+`"}`)
		equal(t, "frames held", s.count(func(in *Input) bool { return in.Pointer.Down == button && in.Pointer.X == 5 }), 4)
		equal(t, "presses", s.count(func(in *Input) bool { return in.Pointer.Pressed == button }), 1)
		equal(t, "the last frame's release", s.seen[len(s.seen)-1].Pointer.Released, button)
	}
}

func TestDragMovesOneStepAFrame(t *testing.T) {
	s := newStage(t)
	for _, end := range []string{`"to_x":50,"to_y":0`, `"dx":40,"dy":-20`} {
		s.call("mouse", `{"action":"drag","x":10,"y":20,"steps":4,`+end+`}`)
		var held [][2]float64
		for _, in := range s.seen {
			if in.Pointer.Down == Left {
				held = append(held, [2]float64{in.Pointer.X, in.Pointer.Y})
			}
		}
		equal(t, "the path", held, [][2]float64{{10, 20}, {20, 15}, {30, 10}, {40, 5}, {50, 0}})
		equal(t, "the end", s.seen[len(s.seen)-1].Pointer, Pointer{X: 50, Present: true, Injected: true, Released: Left})
	}
}

func TestWheelIsReadOnce(t *testing.T) {
	s := newStage(t)
	s.call("mouse", `{"action":"wheel","notches":-3}`)
	s.frame()
	equal(t, "frames with the turn", s.count(func(in *Input) bool { return in.Pointer.Wheel == -3 }), 1)
	equal(t, "frames with any", s.count(func(in *Input) bool { return in.Pointer.Wheel != 0 }), 1)
}

func TestPointerGoesQuiet(t *testing.T) {
	s := newStage(t)
	s.MouseMoved(1, 2)
	s.call("mouse", `{"action":"move","x":50,"y":50}`)
	s.clock.Advance(2*time.Second - 2*tick)
	s.MouseMoved(1, 2) // a window system repeats itself
	equal(t, "injected just before 2 s", s.frame().Pointer.Injected, true)
	equal(t, "at 2 s", s.frame().Pointer, Pointer{X: 1, Y: 2, Present: true})

	done := s.begin(t.Context(), "mouse", `{"action":"drag","x":0,"y":0,"dx":90}`)
	for s.frame().Pointer.Down == 0 {
	}
	s.MouseMoved(3, 4)
	equal(t, "once the mouse has moved", s.frame().Pointer, Pointer{X: 3, Y: 4, Present: true, Released: Left})
	if got := s.finish(done); !got.isError || !strings.Contains(got.text, "the person used the mouse") {
		t.Errorf("the drag's answer: %+v", got)
	}
}

func TestCancelledCallHoldsNothing(t *testing.T) {
	s := newStage(t)
	for name, arguments := range map[string]string{
		"press_key": `{"key":"w","duration_ms":60000}`, "mouse": `{"action":"drag","x":0,"y":0,"dx":90,"steps":600}`,
	} {
		holds := func(in *Input) bool { return len(in.Keys) > 0 || in.Pointer.Down != 0 }
		ctx, cancel := context.WithCancel(t.Context())
		s.begin(ctx, name, arguments)
		for !holds(s.frame()) {
		}
		cancel()
		s.eventually(s.abandoned)
		equal(t, "held in the frame after "+name, holds(s.frame()), false)
	}
}

func TestBlockHidesThePersonButNotTheAgent(t *testing.T) {
	s := newStage(t)
	s.KeyDown("a", 0)
	s.MouseButton(Left, true)
	s.frame()
	s.answers("input", `{"enabled":false}`, `{"enabled":false,"seconds_left":300,`)
	s.call("mouse", `{"action":"move","x":9,"y":9}`)
	s.KeyDown("b", 0)
	s.Typed('b')
	s.KeyDown("grave", 0)
	s.KeyUp("grave")
	s.MouseMoved(1, 1)
	s.MouseButton(Right, true)
	s.MouseWheel(1)
	in := s.frame()
	equal(t, "keys and text", len(in.Keys)+len(in.Text), 0)
	equal(t, "the pointer", in.Pointer, Pointer{X: 9, Y: 9, Present: true, Injected: true})
	s.call("press_key", `{"key":"w"}`)
	equal(t, "the agent's presses", s.count(func(in *Input) bool { return in.Pressed("w") }), 1)

	s.answers("input", `{"enabled":true}`, `{"enabled":true,"seconds_left":0,`)
	s.KeyDown("c", 0)
	equal(t, "keys once it is given back", s.frame().Keys, []string{"c"})
}

func TestBlockExpires(t *testing.T) {
	s := newStage(t)
	s.call("input", `{"enabled":false,"seconds":10}`)
	equal(t, "the notice", s.Notice(), "Input held, 10 s left. ctrl+shift+k ends it")
	s.clock.Advance(10*time.Second - time.Millisecond)
	equal(t, "the notice", s.Notice(), "Input held, 1 s left. ctrl+shift+k ends it")
	s.KeyDown("a", 0)
	s.clock.Advance(time.Millisecond)
	s.KeyDown("b", 0)
	equal(t, "keys", s.frame().Keys, []string{"b"})
	equal(t, "the notice", s.Notice(), "")

	s.call("input", `{"enabled":false,"seconds":0}`)
	s.clock.Advance(1000 * time.Hour)
	s.answers("input", `{}`, `{"enabled":false,"seconds_left":null,`)
	equal(t, "the notice", s.Notice(), "Input held. ctrl+shift+k ends it")
	for _, arguments := range []string{`{"enabled":false,"seconds":3601}`, `{"enabled":false,"seconds":0.5}`, `{"seconds":5}`} {
		s.refuses("input", arguments, "bad arguments: seconds")
	}
}

func TestChordLiftsAnyBlockUnseen(t *testing.T) {
	s := newStage(t)
	s.BlockInput(0)
	for _, modifiers := range []Modifiers{0, Ctrl, Shift, Ctrl | Shift | Alt, Ctrl | Shift | Super} {
		s.KeyDown("k", modifiers)
		s.KeyUp("k")
	}
	s.call("press_key", `{"key":"k"}`)
	equal(t, "blocked after the wrong chords", s.blocked(), true)

	s.KeyDown("k", Ctrl|Shift)
	equal(t, "blocked after the chord", s.blocked(), false)
	s.KeyDown("k", 0) // it repeats once the modifiers are up
	s.Typed('k')
	in := s.frame()
	equal(t, "keys and text", len(in.Keys)+len(in.Text), 0)
	s.KeyUp("k")
	s.KeyDown("k", 0)
	equal(t, "a new k", s.frame().Keys, []string{"k"})
}

func TestDeviceReport(t *testing.T) {
	s := newStage(t)
	s.BlockInput(0)
	for _, key := range "0123456789" {
		s.KeyDown(string(key), 0)
		s.KeyUp(string(key))
	}
	s.KeyDown("j", Ctrl|Shift)
	s.clock.Advance(time.Second - tick)
	s.answers("input", `{}`, `"device":{"keys_down":["j"],"recent_presses":[{"key":"3",`)
	s.answers("get_state", `{}`, `{"key":"j","modifiers":["ctrl","shift"],"age_ms":1010}]}`)
}

func TestOverlayShowsTheNoticeInACorner(t *testing.T) {
	s := newStage(t)
	drawn := func() (area image.Rectangle) {
		frame := image.NewRGBA(image.Rect(0, 0, 1600, 900))
		s.DrawOverlay(frame)
		for i := 3; i < len(frame.Pix); i += 4 {
			if x, y := i/4%1600, i/4/1600; frame.Pix[i] != 0 {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		return area
	}
	equal(t, "with nothing to show", drawn().Empty(), true)
	s.BlockInput(time.Minute)
	small := drawn()
	equal(t, "the notice's corner", small.Max, image.Pt(1592, 892))
	s.game.scale = 2
	equal(t, "its size at scale 2", drawn().Size(), small.Size().Mul(2))
}
