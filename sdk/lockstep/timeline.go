package lockstep

import (
	"iter"
	"slices"
	"sort"
)

// span is a run of frames with one input, or else one edit.
type span struct {
	Frames int    `json:"frames,omitempty"`
	Input  Input  `json:"input,omitzero"`
	Edit   string `json:"edit,omitempty"`
	// Person marks what was played in the viewer, not by an agent.
	Person bool `json:"person,omitempty"`
}

// moment is a place on a branch. An edit takes no frame, so frames alone cannot name one.
type moment struct {
	// at counts the frames and the edits before it.
	at    int
	frame int
}

func (m moment) after(s span) moment {
	return moment{m.at + max(s.Frames, 1), m.frame + s.Frames}
}

// branch is one line of play. It shares its parent's past up to its fork, and only ever grows.
type branch struct {
	id     int
	parent *branch
	fork   moment
	spans  []placedSpan
	end    moment
}

type placedSpan struct {
	span
	start moment
}

// timeline is all that has been played in a session, and where in that the game stands.
type timeline struct {
	branches []*branch
	branch   *branch
	now      moment
}

func newTimeline() timeline {
	first := &branch{}
	return timeline{branches: []*branch{first}, branch: first}
}

// rewound returns the same branches, with the present at the start.
func (t *timeline) rewound() timeline { return timeline{branches: t.branches, branch: t.branch} }

// record adds a span at the present. In the past, that starts a branch.
func (t *timeline) record(s span) {
	if t.now != t.branch.end {
		t.branch = &branch{id: len(t.branches), parent: t.branch.owner(t.now.at), fork: t.now}
		t.branches = append(t.branches, t.branch)
	}
	b := t.branch
	if last := len(b.spans) - 1; last >= 0 && b.spans[last].continuesWith(s) {
		b.spans[last].Frames += s.Frames
	} else {
		b.spans = append(b.spans, placedSpan{s, t.now})
	}
	t.now = t.now.after(s)
	b.end = t.now
}

func (s span) continuesWith(next span) bool {
	return s.Frames > 0 && next.Frames > 0 && s.Person == next.Person && s.Input.equal(next.Input)
}

func (in Input) equal(other Input) bool {
	samePointer := in.Pointer == other.Pointer || in.Pointer != nil && other.Pointer != nil && *in.Pointer == *other.Pointer
	return in.Buttons == other.Buttons && samePointer && slices.Equal(in.Keys, other.Keys)
}

// owner returns the branch on which a place in b's past was first reached.
func (b *branch) owner(at int) *branch {
	for b.parent != nil && at <= b.fork.at {
		b = b.parent
	}
	return b
}

// between yields what was played from one place to another, cut to fit.
func (b *branch) between(from, to int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from < to {
			owner := b.owner(from + 1)
			s := owner.spanAt(from)
			if s.Frames > 0 {
				s.Frames = min(s.start.at+s.Frames, to, b.leaves(owner)) - from
			}
			if !yield(s.span) {
				return
			}
			from += max(s.Frames, 1)
		}
	}
}

// leaves returns the place where b's past parts from one of its ancestors.
func (b *branch) leaves(ancestor *branch) int {
	at := b.end.at
	for ; b != ancestor; b = b.parent {
		at = b.fork.at
	}
	return at
}

// spanAt returns the branch's own span that goes on from a place.
func (b *branch) spanAt(at int) placedSpan {
	return b.spans[sort.Search(len(b.spans), func(i int) bool { return b.spans[i].start.at > at })-1]
}

// momentAt returns the moment at a place, which must be no later than the branch's end.
func (b *branch) momentAt(at int) moment {
	if at == 0 {
		return moment{}
	}
	s := b.owner(at).spanAt(at - 1)
	return moment{at, s.start.frame + min(at-s.start.at, s.Frames)}
}

// placeOf returns the last place in a frame: after that frame, and after any edits that followed it.
func (b *branch) placeOf(frame int) int {
	return sort.Search(b.end.at, func(at int) bool { return b.momentAt(at+1).frame > frame })
}
