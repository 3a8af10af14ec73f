package explore

import (
	"cmp"
	"slices"
)

// trip is some play from a state that an earlier trip passed through.
type trip struct {
	from state
	// start is the frames before it.
	start int
	// stepsBefore is about how many steps lead to it.
	stepsBefore int
	steps       Steps
	style       style
	// kept are the snapshots that there are of it.
	kept []*kept
}

// state is a moment of a trip. It is had again by replaying, so it takes no memory of its own.
type state struct {
	trip *trip
	// frame counts from the start of the search.
	frame int
}

// steps returns about how many steps lead to a state.
func (s state) steps() int {
	count, frame := s.trip.stepsBefore, s.trip.start
	for _, step := range s.trip.steps {
		if frame >= s.frame {
			break
		}
		count, frame = count+1, frame+step.Frames
	}
	return count
}

// cost is how long the way to a state is, for someone who has to read it.
func (s state) cost() int { return s.frame + stepCost/2*s.steps() }

// stepsFrom returns the way to a state from an earlier frame.
func (s state) stepsFrom(frame int) (steps Steps) {
	var parts []Steps
	for ; s.frame > frame; s = s.trip.from {
		parts = append(parts, s.trip.steps.between(frame-s.trip.start, s.frame-s.trip.start))
	}
	for _, part := range slices.Backward(parts) {
		steps = steps.Then(part...)
	}
	return steps
}

// earlier returns a state at least some frames back. It rounds, so that snapshots serve again.
func (s state) earlier(frames int) state {
	const grain = 4
	frame := max(s.frame-frames, 0) / grain * grain
	for s.trip.start >= frame && s.trip.from.trip != nil {
		s = s.trip.from
	}
	return state{s.trip, frame}
}

// lastMove returns what is held in a state.
func (s state) lastMove() Move {
	if steps := s.stepsFrom(max(s.frame-1, 0)); len(steps) > 0 {
		return steps[0].Move
	}
	return Move{}
}

// kept is a snapshot of a state.
type kept struct {
	Snapshot
	state
	// saves is the frames that it took to get there, and worth that plus the cache's age at its last use.
	saves, worth int
	// users counts the tasks that will restore it.
	users int
}

// cache holds snapshots within a budget. It drops the one that is worth least (the GreedyDual rule).
type cache struct {
	budget, size int
	// all leaves out the start, which is never dropped.
	all   []*kept
	age   int
	spare []Snapshot
}

// borrow returns the last snapshot on the way to a state. The caller gives it back by its users.
func (c *cache) borrow(s state) (nearest *kept) {
	for ; nearest == nil; s = s.trip.from {
		for _, k := range s.trip.kept {
			if k.frame <= s.frame && (nearest == nil || k.frame > nearest.frame) {
				nearest = k
			}
		}
	}
	nearest.users++
	nearest.worth = c.age + nearest.saves
	return nearest
}

// takeSpare returns a snapshot whose memory can be used again, or nil.
func (c *cache) takeSpare() (spare Snapshot) {
	if last := len(c.spare) - 1; last >= 0 {
		spare, c.spare = c.spare[last], c.spare[:last]
	}
	return spare
}

func (c *cache) add(k *kept) {
	k.worth = c.age + k.saves
	k.trip.kept, c.all, c.size = append(k.trip.kept, k), append(c.all, k), c.size+k.Size()
	if c.size <= c.budget {
		return
	}
	// Dropping several at once shares the cost of sorting.
	slices.SortStableFunc(c.all, func(a, b *kept) int { return cmp.Compare(a.worth, b.worth) })
	c.spare = nil
	c.all = slices.DeleteFunc(c.all, func(old *kept) bool {
		if old.users > 0 || c.size <= c.budget-c.budget/16 {
			return false
		}
		old.trip.kept = slices.DeleteFunc(old.trip.kept, func(other *kept) bool { return other == old })
		c.age, c.size, c.spare = max(c.age, old.worth), c.size-old.Size(), append(c.spare, old.Snapshot)
		return true
	})
}
