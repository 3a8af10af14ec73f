package playback

import (
	"iter"
	"slices"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// Steps returns spans as the fewest steps that play takes.
func Steps(spans iter.Seq[timeline.Span]) (steps []replay.Step) {
	for _, s := range joined(spans) {
		for more := true; more; more = s.Frames > 0 {
			step := replay.Step{Input: s.Input, Frames: min(s.Frames, replay.MaxStepFrames), Edit: s.Edit, Person: s.Person}
			steps, s.Frames = append(steps, step), s.Frames-step.Frames
		}
	}
	return steps
}

func joined(spans iter.Seq[timeline.Span]) (all []timeline.Span) {
	for s := range spans {
		if last := len(all) - 1; last >= 0 && all[last].ContinuesWith(s) {
			all[last].Frames += s.Frames
		} else {
			all = append(all, s)
		}
	}
	return all
}

// spansOf is the reverse of [Steps]. A step with an aim goes as it did last.
func spansOf(steps []replay.Step) iter.Seq[timeline.Span] {
	return func(yield func(timeline.Span) bool) {
		for _, step := range steps {
			if step.Aim != nil {
				for s := range spansOf(step.Plain()) {
					if !yield(s) {
						return
					}
				}
				continue
			}
			spans := []timeline.Span{{Frames: step.Frames, Input: step.Input, Edit: step.Edit}}
			if step.Input != nil && step.Text != "" {
				spans = timeline.OfStep(*step.Input, step.Frames)
			}
			for _, s := range spans {
				if s.Person = step.Person; !yield(s) {
					return
				}
			}
		}
	}
}

// beginsWith reports whether some steps start with all of some others, whoever played them.
func beginsWith(steps, start []replay.Step) bool {
	plain := func(steps []replay.Step) []timeline.Span {
		steps = slices.Clone(steps)
		for i := range steps {
			steps[i].Person = false
		}
		return joined(spansOf(steps))
	}
	whole, part := plain(steps), plain(start)
	if len(part) > len(whole) {
		return false
	}
	for i, s := range part {
		held, other := s.Held(), whole[i].Held()
		if s.Edit != whole[i].Edit || !held.Equal(&other) || s.Frames > whole[i].Frames || s.Frames < whole[i].Frames && i < len(part)-1 {
			return false
		}
	}
	return true
}
