package explore

import (
	"context"
	"iter"
	"slices"
)

// lateness is how long a way that no longer works is played on, in case it only gets there later.
const lateness = 60

// Mend looks for a small change that makes some steps work again, in tries that add up to some frames. It
// returns nil if there is none. Its answer is the same on any machine.
func (search *Search) Mend(ctx context.Context, steps Steps, judge Judge, frames int) (Steps, error) {
	if len(steps) == 0 {
		return nil, nil
	}
	s := newShrinker(ctx, search.workers, search.start, slices.Clone(steps).Then(Step{steps[len(steps)-1].Move, lateness}), judge, frames)
	s.isMending = true
	s.sweep(0, func(int) iter.Seq[Steps] {
		return slices.Values([]Steps{s.steps, slices.Clone(steps).Then(Step{Frames: lateness})})
	})
	for _, by := range [...]int{1, 2, 3, 4, 6, 9} {
		s.sweep(1, func(i int) iter.Seq[Steps] { return s.timingChanges(i, by) })
	}
	if !s.isMended {
		return nil, s.err
	}
	return s.steps, s.err
}

// timingChanges make a step longer or shorter by some frames, alone or at the cost of the next.
func (s *shrinker) timingChanges(i, by int) iter.Seq[Steps] {
	return func(yield func(Steps) bool) {
		for _, change := range [...][2]int{{by, 0}, {-by, 0}, {by, -by}, {-by, by}} {
			rest := slices.Clone(s.steps[i:])
			if len(rest) < 2 {
				return
			}
			rest[0].Frames, rest[1].Frames = rest[0].Frames+change[0], rest[1].Frames+change[1]
			if rest[0].Frames >= 0 && rest[1].Frames >= 0 && !yield(rest) {
				return
			}
		}
	}
}
