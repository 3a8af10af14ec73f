package okinawa

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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
		a.refuses("view_frame", `{"session_id":"s1"}`, "timed out: the app is not rendering")
	}()
	a.refuses("view_frame", `{"session_id":"s2"}`, "does not answer")
	<-done
	equal(t, "sessions shown as stalled", a.count(isStalled), 2)
	equal(t, "pictures left in the queue", len(stalled.received("view_frame")), 0)
	stalled.set(func() { stalled.stalled = false })
	frozen.set(func() { frozen.frozen = false })
	a.call("view_frame", `{"session_id":"s1"}`)
	a.call("view_frame", `{"session_id":"s2"}`)
}

func TestEngineGetsExactlyWhatWasGiven(t *testing.T) {
	a, e := withEngine(t)
	for _, c := range [][4]string{
		{"mouse", `{"action":"move","x":0,"y":0}`, `{"action":"move","x":0,"y":0}`, `{"ok":true}`},
		{"view", `{"yaw_deg":0,"session_id":"s1"}`, `{"yaw_deg":0}`, `{"ok":true}`},
		{"set_item_visible", `{"name":"tree","visible":false}`, `{"name":"tree","visible":false}`, `{"ok":true}`},
		{"console", `{"line":"time 22"}`, `{"line":"time 22"}`, `{"line":"time 22","output":["done"]}`},
		{"config", `{"key":"a","value":false}`, `{"key":"a","value":"false"}`, `{"ok":true}`},
		{"input", `{"enabled":false,"seconds":0}`, `{"enabled":false,"seconds":0}`, `{"blocked_for_seconds":null,"user_input_enabled":false}`},
		{"quit", `{}`, `{}`, `{"text":"closing"}`},
	} {
		equal(t, c[0]+"'s result", a.call(c[0], c[1]).text, c[3])
		equal(t, c[0]+"'s arguments", e.received(c[0]), []string{c[2]})
	}
	a.answers("get_state", `{}`, `"view":{"camera":"orbit","distance":8}`)
	a.answers("press_key", `{"key":"W","duration_ms":250}`, `{"position":{"x":`)
	a.answers("press_keys", `{"keys":"[\"w\",\"d\"]","duration_ms":"250"}`, `{"position":{"x":`)
	// A slow frame may lengthen a press, but a keystroke is never more than one.
	for name, keys := range map[string]string{"press_key": `"key":"W"}`, "press_keys": `"keys":["w","d"]}`} {
		if got := e.received(name); len(got) != 1 || !strings.HasSuffix(got[0], keys) {
			t.Errorf("%s's arguments: %q", name, got)
		}
	}
}

func TestEngineFailuresAreErrors(t *testing.T) {
	a, _ := withEngine(t)
	a.refuses("press_key", `{"key":"f13"}`, "unknown key: f13")
	a.refuses("press_key", `{"key":"f13","duration_ms":60000}`, "unknown key: f13")
	a.refuses("set_item_visible", `{"name":"bush","visible":true}`, "item not found")
	equal(t, "a key's error", a.try(t.Context(), "config", `{"key":"net.timeout"}`), answer{text: "no such key: net.timeout", isError: true})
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
	a.refuses("get_performance", `{}`, "has no get_performance tool")
	a.call("view", `{"x":1}`)
	equal(t, "views received", e.received("view"), []string{`{"x":1}`})

	e.set(func() { e.missing = 1 })
	a.call("get_state", `{}`)
}

func TestCallIsNotRepeatedWhenTheAppDiesInIt(t *testing.T) {
	a, e := withEngine(t)
	e.set(func() { e.stallAt = "console" })
	done := make(chan answer)
	go func() { done <- a.try(t.Context(), "console", `{"line":"once"}`) }()
	eventually(t, "the line is sent", func() bool { return len(e.received("console")) > 0 })
	e.stop()
	e.start()
	if got := <-done; !got.isError || !strings.Contains(got.text, "went away during console") || len(e.received("console")) != 1 {
		t.Errorf("got %+v after %q", got, e.received("console"))
	}
}

// The app stops just as each call arrives, so that it is queued.
func TestStallDuringACall(t *testing.T) {
	t.Parallel()
	a := newAgent(t, closedPort(t))
	var together sync.WaitGroup
	for _, c := range [][3]string{
		{"view_frame", ``, "the app is not rendering, or takes over 5 s to encode"},
		{"view", `,"x":3`, "(view was sent, and may still run when the app renders again)"},
		{"quit", ``, "(quit was sent"},
		{"input", `,"enabled":false`, "(input was sent"},
		{"press_key", `,"key":"w","duration_ms":60000`, "(press_key was sent"},
	} {
		e := startEngine(t)
		e.set(func() { e.stallAt = c[0] })
		id := `{"session_id":"` + decode[map[string]any](a.call("connect", `{"url":"`+e.address+`"}`))["session_id"].(string) + `"`
		together.Go(func() {
			a.refuses(c[0], id+c[1]+"}", c[2])
			if calls := e.received(c[0]); len(calls) > 2 {
				t.Errorf("left in the queue: %q", calls)
			}
			e.set(func() { e.stalled, e.stallAt = false, "" })
			a.answers("disconnect", id+"}", fmt.Sprintf(`"input_released":%v`, c[0] == "input"))
		})
	}
	together.Wait()
}

func TestPressThatASlowFrameMayHaveSwallowed(t *testing.T) {
	a, e := withEngine(t)
	a.call("get_state", `{}`)
	done := make(chan answer)
	go func() { done <- a.try(t.Context(), "press_key", `{"key":"w","duration_ms":2000}`) }()
	eventually(t, "the key is down", func() bool { return len(e.received("press_key")) > 0 })
	e.set(func() { e.frameTime = 700 * time.Millisecond })
	if got := <-done; !strings.Contains(got.text, `"warning":"a slow frame outlasted the press`) {
		t.Error(got.text)
	}
}

func TestPersonLiftsTheBlockAtTheWindow(t *testing.T) {
	a, e := withEngine(t)
	a.call("input", `{"enabled":false}`)
	defer a.host.Watch("s1")()
	a.sees("the block", func(e *pluginpb.Event) bool { return e.GetGate().GetSecondsLeft() > 200 })
	a.forget()
	e.set(func() { e.blockedUntil = nil })
	a.sees("its end", func(e *pluginpb.Event) bool { return e.GetGate() != nil && !e.GetGate().GetBlocked() })
	e.set(func() { e.blockedUntil = &time.Time{} })
	a.sees("the app's own block", func(e *pluginpb.Event) bool { return e.GetGate().GetBlocked() && e.GetGate().GetSecondsLeft() == 0 })
	a.answers("disconnect", `{}`, `"input_released":false`)
}

func TestViewerTakesNoPictureThatWouldStallTheApp(t *testing.T) {
	a, e := withEngine(t)
	e.set(func() { e.old, e.size, e.encodeTime = true, image.Pt(1600, 1200), 600*time.Millisecond })
	a.call("get_state", `{}`)
	defer a.host.Watch("s1")()
	a.sees("the reason", func(e *pluginpb.Event) bool {
		return strings.Contains(fmt.Sprint(e.GetLog().GetLines()), "may stop the app")
	})
	a.sees("the frame rate", func(e *pluginpb.Event) bool { return math.Round(e.GetFigures().GetValues()["fps"]) == 60 })
	a.call("view_frame", `{}`)
	a.sees("the agent's picture", isFrame)
	equal(t, "pictures", len(e.received("view_frame")), 1)
}

func TestPicturesArePaidFor(t *testing.T) {
	const pixels = 800 * 600
	var a album
	quote := func(ago time.Duration) []any {
		a.taken = time.Now().Add(-ago)
		stall, due := a.quote(pixels)
		return []any{stall.Milliseconds(), due}
	}
	a.add(nil, pixels, time.Millisecond)
	equal(t, "a cheap one", [][]any{quote(time.Second), quote(3 * time.Second)}, [][]any{{int64(1), false}, {int64(1), true}})
	a.add(nil, pixels, time.Second)
	equal(t, "one dear one", [][]any{quote(30 * time.Second), quote(time.Minute)}, [][]any{{int64(1), false}, {int64(1), true}})
	a.add(nil, pixels, time.Second)
	equal(t, "two", quote(time.Minute), []any{int64(1000), true})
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
