package lockstep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestAPersonPlaysAtTrueSpeedOnTheTimeline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.call("boot", `{"rom_path":"sample","seed":1}`)
		p.call("step", `{"frames":2}`)
		open, _ := p.backend.sessions.Find(&tool.Call{}, "s1")
		ctx, handBack := context.WithCancel(t.Context())
		controls, over := make(chan sdk.Controls, 8), make(chan error)
		go func() {
			over <- session.TakeOver(ctx, controls, func(ctx context.Context, work func(*session.Session) error) error { return visit(ctx, open, work) })
		}()
		tap := func() {
			controls <- sdk.Controls{Buttons: []string{"a"}}
			controls <- sdk.Controls{}
		}

		// The toy runs at 10 frames a second, and the first is at once.
		time.Sleep(950 * time.Millisecond)
		if got := fmt.Sprint(p.call("read", `{"globals":["x"]}`)["person_played"]); got != "[map[branch:0 from:3 to:12]]" {
			t.Errorf("in a second the person played %s", got)
		}
		tap()
		tap()
		time.Sleep(time.Second)
		tap() // in the last instant
		handBack()
		if err := <-over; err != nil {
			t.Fatal(err)
		}
		got := p.call("read", `{"globals":["x"]}`)
		if want := "map[person_played:[map[branch:0 from:13 to:24]] values:map[x:3]]"; fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
		if got := p.call("screen", `{}`)["person_played"]; got != nil {
			t.Errorf("the agent is told again: %v", got)
		}

		entries, _ := new(run.Journal).CatchUp(open.State.Run)
		restored, err := session.Restore(p.backend.pool, p.backend.engine, entries)
		if err != nil {
			t.Fatal(err)
		}
		defer restored.Close()
		_, _ = restored.Live(t.Context())
		result, _ := restored.Answer(t.Context(), session.Reply{})
		restored.ReportPerson(t.Context(), result)
		if screen := p.call("screen", `{}`)["screen"].(string); !strings.Contains(result.Text, screen) || !strings.Contains(result.Text, `[{"from":3,"to":24,"branch":0}]`) {
			t.Errorf("played again from the journal, it gives %s", result.Text)
		}
	})
}

func TestTheHostGetsEachPressOfAPersonAtOnce(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	open, _ := p.backend.sessions.Find(&tool.Call{}, "s1")
	var published []int
	for _, buttons := range [][]string{nil, {"a"}, {"a"}, {"a"}, nil, nil} {
		if err := open.State.StepForPerson(t.Context(), game.Batch{Spans: []game.Span{{Input: game.Input{Buttons: buttons}, Frames: 1}}}, true); err != nil {
			t.Fatal(err)
		}
		published = append(published, open.State.Summary().Frame)
	}
	if want := []int{0, 2, 2, 2, 5, 5}; !slices.Equal(published, want) {
		t.Errorf("after each frame the host had %v of them, want %v", published, want)
	}
}
