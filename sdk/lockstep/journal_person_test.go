package lockstep

import (
	"slices"
	"testing"

	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestTheHostGetsEachPressOfAPersonAtOnce(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample"}`)
	open, _ := p.backend.sessions.Find(&tool.Call{}, "s1")
	var journaled []int
	for _, buttons := range [][]string{nil, {"a"}, {"a"}, {"a"}, nil, nil} {
		open.State.stepForPerson(step{Buttons: buttons})
		journaled = append(journaled, open.State.journal.now.At)
	}
	if want := []int{0, 2, 2, 2, 5, 5}; !slices.Equal(journaled, want) {
		t.Errorf("after each frame the host had %v of them, want %v", journaled, want)
	}
}
