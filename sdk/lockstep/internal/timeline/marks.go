package timeline

import (
	"slices"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// Mark says what the play from one place to another was for.
type Mark struct {
	Branch int `json:"branch"`
	From   int `json:"from"`
	To     int `json:"to"`
	// Most is the frames that a step with until asked for.
	Most int `json:"most,omitempty"`
	replay.Aim
}

// Mark marks the play from a place up to the present.
func (t *Timeline) Mark(from, most int, aim replay.Aim) {
	t.Marks = append(slices.Clip(t.Marks), Mark{t.Branch.ID, from, t.Now.At, most, aim})
}

// MarksSoFar returns, in order, those that lie wholly on the way to the present. None overlaps another.
func (t *Timeline) MarksSoFar() (marks []Mark) {
	end := 0
	for _, m := range t.Marks {
		if m.From >= end && m.To <= t.Now.At && t.Branch.Shares(m.To, t.Branches[m.Branch]) {
			marks, end = append(marks, m), m.To
		}
	}
	return marks
}
