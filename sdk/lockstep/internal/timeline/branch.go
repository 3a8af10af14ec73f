package timeline

import (
	"iter"
	"sort"
)

// Branch is one line of play. It shares its parent's past up to its fork.
type Branch struct {
	// ID, Parent and Fork never change.
	ID     int
	Parent *Branch
	Fork   Moment

	End   Moment
	spans []placedSpan
}

type placedSpan struct {
	Span
	start Moment
}

// Owner returns the branch on which a place in b's past was first reached.
func (b *Branch) Owner(at int) *Branch {
	for b.Parent != nil && at <= b.Fork.At {
		b = b.Parent
	}
	return b
}

// Shares reports whether a place on b is the same place on another branch.
func (b *Branch) Shares(at int, other *Branch) bool { return b.Owner(at) == other.Owner(at) }

// Between yields what was played from one place to another, cut to fit.
func (b *Branch) Between(from, to int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from < to {
			owner := b.Owner(from + 1)
			s := owner.spanAt(from)
			if s.Frames > 0 {
				s.Frames = min(s.start.At+s.Frames, to, b.leaves(owner)) - from
			}
			if !yield(s.Span) {
				return
			}
			from += max(s.Frames, 1)
		}
	}
}

// leaves returns the place where b's past parts from one of its ancestors.
func (b *Branch) leaves(ancestor *Branch) int {
	at := b.End.At
	for ; b != ancestor; b = b.Parent {
		at = b.Fork.At
	}
	return at
}

// spanAt returns the branch's own span that goes on from a place.
func (b *Branch) spanAt(at int) placedSpan {
	return b.spans[sort.Search(len(b.spans), func(i int) bool { return b.spans[i].start.At > at })-1]
}

// MomentAt returns the moment at a place, which must be no later than the branch's end.
func (b *Branch) MomentAt(at int) Moment {
	if at == 0 {
		return Moment{}
	}
	s := b.Owner(at).spanAt(at - 1)
	return Moment{at, s.start.Frame + min(at-s.start.At, s.Frames)}
}

// PlaceOf returns the last place in a frame: after that frame, and after any edits that followed it.
func (b *Branch) PlaceOf(frame int) int {
	return sort.Search(b.End.At, func(at int) bool { return b.MomentAt(at+1).Frame > frame })
}

// Frames is the frames from one to another, both included.
type Frames struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// PlayedByPerson returns those of the branch's own frames.
func (b *Branch) PlayedByPerson() []Frames {
	played := []Frames{}
	for _, s := range b.spans {
		if last := len(played) - 1; s.Person && last >= 0 && played[last].To == s.start.Frame {
			played[last].To += s.Frames
		} else if s.Person {
			played = append(played, Frames{s.start.Frame + 1, s.start.Frame + s.Frames})
		}
	}
	return played
}

// Outline gives a branch's own frames: those after From, up to To.
type Outline struct {
	Branch int  `json:"branch"`
	Parent *int `json:"parent,omitempty"`
	From   int  `json:"from"`
	To     int  `json:"to"`
}

// Outline describes the branch for a result.
func (b *Branch) Outline() Outline {
	outline := Outline{Branch: b.ID, From: b.Fork.Frame, To: b.End.Frame}
	if b.Parent != nil {
		outline.Parent = &b.Parent.ID
	}
	return outline
}
