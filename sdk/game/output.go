package game

import "sync/atomic"

// LogList is the list of a result that [Output.Log] adds to.
const LogList = "log"

// SoundsList is the list that names what has begun to play.
const SoundsList = "sounds"

// Output takes what a game says, for the next result. Frames that are replayed say nothing again, so a
// line must be given before the call that caused it returns. It is safe for concurrent use, and the zero
// value drops everything.
type Output struct{ listener atomic.Pointer[Listener] }

// Listener gets each line, with the list of a result that it is for. With once, it is not wanted there
// a second time.
type Listener func(list, line string, once bool)

// Log adds a line to the result's "log".
func (o *Output) Log(line string) { o.say(LogList, line, false) }

// Note adds a line to a list of the result. Apart from the log, a list is there only when it has lines.
func (o *Output) Note(list, line string) { o.say(list, line, false) }

// NoteOnce is Note for a list in which a line stands at most once.
func (o *Output) NoteOnce(list, line string) { o.say(list, line, true) }

// IsHeard reports whether lines go anywhere, for an engine that has to work to make them.
func (o *Output) IsHeard() bool { return o.listener.Load() != nil }

// SendTo is for whoever runs the game. It changes who listens, and returns who did. Either may be nil.
func (o *Output) SendTo(listener Listener) (was Listener) {
	next := &listener
	if listener == nil {
		next = nil
	}
	if old := o.listener.Swap(next); old != nil {
		return *old
	}
	return nil
}

func (o *Output) say(list, line string, once bool) {
	if listener := o.listener.Load(); listener != nil {
		(*listener)(list, line, once)
	}
}
