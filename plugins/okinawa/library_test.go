package okinawa

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func withDemo(t *testing.T) (a *agent, url string) {
	t.Parallel()
	a = newAgent(t, closedPort(t))
	return a, decode[struct{ URL string }](a.call("connect", `{"url":"demo"}`)).URL
}

type widget struct{ X, Y, W, H, Value float64 }

type demoState struct {
	View     json.RawMessage
	Position struct{ X, Y, Z float64 }
	UI       map[string]widget
}

func (a *agent) state() demoState { return decode[demoState](a.call("get_state", `{}`)) }

// findButton does as an agent would: it finds the blue patch at the top left of
// the picture, and scales a point in it.
func findButton(got answer) (x, y float64) {
	var patch image.Rectangle
	bounds := got.picture.Bounds()
	for y := range bounds.Dy() / 4 {
		for x := range bounds.Dx() / 4 {
			if r, _, b, _ := got.picture.At(x, y).RGBA(); r < 0x5000 && b > 0xd000 {
				patch = patch.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	// The far corner is where a wrong scale would miss by most.
	scale := decode[tool.Size](got).Scale
	return float64(patch.Max.X-4) * scale, float64(patch.Max.Y-4) * scale
}

func TestPanelAtBothScales(t *testing.T) {
	a, _ := withDemo(t)
	for _, scale := range []float64{1, 2} {
		a.call("config", fmt.Sprintf(`{"key":"window.scale","value":%v}`, scale))
		x, y := findButton(a.call("view_frame", `{}`))
		a.call("mouse", fmt.Sprintf(`{"action":"click","x":%v,"y":%v}`, x, y))
		before := a.state().UI
		equal(t, "clicks", before["button"].Value, scale)

		card, slider, list := before["card"], before["slider"], before["list"]
		a.call("mouse", fmt.Sprintf(`{"action":"drag","x":%v,"y":%v,"to_x":%v,"to_y":%v,"steps":5}`, card.X+9, card.Y+9, card.X+209, card.Y-11))
		a.call("mouse", fmt.Sprintf(`{"action":"click","x":%v,"y":%v}`, slider.X+slider.W*0.4*scale, slider.Y+5))
		a.call("mouse", fmt.Sprintf(`{"action":"wheel","x":%v,"y":%v,"notches":-3}`, list.X+5, list.Y+5))
		after := a.state().UI
		equal(t, "the card", after["card"], widget{card.X + 200, card.Y - 20, card.W, card.H, card.Value + 5})
		equal(t, "the slider and the list", []float64{after["slider"].Value, after["list"].Value}, []float64{0.4 * scale, 3 * scale})
	}
}

func TestViewRestoresThePicture(t *testing.T) {
	a, _ := withDemo(t)
	start := a.state()
	moved := decode[demoState](a.call("press_keys", `{"keys":["w","left"]}`))
	if moved.Position == start.Position {
		t.Error("the keys did not move the camera")
	}
	view, first := a.state().View, a.call("view_frame", `{}`).picture.(*image.RGBA)
	a.call("view", `{"x":3,"yaw_deg":90}`)
	a.answers("view", `{"camera":"overhead"}`, `"x":3`)
	equal(t, "the same from above", slices.Equal(a.call("view_frame", `{}`).picture.(*image.RGBA).Pix, first.Pix), false)
	a.call("view", string(view))
	equal(t, "the same again", slices.Equal(a.call("view_frame", `{}`).picture.(*image.RGBA).Pix, first.Pix), true)
}

func TestShadowsShowInDrawTime(t *testing.T) {
	a, _ := withDemo(t)
	a.call("config", `{"key":"render.vsync","value":false}`)
	// A busy machine can only add time, so the quickest frames are compared.
	quickest := map[bool]float64{true: math.Inf(1), false: math.Inf(1)}
	for round := range 4 {
		shadows := round%2 == 0
		a.call("config", fmt.Sprintf(`{"key":"shadows.enabled","value":%v}`, shadows))
		a.answers("get_performance", `{"reset":true}`, `"count":1,`)
		eventually(t, "there are frames", func() bool {
			report := decode[struct {
				Count int
				Draw  struct{ Min float64 } `json:"draw_ms"`
			}](a.call("get_performance", `{}`))
			quickest[shadows] = min(quickest[shadows], report.Draw.Min)
			return report.Count >= 10
		})
	}
	if t.Logf("draw_ms by shadows: %v", quickest); quickest[false] >= quickest[true] {
		t.Error("a frame is no quicker without shadows")
	}
}

func TestCancelledCallLeavesNothingHeld(t *testing.T) {
	a, _ := withDemo(t)
	defer a.host.Watch("s1")()
	holds := func(e *pluginpb.Event) bool {
		return len(e.GetInput().GetHeld()) > 0 || e.GetInput().GetPointer().GetButtons() != 0
	}
	for name, arguments := range map[string]string{
		"press_key": `{"key":"w","duration_ms":60000}`, "mouse": `{"action":"drag","x":400,"y":200,"dx":300,"steps":600}`,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		go a.try(ctx, name, arguments)
		a.sees("what "+name+" holds", holds)
		a.forget()
		cancel()
		a.sees("its release", func(e *pluginpb.Event) bool { return e.GetInput() != nil && !holds(e) })
		equal(t, "the view after "+name, string(a.state().View), string(a.state().View))
		a.forget()
	}
}

func TestWatchingALibraryGame(t *testing.T) {
	a, _ := withDemo(t)
	a.call("console", `{"line":"time 12"}`)
	a.call("input", `{"enabled":false,"seconds":60}`)
	isNoon := func(e *pluginpb.Event) bool { return slices.Contains(e.GetLog().GetLines(), "it is 12:00") }
	a.sees("the log", isNoon)
	a.sees("the gate", func(e *pluginpb.Event) bool { return e.GetGate().GetBlocked() && e.GetGate().GetSecondsLeft() > 30 })
	equal(t, "frames while no one watches", a.count(isFrame), 0)
	equal(t, "captures reported", strings.Contains(a.call("get_performance", `{}`).text, "viewer_captures"), false)

	defer a.host.Watch("s1")()
	eventually(t, "frames come", func() bool { return a.count(isFrame) >= 2 })
	a.sees("figures", func(e *pluginpb.Event) bool { return e.GetFigures().GetValues()["draw_ms"] > 0 })
	a.sees("frame times", func(e *pluginpb.Event) bool { return len(e.GetFrameTimes().GetMs()) > 0 })
	a.answers("get_performance", `{}`, `"viewer_captures":`)
	equal(t, "times the line was logged", a.count(isNoon), 1)

	// The person's release does not wait for the agent's call.
	go a.try(t.Context(), "press_key", `{"key":"w","duration_ms":60000}`)
	a.sees("the key", func(e *pluginpb.Event) bool { return len(e.GetInput().GetHeld()) > 0 })
	if result := a.host.Act(t.Context(), "okinawa", "s1", sdk.ActionReleaseInput, nil); !strings.HasPrefix(result.Text, `{"enabled":true`) {
		t.Error(result.Text)
	}
}

func TestDemoRunsOnUntilItQuits(t *testing.T) {
	a, url := withDemo(t)
	a.answers("call", `{"tool":"plant_tree","arguments":{"x":1,"z":2}}`, `{"name":"tree_pine_6"}`)
	a.call("input", `{"enabled":false}`)
	a.answers("disconnect", `{}`, `"input_released":true`)
	a.answers("connect", `{"url":"`+url+`"}`, `"tools":[{"name":"plant_tree"`)
	a.answers("input", `{}`, `{"enabled":true,"seconds_left":0,"device":`)
	a.answers("set_item_visible", `{"name":"tree_pine_","prefix":true,"visible":false}`, `{"changed":6}`)
	a.call("quit", `{}`)
	eventually(t, "the app has gone", func() bool { return strings.Contains(a.try(t.Context(), "get_state", `{}`).text, "no app is running") })
}

func TestToolsFitTheirBudget(t *testing.T) {
	t.Parallel()
	listed, err := newAgent(t, closedPort(t)).client.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(listed.Tools)
	if len(listed.Tools) != 16+1 || len(text) > 8500 {
		t.Errorf("with playhead_status, %d tools take %d bytes", len(listed.Tools), len(text))
	}
}
