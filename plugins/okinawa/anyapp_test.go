package okinawa

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// The variables of TestAnyApp, which docs/okinawa.md describes.
const (
	appVariable   = "OKINAWA_TEST_URL"
	keyVariable   = "OKINAWA_TEST_KEY"
	stallVariable = "OKINAWA_TEST_STALL"
)

// subject is an app that moves while key is held, and otherwise stands still.
type subject struct {
	url, key string
	// stall, if not nil, stops the rendering for 7 s or more, and returns when that is over.
	stall func() error
}

func TestAnyApp(t *testing.T) {
	s := subject{url: os.Getenv(appVariable), key: cmp.Or(os.Getenv(keyVariable), "w")}
	if s.url == "" {
		t.Skip("set " + appVariable + " to the address of a running app")
	}
	if command := os.Getenv(stallVariable); command != "" {
		s.stall = func() error { return exec.Command("sh", "-c", command).Run() }
	}
	s.run(t, "quirks", checkQuirks)
	s.run(t, "shortest presses", func(c *checker) { checkShortestPresses(c, 20, 20) })
	s.run(t, "viewer's taps", func(c *checker) { checkTaps(c, 20, 20) })
	s.run(t, "cancelled press", func(c *checker) { checkCancelledPress(c, 10, 300*time.Millisecond) })
	s.run(t, "stall", checkStall)
	s.run(t, "watching", checkWatching)
}

// The machine may be busy, so the mock is held to what happens, and not to how soon.
func TestMockLikeAnyApp(t *testing.T) {
	t.Parallel()
	for name, check := range map[string]func(*checker){
		"quirks":           checkQuirks,
		"shortest presses": func(c *checker) { checkShortestPresses(c, 5, 4) },
		"viewer's taps":    func(c *checker) { checkTaps(c, 5, 4) },
		"cancelled press":  func(c *checker) { checkCancelledPress(c, 1, 3*time.Second) },
		"stall":            checkStall,
	} {
		e := startEngine(t)
		e.set(func() { e.frameTime = time.Second / 10 })
		subject{url: e.address, key: "w", stall: func() error {
			e.set(func() { e.stalled = true })
			time.Sleep(8 * time.Second)
			e.set(func() { e.stalled = false })
			return nil
		}}.run(t, name, func(c *checker) {
			c.t.Parallel()
			check(c)
		})
	}
}

// checker drives a subject as an agent, and looks at it directly.
type checker struct {
	subject
	*agent
	direct  *link
	library bool
}

func (s subject) run(t *testing.T, name string, check func(*checker)) {
	t.Run(name, func(t *testing.T) {
		at, err := resolve("", s.url)
		if err != nil {
			t.Fatal(err)
		}
		c := &checker{subject: s, agent: newAgent(t, s.url), direct: newLink(at)}
		defer c.direct.close()
		listed, err := c.direct.list(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		c.library = listed.Meta[wire.LibraryKey] == true
		c.call("get_state", `{}`)
		check(c)
	})
}

func (c *checker) askDirectly(name, arguments string) (*reply, error) {
	result, err := c.direct.call(c.t.Context(), name, json.RawMessage(arguments))
	if err != nil {
		return nil, err
	}
	return readReply(result)
}

// pose is answered at the end of the next frame.
func (c *checker) pose() string {
	r, err := c.askDirectly("get_state", `{}`)
	if err != nil {
		c.t.Fatal(err)
	}
	var state map[string]json.RawMessage
	_ = json.Unmarshal(r.object, &state)
	return fmt.Sprintf("%s %s %s", state["position"], state["rotation_deg"], state["view"])
}

func (c *checker) press(ms int) string { return fmt.Sprintf(`{"key":%q,"duration_ms":%d}`, c.key, ms) }

// untilMoving returns once the key is seen to be down.
func (c *checker) untilMoving() {
	still := c.pose()
	eventually(c.t, c.key+" moves the camera", func() bool { return c.pose() != still })
}

// untilStill returns the ends of the last frame that moved, and of the one after. The app read the key
// as up between them: near the first if it spends its frames drawing, near the second if waiting.
func (c *checker) untilStill() (moved, still time.Time) {
	last := c.pose()
	for moved = time.Now(); still.IsZero() || time.Since(still) < 500*time.Millisecond; {
		if now := c.pose(); now != last {
			last, moved, still = now, time.Now(), time.Time{}
		} else if still.IsZero() {
			still = time.Now()
		}
	}
	return moved, still
}

// whileStalled runs work within the stall.
func (c *checker) whileStalled(work func()) {
	if c.stall == nil {
		c.t.Skip("set " + stallVariable + " to a command that stops the app's rendering for 7 s")
	}
	over := make(chan error, 1)
	go func() { over <- c.stall() }()
	time.Sleep(700 * time.Millisecond)
	work()
	if err := <-over; err != nil {
		c.t.Fatal(err)
	}
}

// checkQuirks is what the plugin is built around, asked of the engine itself.
func checkQuirks(c *checker) {
	if c.library {
		c.t.Skip("an inapp game has none of the engine's quirks")
	}
	before := c.pose()
	_, err := c.askDirectly("press_key", c.press(0))
	equal(c.t, "a press shorter than a frame succeeds and does nothing", []any{err, c.pose()}, []any{nil, before})

	began := time.Now()
	go func() { _, _ = c.askDirectly("press_key", c.press(1500)) }()
	c.untilMoving()
	_, _ = c.askDirectly("press_key", c.press(1))
	_, still := c.untilStill()
	equal(c.t, "a second press leaves the first to run its course", still.Sub(began) >= 1500*time.Millisecond, true)

	before = c.pose()
	c.whileStalled(func() {
		// It outlasts the capture that is queued with it.
		go func() { _, _ = c.askDirectly("press_key", c.press(2000)) }()
		_, err := c.askDirectly("view_frame", `{}`)
		equal(c.t, "a stalled capture", fmt.Sprint(err), "view_frame: capture failed")
	})
	c.untilStill()
	equal(c.t, "a call that timed out runs later", c.pose() != before, true)
}

func checkShortestPresses(c *checker, presses, least int) {
	landed, warned := 0, 0
	for range presses {
		before := c.pose()
		got := c.call("press_key", c.press(0))
		if strings.Contains(got.text, `"warning"`) {
			warned++
		}
		if c.pose() != before {
			landed++
		}
	}
	if c.t.Logf("%d of %d landed, %d with a warning", landed, presses, warned); landed < least {
		c.t.Fail()
	}
	equal(c.t, "the pose with no key down", c.pose(), c.pose())
}

func checkTaps(c *checker, taps, least int) {
	go c.host.Act(c.t.Context(), "okinawa", "s1", pluginpb.ActionTakeOver, nil)
	c.sees("the take-over", func(e *pluginpb.Event) bool { return e.GetTakenOver().GetActive() })
	landed := 0
	for range taps {
		before := c.pose()
		for _, held := range []string{fmt.Sprintf(`{"keys":[%q]}`, c.key), `{}`} {
			if result := c.host.Act(c.t.Context(), "okinawa", "s1", pluginpb.ActionInput, json.RawMessage(held)); result.IsError {
				c.t.Fatal(result.Text)
			}
		}
		eventually(c.t, "the tap is over", func() bool { return strings.Contains(c.call("get_state", `{}`).text, "person_played") })
		if c.pose() != before {
			landed++
		}
	}
	if c.t.Logf("%d of %d landed", landed, taps); landed < least {
		c.t.Fail()
	}
}

func checkCancelledPress(c *checker, presses int, limit time.Duration) {
	var lastMoved, firstStill time.Duration
	for i := range presses {
		ctx, cancel := context.WithCancel(c.t.Context())
		go c.try(ctx, "press_key", c.press(5000))
		c.untilMoving()
		time.Sleep(time.Duration(300+11*i) * time.Millisecond) // at each point of a slow frame
		cancel()
		cancelled := time.Now()
		moved, still := c.untilStill()
		lastMoved, firstStill = max(lastMoved, moved.Sub(cancelled)), max(firstStill, still.Sub(cancelled))
	}
	c.t.Logf("at worst in %d, the last frame that moved ended after %d ms, and the next after %d ms", presses, lastMoved.Milliseconds(), firstStill.Milliseconds())
	if lastMoved > limit {
		c.t.Fail()
	}
}

func checkStall(c *checker) {
	c.call("connect", `{}`)
	before := c.pose()
	c.whileStalled(func() {
		began, done := time.Now(), make(chan struct{})
		go func() {
			defer close(done)
			c.refuses("view_frame", `{"session_id":"s1"}`, "the app is not rendering")
		}()
		c.refuses("press_key", c.press(500), "the app is not rendering")
		<-done
		c.t.Logf("named in %.1f s", time.Since(began).Seconds())
		c.sees("the stall", isStalled)
	})
	c.untilStill()
	equal(c.t, "the pose after a press that timed out", c.pose(), before)
	c.call("view_frame", `{}`)
}

// checkWatching counts frames by asking for each, as not every build keeps their times.
func checkWatching(c *checker) {
	const stretch = 20 * time.Second
	meanFrame := func() float64 {
		frames := 0
		for began := time.Now(); time.Since(began) < stretch; frames++ {
			c.pose()
		}
		return 1000 * stretch.Seconds() / float64(frames)
	}
	before := meanFrame()
	stop := c.host.Watch("s1")
	watched := meanFrame()
	stop()
	alone := (before + meanFrame()) / 2
	added := 100 * (watched/alone - 1)
	if c.t.Logf("%.2f ms alone, %.2f ms watched (%+.1f%%), with %d pictures", alone, watched, added, c.count(isFrame)); added >= 5 {
		c.t.Fail()
	}
}
