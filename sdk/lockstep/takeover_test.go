package lockstep

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/sdk"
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
		go func() { over <- takeOver(ctx, open, controls) }()
		tap := func() {
			controls <- sdk.Controls{Buttons: []string{"a"}}
			controls <- sdk.Controls{}
		}

		// The toy runs at 10 frames a second, and the first is at once.
		time.Sleep(950 * time.Millisecond)
		if got := fmt.Sprint(p.call("read", `{"globals":["x"]}`)["person_played"]); got != "[map[from:3 to:12]]" {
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
		if want := "map[person_played:[map[from:13 to:24]] values:map[x:3]]"; fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
		if got := p.call("screen", `{}`)["person_played"]; got != nil {
			t.Errorf("the agent is told again: %v", got)
		}

		var fresh journal
		entries, _ := fresh.catchUp(open.State.run)
		restored, err := p.backend.engine.restoreRun(t.Context(), entries, p.backend.snapshots)
		if err != nil {
			t.Fatal(err)
		}
		if checksum(restored.game.Picture()) != checksum(open.State.game.Picture()) {
			t.Error("played again from the journal, the game differs")
		}
		if got := restored.lastPlayedByPerson(); !slices.Equal(got, []frameRange{{3, 24}}) {
			t.Errorf("the journal marks %v as the person's", got)
		}
	})
}

// However fast changes come, the game sees each press, and each click where it was made.
func TestNoPressIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		changes := make(chan sdk.Controls, 1000)
		player := hands{changes: changes}
		made, seen := presses{}, presses{}
		frame := func() {
			held := player.next()
			controls := sdk.Controls{Buttons: held.Buttons, Keys: held.Keys}
			if m := held.Mouse; m != nil {
				controls.Pointer = &sdk.Pointer{X: float64(m.X), Buttons: uint32(m.Buttons)}
			}
			seen.take(controls)
		}
		names := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.ID)
		for range rapid.IntRange(0, 40).Draw(t, "changes") {
			pointer := &sdk.Pointer{X: float64(rapid.IntRange(0, 3).Draw(t, "x")), Buttons: rapid.Uint32Range(0, 1).Draw(t, "mouse")}
			change := sdk.Controls{Buttons: names.Draw(t, "buttons"), Keys: names.Draw(t, "keys"), Pointer: pointer}
			made.take(change)
			changes <- change
			for range rapid.IntRange(0, 1).Draw(t, "frames") {
				frame()
			}
		}
		for player.hasMore() {
			frame()
		}
		if slices.Sort(made.all); !slices.Equal(made.all, slices.Sorted(slices.Values(seen.all))) {
			t.Fatalf("made %v\nseen %v", made.all, seen.all)
		}
	})
}

type presses struct {
	held sdk.Controls
	all  []string
}

func (p *presses) take(next sdk.Controls) {
	for kind, lists := range map[string][2][]string{"button": {p.held.Buttons, next.Buttons}, "key": {p.held.Keys, next.Keys}} {
		for _, name := range lists[1] {
			if !slices.Contains(lists[0], name) {
				p.all = append(p.all, kind+" "+name)
			}
		}
	}
	if pointerOf(next).Buttons > pointerOf(p.held).Buttons {
		p.all = append(p.all, fmt.Sprint("click at ", next.Pointer.X))
	}
	p.held = next
}
