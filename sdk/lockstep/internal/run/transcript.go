package run

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// maxDistinct bounds a list of [game.Output.NoteOnce].
const maxDistinct = 32

// Transcript gathers what a game says, for the next result and for the viewer. It is safe for
// concurrent use, and the zero value is empty.
type Transcript struct {
	// Instead, unless it is nil, gets each line in its place. It is set before the game boots.
	Instead game.Listener

	mu       sync.Mutex
	lists    map[string]*tool.Log
	distinct map[string][]string
	// unshown is what the viewer has yet to get.
	unshown tool.Log
}

// Add is a [game.Listener].
func (t *Transcript) Add(list, line string, once bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lists == nil {
		t.lists, t.distinct = map[string]*tool.Log{}, map[string][]string{}
	}
	if once {
		if seen := t.distinct[list]; len(seen) >= maxDistinct || slices.Contains(seen, line) {
			return
		}
		t.distinct[list] = append(t.distinct[list], line)
	}
	if t.Instead != nil {
		t.Instead(list, line, once)
		return
	}
	if t.lists[list] == nil {
		t.lists[list] = &tool.Log{}
	}
	t.lists[list].Add(line)
	if list != game.SoundsList { // the viewer has those on its timeline
		t.unshown.Add(line)
	}
}

// Take empties the lists into a result. The log is always among them.
func (t *Transcript) Take(into *tool.Object) {
	t.mu.Lock()
	defer t.mu.Unlock()
	lists := map[string]*tool.Log{game.LogList: {}}
	maps.Copy(lists, t.lists)
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		lines, dropped := lists[name].Take()
		if into.Put(name, lines); dropped > 0 {
			into.Put(name+"_dropped", dropped)
		}
	}
	t.lists, t.distinct = nil, nil
}

// TakeUnshown returns the lines, of every list but the sounds, that have come since it was last called.
func (t *Transcript) TakeUnshown() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines, dropped := t.unshown.Take()
	if dropped > 0 {
		lines = append(lines, fmt.Sprintf("(%d lines from the middle of the last %d were not kept)", dropped, dropped+len(lines)))
	}
	return lines
}

// Discard forgets what has been said since the last result.
func (t *Transcript) Discard() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lists, t.distinct, t.unshown = nil, nil, tool.Log{}
}
