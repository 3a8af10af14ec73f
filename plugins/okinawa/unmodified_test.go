package okinawa

import (
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func withEngine(t *testing.T) (*agent, *engine) {
	t.Parallel()
	e := startEngine(t)
	return newAgent(t, e.address), e
}

// The two waits overlap each other, and the other tests.
func TestAppThatStopsAndResumes(t *testing.T) {
	a, stalled := withEngine(t)
	frozen := startEngine(t)
	a.call("get_state", `{}`)
	a.call("connect", `{"url":"`+frozen.address+`"}`)
	stalled.set(func() { stalled.stalled = true })
	frozen.set(func() { frozen.frozen = true })
	done := make(chan struct{})
	go func() {
		defer close(done)
		a.refuses("view_frame", `{"session_id":"s1"}`, "timeout: the app is not rendering")
	}()
	a.refuses("view_frame", `{"session_id":"s2"}`, "does not answer")
	<-done
	equal(t, "sessions shown as stalled", a.count(func(e *pluginpb.Event) bool { return e.GetStatus().GetState() == stateStalled }), 2)
	stalled.set(func() { stalled.stalled = false })
	frozen.set(func() { frozen.frozen = false })
	a.call("view_frame", `{"session_id":"s1"}`)
	a.call("view_frame", `{"session_id":"s2"}`)
}

func TestEngineGetsExactlyWhatWasGiven(t *testing.T) {
	a, e := withEngine(t)
	for _, c := range [][4]string{
		{"press_key", `{"key":"W"}`, `{"duration_ms":120,"key":"W"}`, `{"position":{"x":1}}`},
		{"press_keys", `{"keys":"[\"w\",\"d\"]","duration_ms":"5"}`, `{"duration_ms":5,"keys":["w","d"]}`, `{"position":{"x":1}}`},
		{"mouse", `{"action":"move","x":0,"y":0}`, `{"action":"move","x":0,"y":0}`, `{"ok":true}`},
		{"view", `{"yaw_deg":0,"session_id":"s1"}`, `{"yaw_deg":0}`, `{"ok":true}`},
		{"set_item_visible", `{"name":"tree","visible":false}`, `{"name":"tree","visible":false}`, `{"ok":true}`},
		{"console", `{"line":"time 22"}`, `{"line":"time 22"}`, `{"line":"time 22","output":["done"]}`},
		{"config", `{"key":"a","value":false}`, `{"key":"a","value":"false"}`, `{"ok":true}`},
		{"input", `{"enabled":false,"seconds":0}`, `{"enabled":false,"seconds":0}`, `{"ok":true}`},
		{"get_state", `{}`, `{}`, `{"view":{"camera":"orbit","distance":8}}`},
		{"quit", `{}`, `{}`, `{"text":"closing"}`},
	} {
		equal(t, c[0]+"'s result", a.call(c[0], c[1]).text, c[3])
		equal(t, c[0]+"'s arguments", e.received(c[0]), []string{c[2]})
	}
}

func TestEngineFailuresAreErrors(t *testing.T) {
	a, _ := withEngine(t)
	a.refuses("press_key", `{"key":"f13"}`, "unknown key: f13")
	a.refuses("set_item_visible", `{"name":"bush","visible":true}`, "item not found")
	equal(t, "a key's error", a.try(t.Context(), "config", `{"key":"net.timeout"}`), answer{text: "unknown key net.timeout", isError: true})
	a.refuses("get_performance", `{"reset":true}`, "reset works only on a game built on the inapp library")
	a.refuses("console", `{"command":"x"}`, "okinawa_console: no such argument: command. It takes: line")
}

func TestExtraTools(t *testing.T) {
	a, _ := withEngine(t)
	a.answers("connect", `{}`, `/mcp","tools":[{"name":"spawn","description":"","inputSchema":{`)
	a.answers("call", `{"tool":"spawn","arguments":{"kind":"crab"}}`, `{"text":"spawned a crab at {\"x\":1}"}`)
	a.refuses("call", `{"tool":"spawn","arguments":{"type":"crab"}}`, "spawn: no such argument: type. It takes: kind")
	a.refuses("call", `{"tool":"despawn"}`, "its own are: spawn")
	a.refuses("call", `{"tool":"screenshot"}`, "call okinawa_screenshot")
}

func TestAppComesAndGoesAndComesBackOlder(t *testing.T) {
	a, e := withEngine(t)
	e.stop()
	a.refuses("get_state", `{}`, "no app is running at http://"+e.address+"/mcp")
	a.refuses("connect", `{}`, "no app is running")
	equal(t, "events", a.count(func(*pluginpb.Event) bool { return true }), 0)
	e.start()
	a.call("view", `{"camera":"orbit"}`)
	e.stop()
	a.refuses("get_state", `{}`, "no app is running")
	e.start()
	a.call("get_state", `{}`)

	// This time no call falls in the gap, and nothing on the wire tells of it.
	e.stop()
	e.set(func() { e.old, e.calls = true, nil })
	e.start()
	a.refuses("view", `{"camera":"map","x":1}`, "view in this older build of the app: no such argument: camera. It takes: distance, ")
	a.refuses("mouse", `{"action":"click"}`, "has no mouse tool, as it is an older build")
	a.refuses("input", `{"enabled":false}`, "has no input tool")
	a.refuses("quit", `{}`, "has no quit tool")
	a.call("view", `{"x":1}`)
	equal(t, "views received", e.received("view"), []string{`{"x":1}`})

	e.set(func() { e.missing = 1 })
	a.call("console", `{"line":"once"}`)
	equal(t, "lines run after a 404", len(e.received("console")), 1)
}

func TestCallIsNotRepeatedWhenTheAppDiesInIt(t *testing.T) {
	a, e := withEngine(t)
	done := make(chan answer)
	go func() { done <- a.try(t.Context(), "press_key", `{"key":"w","duration_ms":60000}`) }()
	eventually(t, "the key is down", func() bool { return len(e.received("press_key")) > 0 })
	e.stop()
	e.start()
	if got := <-done; !got.isError || !strings.Contains(got.text, "went away during press_key") || len(e.received("press_key")) != 1 {
		t.Errorf("got %+v after %q", got, e.received("press_key"))
	}
}

func TestCancelledHoldOnAnEngineIsCutShort(t *testing.T) {
	a, e := withEngine(t)
	ctx, cancel := context.WithCancel(t.Context())
	go a.try(ctx, "press_keys", `{"keys":["w"],"duration_ms":60000}`)
	eventually(t, "the key is down", func() bool { return len(e.received("press_keys")) > 0 })
	cancel()
	a.call("get_state", `{}`)
	equal(t, "the last press", e.received("press_keys")[1:], []string{`{"duration_ms":1,"keys":["w"]}`})
}

func TestPictures(t *testing.T) {
	a, e := withEngine(t)
	a.answers("view_frame", `{}`, `{"width":64,"height":48,"scale":1}`)
	e.set(func() { e.size = image.Pt(2560, 100) })
	got := a.call("view_frame", `{}`)
	equal(t, "a wide frame", []any{got.text, got.picture.Bounds().Size()}, []any{`{"width":2560,"height":100,"scale":2}`, image.Pt(1280, 50)})

	for range 2 {
		a.answers("screenshot", `{"path":"shots/a.png"}`, `"width":2560`)
	}
	file, _ := os.Open(filepath.Join(a.root, "shots", "a.png"))
	defer file.Close()
	if picture, err := png.Decode(file); err != nil || picture.Bounds().Dx() != 2560 {
		t.Errorf("the screenshot: %v", err)
	}
	_ = os.WriteFile(filepath.Join(a.root, "cart.p8.png"), []byte("mine"), 0o644)
	a.refuses("screenshot", `{"path":"cart.p8.png"}`, "Playhead did not write it")
	a.refuses("screenshot", `{"path":"../a.png"}`, "outside the root")
	a.refuses("screenshot", `{"path":"a.jpg"}`, "must end in .png")
	equal(t, "screenshots by the app", len(e.received("screenshot")), 0)
}

func TestPerformanceOfAnEngine(t *testing.T) {
	a, e := withEngine(t)
	e.set(func() {
		e.samples = slices.Concat([]float64{66.7, 50}, slices.Repeat([]float64{33.3}, 4), slices.Repeat([]float64{16.7}, 94))
	})
	equal(t, "the report", a.call("get_performance", `{}`).text,
		`{"count":100,"p95":33.3,"p99":50,"view":{"camera":"orbit","distance":8},"vsync_quantised":true}`)
	a.answers("get_performance", `{"samples":true}`, `"samples_ms":[66.7,50,33.3,`)
	e.set(func() { e.samples = nil })
	a.answers("get_performance", `{}`, `"p95":null`)
}

func TestQuantised(t *testing.T) {
	for _, c := range []struct {
		times []float64
		want  bool
	}{
		{[]float64{16.2, 16.7, 17.3}, true}, {[]float64{33.3}, true}, {[]float64{16.7, 33.4, 50}, true},
		{[]float64{6.9, 7, 13.9}, true}, {[]float64{8.3}, true},
		{[]float64{1.6, 1.7, 3}, false}, {[]float64{20.8}, false}, {[]float64{25}, false}, {[]float64{12, 14.5, 16.7, 19, 22}, false},
	} {
		if isQuantised(slices.Sorted(slices.Values(slices.Repeat(c.times, 20)))) != c.want {
			t.Errorf("%v: want %v", c.times, c.want)
		}
	}
}

func TestWatchingAnEngine(t *testing.T) {
	a, e := withEngine(t)
	a.call("console", `{"line":"hello"}`)
	a.call("input", `{"enabled":false,"seconds":60}`)
	a.sees("the log", func(e *pluginpb.Event) bool { return slices.Equal(e.GetLog().GetLines(), []string{"> hello", "done"}) })
	a.sees("the gate", func(e *pluginpb.Event) bool { return e.GetGate().GetBlocked() && e.GetGate().GetSecondsLeft() > 30 })
	equal(t, "pictures while no one watches", len(e.received("view_frame")), 0)

	defer a.host.Watch("s1")()
	a.sees("a frame", isFrame)
	a.sees("frame times", func(e *pluginpb.Event) bool { return len(e.GetFrameTimes().GetMs()) == 300 })
	a.answers("get_performance", `{}`, `"viewer_captures":`)
	a.call("press_key", `{"key":"w"}`)
	a.sees("the key", func(e *pluginpb.Event) bool { return slices.Contains(e.GetInput().GetHeld(), "w") })
	a.sees("the next frame times", func(e *pluginpb.Event) bool { n := len(e.GetFrameTimes().GetMs()); return 0 < n && n < 300 })

	if result := a.host.Act(t.Context(), "okinawa", "s1", sdk.ActionReleaseInput, nil); result.IsError {
		t.Fatal(result.Text)
	}
	equal(t, "released", slices.Contains(e.received("input"), `{"enabled":true}`), true)
}
