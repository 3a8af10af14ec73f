package okinawa

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// takeOver returns what gives the result of the take-over, once that has ended.
func (a *agent) takeOver(ctx context.Context) <-chan *tool.Result {
	over := make(chan *tool.Result, 1)
	go func() { over <- a.host.Act(ctx, "okinawa", "s1", pluginpb.ActionTakeOver, nil) }()
	a.sees("the take-over", func(e *pluginpb.Event) bool { return e.GetTakenOver().GetActive() })
	return over
}

func (a *agent) types(keys ...string) {
	for _, key := range keys {
		for _, held := range []string{fmt.Sprintf(`{"keys":[%q]}`, key), `{}`} {
			if result := a.host.Act(a.t.Context(), "okinawa", "s1", pluginpb.ActionInput, json.RawMessage(held)); result.IsError {
				a.t.Fatal(result.Text)
			}
		}
	}
}

func (a *agent) seesLogged(text string) {
	a.t.Helper()
	a.sees(text, func(e *pluginpb.Event) bool {
		return slices.ContainsFunc(e.GetLog().GetLines(), func(line string) bool { return strings.Contains(line, text) })
	})
}

func TestALibraryGameGetsEveryCharacter(t *testing.T) {
	a, _ := withDemo(t)
	defer a.host.Watch("s1")()
	a.takeOver(t.Context())
	a.types(strings.Split("` a _ B = , / é . 1 enter", " ")...)
	a.seesLogged("> a_B=,/é.1")
}

func TestTheEngineNeverRunsAnotherLineThanWasTyped(t *testing.T) {
	t.Parallel()
	e := startEngine(t)
	a := newAgent(t, e.address)
	a.call("get_state", `{}`)
	a.takeOver(t.Context())
	pressed := func(key string) (count int) {
		return strings.Count(strings.Join(e.received("press_keys"), " "), `"`+key+`"`)
	}

	// Its console may be open already.
	a.types("a", "/", "enter")
	a.seesLogged("Enter was held back")
	a.types("enter", "`", "a", "_", "=", "backspace", "B", "enter")
	a.seesLogged("> a_B")
	equal(t, "the lines that were run", e.received("console"), []string{`{"line":"a_B"}`})
	equal(t, "the presses of Enter and of Backspace", []int{pressed("enter"), pressed("backspace")}, []int{1, 2})
}

func TestEveryAgentHearsWhatAPersonDid(t *testing.T) {
	a, url := withDemo(t)
	a.call("connect", fmt.Sprintf(`{"url":%q}`, url))
	a.call("input", `{"enabled":false}`)
	a.host.Act(t.Context(), "okinawa", "s1", pluginpb.ActionReleaseInput, nil)
	a.answers("get_state", `{"session_id":"s2"}`, `"person_played":{"releases":1}`)

	defer a.host.Watch("s2")()
	held := make(chan answer, 1)
	go func() { held <- a.try(t.Context(), "press_key", `{"session_id":"s2","key":"a","duration_ms":60000}`) }()
	a.sees("the other session's key", func(e *pluginpb.Event) bool { return slices.Contains(e.GetInput().GetHeld(), "a") })
	ctx, handBack := context.WithCancel(t.Context())
	over := a.takeOver(ctx)
	if got := <-held; !strings.Contains(got.text, "cut short") {
		t.Errorf("the other session's long press: %s", got.text)
	}
	a.types("w")
	handBack()
	<-over
	a.sees("the hand-back", func(e *pluginpb.Event) bool { return e.GetTakenOver() != nil && !e.GetTakenOver().GetActive() })
	a.answers("disconnect", `{"session_id":"s1"}`, `"person_played":{"keys":1,"releases":1}`)
}

func TestATakeOverEndsWithItsApp(t *testing.T) {
	t.Parallel()
	e := startEngine(t)
	a := newAgent(t, e.address)
	a.call("input", `{"enabled":false}`)
	over := a.takeOver(t.Context())
	a.types("w")
	eventually(t, "the person is playing", func() bool { return strings.Contains(a.call("get_state", `{}`).text, "person_played") })
	a.forget()
	e.stop()
	if result := <-over; !result.IsError {
		t.Errorf("the person is told %s", result.Text)
	}
	a.sees("the end of the countdown", func(e *pluginpb.Event) bool { return e.GetGate() != nil && !e.GetGate().GetBlocked() })
	a.refuses("get_state", `{}`, `person_played: {"app_stopped":1}`)
}

type blankGame struct{}

func (blankGame) Window() inapp.Window { return inapp.Window{Width: 8, Height: 8} }
func (blankGame) Capture() image.Image { return image.NewGray(image.Rect(0, 0, 8, 8)) }

func TestALogIsFollowedWhileNoOneWatches(t *testing.T) {
	t.Parallel()
	app := inapp.New(blankGame{}, inapp.Options{})
	url, err := app.Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	bursts := make(chan string, 1)
	go func() {
		for ; app.Running(); time.Sleep(5 * time.Millisecond) {
			if app.BeginFrame(); len(bursts) > 0 {
				app.Printf("%s", <-bursts)
			}
			app.EndFrame()
		}
	}()
	a := newAgent(t, url)
	a.call("get_state", `{}`)
	for _, word := range []string{"first", "second"} {
		bursts <- word
		a.seesLogged(word)
	}
	bursts <- strings.Repeat("flood\n", 230)
	a.seesLogged("30 lines came too fast")
}
