package session

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/sdk"
)

// However fast changes come, the game sees each press, and each click where it was made.
func TestNoPressIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		changes := make(chan sdk.Controls, 1000)
		player := inputQueue{changes: changes}
		made, seen := presses{}, presses{}
		frame := func() {
			held := player.next()
			controls := sdk.Controls{Buttons: held.Buttons, Keys: held.Keys}
			if m := held.Mouse; m != nil {
				controls.Pointer = &sdk.Pointer{X: float64(*m.X), Buttons: uint32(m.Buttons)}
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

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}
