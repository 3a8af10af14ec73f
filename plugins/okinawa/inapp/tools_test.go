//go:build !nomcp

package inapp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestConsoleReturnsOnlyItsOwnLine(t *testing.T) {
	s := newStage(t)
	s.AddCommand("say", "", func(args []string) error {
		s.Printf("%s\n", strings.Join(args, "\n"))
		return errors.New("hoarse")
	})
	s.answers("console", `{}`, `{"commands":["clear","get","help","quit","say","set"]}`)
	for _, open := range []bool{false, true} {
		s.Printf("earlier")
		s.answers("console", `{"line":"say a b"}`, `{"line":"say a b","output":["a","b","say: hoarse"]}`)
		s.answers("console", `{"line":"clear"}`, `{"line":"clear","output":[]}`)
		isOpen, lines, _ := s.Console()
		equal(t, "the console", []any{isOpen, len(lines)}, []any{open, 0})
		s.call("press_key", `{"key":"grave"}`)
	}
	s.answers("console", `{"line":"dance"}`, "unknown command: dance")
	s.answers("console", `{"line":"say`+strings.Repeat(" word", 50_000)+`"}`, `"say: hoarse"],"log_dropped":`)
	s.refuses("console", `{"line":"say a\nquit"}`, "one line")
	s.refuses("console", `{"command":"help"}`, "console: no such argument: command. It takes: line")
}

func TestConfigKeepsTypes(t *testing.T) {
	s := newStage(t)
	on, count, gain, title := true, 2, 0.5, ""
	s.AddBool("shadows.enabled", &on)
	s.AddInt("shadows.cascades", &count, 1, 4)
	s.AddFloat("gain", &gain, 0, 1)
	s.AddString("title", &title)

	s.answers("config", `{"key":"shadows.enabled","value":"0"}`, `{"key":"shadows.enabled","value":"false"}`)
	s.answers("config", `{"key":"shadows.enabled","value":true}`, `"value":"true"`)
	s.answers("console", `{"line":"set shadows.cascades 3"}`, `["shadows.cascades = 3"]`)
	s.answers("console", `{"line":"set title two words"}`, `["title = two words"]`)
	for key, value := range map[string]string{"shadows.enabled": "maybe", "shadows.cascades": "2.5", "gain": "NaN"} {
		s.refuses("config", `{"key":"`+key+`","value":"`+value+`"}`, "bad arguments: the value of "+key+" must be")
	}
	s.answers("console", `{"line":"set shadows.cascades 9"}`, "an integer from 1 to 4")
	s.refuses("config", `{"key":"fog"}`, `there is no config key "fog"; the app has gain, shadows.cascades`)
	s.refuses("config", `{"value":"1"}`, "needs the key")
	s.answers("console", `{"line":"get gain"}`, `["gain = 0.5"]`)
	s.answers("config", `{"prefix":"shadows."}`, `{"keys":{"shadows.cascades":"3","shadows.enabled":"true"}}`)
	equal(t, "the variables", []any{on, count, gain, title}, []any{true, 3, 0.5, "two words"})
}

func TestView(t *testing.T) {
	s := newStage(t)
	const first = `{"camera":"orbit","x":1,"y":0,"z":0.123456789,"yaw_deg":30,"pitch_deg":-20,"distance":5}`
	s.call("view", `{"x":1,"z":0.123456789}`)
	s.answers("view", `{"yaw_deg":30}`, first)
	s.answers("get_state", `{}`, `"view":`+first)
	s.answers("view", `{"camera":"map","z":2}`, `{"camera":"map","x":1,"y":0,"z":2,"distance":50}`)
	s.refuses("view", `{"x":9,"pitch_deg":5}`, "the camera map takes only distance")
	s.refuses("view", `{"x":9,"camera":"drone"}`, `there is no camera "drone"; the app has orbit, map`)
	s.refuses("view", `{"x":"east"}`, "bad arguments: x must be a number")
	s.answers("view", `{"distance":9}`, `{"camera":"map","x":1,"y":0,"z":2,"distance":9}`)
	s.answers("view", first, first)
}

func TestItemsAndState(t *testing.T) {
	s := newStage(t)
	s.refuses("set_item_visible", `{"name":"tree_","visible":false}`, `there is no item "tree_"`)
	s.answers("set_item_visible", `{"name":"tree_","visible":false,"prefix":true}`, `{"changed":2}`)
	s.answers("set_item_visible", `{"name":"bush_","visible":false,"prefix":true}`, `{"changed":0}`)
	s.answers("set_item_visible", `{"name":"rock","visible":false}`, `{"changed":1}`)
	equal(t, "hidden", s.game.hidden, []string{"tree_1", "tree_2", "rock"})
	for _, part := range []string{`"cameras":["orbit","map"],"fps":100,`, `"scene":{"object_count":3},"score":7`, `"window":{"width":200,"height":100}`} {
		s.answers("get_state", `{}`, part)
	}
	if residentBytes() < 1<<20 {
		t.Errorf("resident memory is %v bytes", residentBytes())
	}
}

func TestGameWithoutOptionalInterfaces(t *testing.T) {
	s := newStage(t)
	s.App.game = struct{ Game }{s.game}
	s.refuses("view", `{}`, "no cameras")
	s.refuses("set_item_visible", `{"name":"a","visible":true}`, "no named items")
	s.answers("get_state", `{}`, `"cameras":[]`)
	s.answers("press_key", `{"key":"a"}`, "\n{}")
}

func TestPerformance(t *testing.T) {
	s := newStage(t)
	play := func(frames int, draw, swap time.Duration) {
		for range frames {
			s.BeginFrame()
			s.clock.Advance(time.Millisecond)
			s.BeginDraw()
			s.clock.Advance(draw)
			s.EndFrame()
			s.clock.Advance(swap)
		}
	}
	report := func() (got performance) {
		done := s.begin(t.Context(), "get_performance", `{"samples":true}`)
		s.BeginFrame()
		s.EndFrame()
		_ = json.Unmarshal([]byte((<-done).text), &got)
		s.timing.frameBegan = time.Time{}
		return got
	}
	play(3, 4*time.Millisecond, 15*time.Millisecond)
	play(1, 8*time.Millisecond, 23*time.Millisecond)
	equal(t, "with a mean of exactly 1.15 medians", report(), performance{
		Count: 4, FrameMS: summary{20, 32, 23, 20}, FPS: summary{31.3, 50, 43.5, 50}, DrawMS: summary{4, 8, 5, 4}, Samples: []float64{20, 20, 20, 32},
	})
	play(1, 0, 24*time.Millisecond)
	equal(t, "hitching just above that", report().Hitching, true)
	play(1000, 0, 0)
	equal(t, "frames kept", report().Count, keptFrames)
	s.answers("get_performance", `{"reset":true}`, `{"count":1,"frame_ms":{"min":10,"max":10,`)
}

func TestDozingIsNotASlowFrame(t *testing.T) {
	s := newStage(t)
	s.frame()
	s.frame()
	s.Doze(time.Minute) // too soon to wait
	s.clock.Advance(time.Minute)
	woke := make(chan struct{})
	go func() {
		s.Doze(time.Minute)
		close(woke)
	}()
	select {
	case <-woke:
		t.Fatal("it did not doze")
	case <-time.After(50 * time.Millisecond):
	}
	done := s.begin(t.Context(), "get_performance", `{}`)
	<-woke
	if got := s.finish(done).text; !strings.Contains(got, `"frame_ms":{"min":10,"max":10,`) {
		t.Error(got)
	}
}

func TestCallTimesOutWhenNothingRendersAndNeverRunsLater(t *testing.T) {
	s := newStage(t)
	done := s.begin(t.Context(), "input", `{"enabled":false}`)
	s.clock.Advance(5*time.Second - 1)
	select {
	case got := <-done:
		t.Fatalf("before 5 s: %+v", got)
	case <-time.After(50 * time.Millisecond):
	}
	s.clock.Advance(1)
	if got := <-done; !got.isError || !strings.Contains(got.text, "not rendering") {
		t.Errorf("at 5 s: %+v", got)
	}
	s.frame()
	equal(t, "blocked", s.blocked(), false)

	done = s.begin(t.Context(), "press_key", `{"key":"w"}`)
	s.frame()
	s.eventually(func() bool {
		s.clock.Advance(time.Second)
		return len(done) > 0
	})
	s.frame()
	equal(t, "keys after the game has resumed", len(s.frame().Keys), 0)
}

// gated is a picture whose pixels cannot be read until it is opened.
type gated struct {
	image.Image
	reading chan struct{}
	opened  chan struct{}
	once    *sync.Once
}

func (g gated) At(x, y int) color.Color {
	g.once.Do(func() { close(g.reading) })
	<-g.opened
	return g.Image.At(x, y)
}

func TestFramesGoOnWhileAPictureIsEncoded(t *testing.T) {
	s := newStage(t)
	picture := gated{s.game.picture, make(chan struct{}), make(chan struct{}), new(sync.Once)}
	s.game.picture = picture
	done := s.begin(t.Context(), "view_frame", `{}`)
	s.frame() // it would never return if it encoded
	<-picture.reading
	s.frame()
	close(picture.opened)
	got := <-done
	config, err := png.DecodeConfig(bytes.NewReader(got.pictures[0]))
	equal(t, "the answer", []any{got.text, config.Width, err}, []any{"", 200, nil})
}

func TestScreenshot(t *testing.T) {
	t.Chdir(t.TempDir())
	s := newStage(t)
	for range 2 {
		s.answers("screenshot", `{}`, "wrote 200x100 to ")
	}
	if _, err := os.Stat("okinawa-screenshot.png"); err != nil {
		t.Error(err)
	}
	_ = os.WriteFile("sprites.png", []byte("art"), 0o644)
	s.refuses("screenshot", `{"path":"sprites.png"}`, "did not write it")
	s.refuses("screenshot", `{"path":"../a.png"}`, "outside the root")
	s.game.picture = nil
	s.refuses("view_frame", `{}`, "no picture")
}

func TestOwnToolsRunOnTheGamesThread(t *testing.T) {
	s := newStage(t)
	lives := 3
	type args struct {
		Split int `json:"split"`
	}
	s.AddTool(tool.New(tool.Spec{Name: "share"}, func(_ context.Context, _ *tool.Call, a args) (*tool.Result, error) {
		return tool.JSON(map[string]int{"each": lives / a.Split})
	}))
	done := s.begin(t.Context(), "share", `{"split":2}`)
	lives = 8
	equal(t, "the answer", s.finish(done).text, `{"each":4}`)
	s.refuses("share", `{}`, "divide by zero")
	s.AddCommand("crash", "", func(args []string) error { return errors.New(args[0]) })
	s.refuses("console", `{"line":"crash"}`, "index out of range")
	s.refuses("steal", `{}`, `there is no tool "steal"`)
	listed, _ := s.client.ListTools(t.Context(), nil)
	equal(t, "tools", len(listed.Tools), 14)
}

func TestQuitRepliesFirst(t *testing.T) {
	for name, arguments := range map[string]string{"quit": `{}`, "console": `{"line":"quit"}`} {
		s := newStage(t)
		runningAtReply := make(chan bool, 1)
		go newToolbox(s.App).call(t.Context(), name, []byte(arguments), func(*tool.Result) { runningAtReply <- s.Running() })
		s.eventually(s.queue.waiting.Load)
		s.frame()
		equal(t, "running at the reply", <-runningAtReply, true)
		s.eventually(func() bool { return !s.Running() })
	}
}
