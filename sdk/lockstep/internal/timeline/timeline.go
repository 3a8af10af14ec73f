package timeline

import (
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
)

// Span is a run of frames with one input, or else one edit.
type Span struct {
	Frames int `json:"frames,omitempty"`
	// Input is nil when nothing is held. Spans share it, so it never changes.
	Input *game.Input `json:"input,omitempty"`
	Edit  string      `json:"edit,omitempty"`
	// Person marks what was played in the viewer, not by an agent.
	Person bool `json:"person,omitempty"`
}

// Holding returns frames with a copy of an input.
func Holding(input game.Input, frames int) Span {
	if input.Equal(&game.Input{}) {
		return Span{Frames: frames}
	}
	return Span{Frames: frames, Input: &input}
}

// OfStep returns the spans of a step, whose text is typed only in its first frame.
func OfStep(input game.Input, frames int) []Span {
	if input.Text == "" || frames == 1 {
		return []Span{Holding(input, frames)}
	}
	rest := input
	rest.Text = ""
	return []Span{Holding(input, 1), Holding(rest, frames-1)}
}

// Held returns the span's input.
func (s Span) Held() game.Input {
	if s.Input == nil {
		return game.Input{}
	}
	return *s.Input
}

// ContinuesWith reports whether two spans in a row could be one. Text is typed once in a step, so two
// frames that type stay apart.
func (s Span) ContinuesWith(next Span) bool {
	a, b := s.Held(), next.Held()
	return s.Frames > 0 && next.Frames > 0 && s.Person == next.Person && a.Text == "" && a.Equal(&b)
}

// Moment is a place on a branch. An edit takes no frame, so frames alone cannot name one.
type Moment struct {
	// At counts the frames and the edits before it.
	At    int
	Frame int
}

// After returns the moment at the end of a span that starts at this one.
func (m Moment) After(s Span) Moment { return Moment{m.At + max(s.Frames, 1), m.Frame + s.Frames} }

// Later returns the moment some frames on.
func (m Moment) Later(frames int) Moment { return Moment{m.At + frames, m.Frame + frames} }

// Timeline is all that has been played in a session, and where in that the session stands.
type Timeline struct {
	Branches []*Branch
	Branch   *Branch
	Now      Moment
	// Marks are in the order in which they were made. Timelines share them, so they never change in place.
	Marks []Mark
}

// New returns a timeline on which nothing has been played.
func New() Timeline {
	first := &Branch{}
	return Timeline{Branches: []*Branch{first}, Branch: first}
}

// IsInThePast reports whether the branch goes on after the present.
func (t *Timeline) IsInThePast() bool { return t.Now != t.Branch.End }

// MoveTo makes a place the present.
func (t *Timeline) MoveTo(b *Branch, at int) { t.Branch, t.Now = b, b.MomentAt(at) }

// Record adds a span at the present. In the past, that starts a branch.
func (t *Timeline) Record(s Span) {
	if t.IsInThePast() {
		t.Branch = &Branch{ID: len(t.Branches), Parent: t.Branch.Owner(t.Now.At), Fork: t.Now}
		t.Branches = append(t.Branches, t.Branch)
	}
	b := t.Branch
	if last := len(b.spans) - 1; last >= 0 && b.spans[last].ContinuesWith(s) {
		b.spans[last].Frames += s.Frames
	} else {
		b.spans = append(b.spans, placedSpan{s, t.Now})
	}
	t.Now = t.Now.After(s)
	b.End = t.Now
}

// Bookmark is a state of a timeline that can be gone back to, as if nothing had been played since.
type Bookmark struct {
	Timeline
	end   Moment
	spans int
}

// Bookmark returns the timeline's state.
func (t *Timeline) Bookmark() Bookmark { return Bookmark{*t, t.Branch.End, len(t.Branch.spans)} }

// CutTo takes back what has been recorded since a bookmark, if the present has not been moved meanwhile.
func (t *Timeline) CutTo(mark Bookmark) {
	*t = mark.Timeline
	b := t.Branch
	t.Branches, b.spans, b.End = slices.Clip(t.Branches), b.spans[:mark.spans], mark.end
	if mark.spans > 0 {
		last := &b.spans[mark.spans-1]
		last.Frames = b.End.Frame - last.start.Frame
	}
}
