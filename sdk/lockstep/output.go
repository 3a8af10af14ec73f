package lockstep

import (
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/sdk/tool"
)

const logList = "log"

// maxDistinct bounds a list of [Output.NoteOnce].
const maxDistinct = 32

// Output takes what a game says, for the next result. Frames that are replayed say nothing again.
// Call it only from inside the game's own methods.
type Output struct {
	muted bool
	// tap, when set, gets the log too, muted or not.
	tap *tool.Log
	// direct, when set, gets each line in place of the lists.
	direct func(list, line string)
	// unshown is the log that the viewer has yet to get.
	unshown  tool.Log
	lists    map[string]*tool.Log
	distinct map[string][]string
}

// Log adds a line to the result's "log".
func (o *Output) Log(line string) { o.Note(logList, line) }

// Note adds a line to a list of the result. Apart from the log, a list is there only when it has lines.
func (o *Output) Note(list, line string) {
	if o.tap != nil && list == logList {
		o.tap.Add(line)
	}
	switch {
	case o.muted:
	case o.direct != nil:
		o.direct(list, line)
	default:
		o.list(list).Add(line)
		o.unshown.Add(line)
	}
}

func (o *Output) list(name string) *tool.Log {
	if o.lists == nil {
		o.lists = map[string]*tool.Log{}
	}
	if o.lists[name] == nil {
		o.lists[name] = &tool.Log{}
	}
	return o.lists[name]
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
	o.list(logList)
	for _, name := range slices.Sorted(maps.Keys(o.lists)) {
		lines, dropped := o.lists[name].Take()
		if into.put(name, lines); dropped > 0 {
			into.put(name+"_dropped", dropped)
		}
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
