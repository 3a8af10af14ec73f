package lockstep

import (
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// maxDistinct bounds a list of [Output.NoteOnce].
const maxDistinct = 32

// Output takes what a game says, for the next result. Frames that are replayed say nothing again.
// Call it only from inside the game's own methods.
type Output struct {
	muted bool
	log   tool.Log
	// unshown is the log that the viewer has yet to get.
	unshown  tool.Log
	lists    map[string]*tool.Log
	distinct map[string][]string
}

// Log adds a line to the result's "log".
func (o *Output) Log(line string) {
	if !o.muted {
		o.log.Add(line)
		o.unshown.Add(line)
	}
}

// Note adds a line to another list of the result, which has that list only when there are lines.
func (o *Output) Note(list, line string) {
	if o.muted {
		return
	}
	if o.lists == nil {
		o.lists = map[string]*tool.Log{}
	}
	if o.lists[list] == nil {
		o.lists[list] = &tool.Log{}
	}
	o.lists[list].Add(line)
	o.unshown.Add(line)
}

// NoteOnce is Note for a list in which a line stands at most once.
func (o *Output) NoteOnce(list, line string) {
	if seen := o.distinct[list]; !o.muted && len(seen) < maxDistinct && !slices.Contains(seen, line) {
		if o.distinct == nil {
			o.distinct = map[string][]string{}
		}
		o.distinct[list] = append(seen, line)
		o.Note(list, line)
	}
}

// take empties the output into a result.
func (o *Output) take(into *object) {
	put := func(name string, log *tool.Log) {
		lines, dropped := log.Take()
		if into.put(name, lines); dropped > 0 {
			into.put(name+"_dropped", dropped)
		}
	}
	put("log", &o.log)
	for _, name := range slices.Sorted(maps.Keys(o.lists)) {
		put(name, o.lists[name])
	}
	o.lists, o.distinct = nil, nil
}

// discard forgets what has been said since the last result.
func (o *Output) discard() { *o = Output{} }

// quietly does work whose output is not wanted.
func (o *Output) quietly(work func()) {
	was := o.muted
	o.muted = true
	defer func() { o.muted = was }()
	work()
}
