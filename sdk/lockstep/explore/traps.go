package explore

import (
	"cmp"
	"context"
	"slices"
)

// Trap is a group of spots from which no exit was found.
type Trap struct {
	// Steps lead to its heart.
	Steps Steps
	// Spots is how many there are in the group.
	Spots int
	heart *spot
}

// Traps tries, from each spot of the chart, to play to an exit. That two states share a spot proves nothing,
// so the chart only says which to try first, and which way to go. unchecked counts the spots that there was
// no time to settle.
func (c *Chart) Traps(ctx context.Context) (traps []*Trap, unchecked int, err error) {
	queue := slices.Clone(c.spots)
	// A trap is where walks end up, so its heart is the most seen of the spots that lead nowhere.
	slices.SortStableFunc(queue, func(a, b *spot) int {
		return cmp.Or(cmp.Compare(b.distance/nowhere, a.distance/nowhere), cmp.Compare(b.seen, a.seen))
	})
	if c.spots[0].distance == nowhere { // the start stands for them all
		queue = c.spots[:1]
	}
	err = c.onEachWorker(func(w *worker) {
		for len(queue) > 0 && ctx.Err() == nil {
			s := queue[0]
			if queue = queue[1:]; !s.isLetGo && s.trap == nil {
				c.escape(ctx, w, s)
			}
		}
	})
	for _, s := range c.spots {
		if s.trap != nil {
			s.trap.Spots++
		} else if !s.isLetGo {
			unchecked++
		}
	}
	return c.traps, unchecked, err
}

// escape walks from one state until it gets out, or has seen all that there seems to be.
func (c *Chart) escape(ctx context.Context, w *worker, from *spot) {
	const mostFrames, distanceWeight = 2_000_000, 6
	patience := 1
	if from.distance != nowhere { // another state of its spot may have got out
		patience = 4
	}
	local := territoryOf(&footstep{identity: from.identity}, from.state)
	handicap := func(s *spot) int {
		if known := c.byIdentity[s.identity]; known != nil && from.distance != nowhere {
			return distanceWeight * min(known.distance, from.distance+len(local.spots))
		}
		return distanceWeight * (from.distance % nowhere)
	}
	for !local.isSettled(w, patience) {
		start := local.choose(w.Rand, handicap)
		last := start.footstep
		done := c.walk(ctx, w, start)
		if c.frames += done.frames; ctx.Err() != nil || local.frames > mostFrames || from.trap != nil {
			return
		}
		if local.add(done); c.release(from, last, done) {
			return
		}
	}
	c.enclose(from, &local)
}

// release marks the spots on the way from one, if its latest walk got out, and reports whether it did. Getting
// to a free spot that is well nearer to an exit counts too. A trap may share its edge with such a spot, but
// those just inside are then still tried in full.
func (c *Chart) release(from *spot, last *footstep, done walk) bool {
	const lead = 5
	nearest := -1
	for _, look := range done.looks {
		last = look.footstep
		if s := c.byIdentity[look.identity]; !done.isExit && s != nil && s.isFree && s.distance+lead <= from.distance%nowhere {
			nearest = s.distance + lead
			break
		}
	}
	if !done.isExit && nearest < 0 {
		return false
	}
	for ; last != nil; last = last.previous {
		if s := c.byIdentity[last.identity]; s != nil && s.distance >= nearest {
			s.isFree, s.isLetGo = s.isFree || done.isExit, true
		}
	}
	return true
}

// enclose makes a trap of a territory, or adds that to the trap which it overlaps.
func (c *Chart) enclose(heart *spot, local *territory) {
	var trap *Trap
	var members []*spot
	for _, s := range local.spots {
		if known := c.byIdentity[s.identity]; known != nil {
			trap, members = cmp.Or(trap, known.trap), append(members, known)
		}
	}
	if trap == nil {
		trap = &Trap{Steps: local.spots[0].stepsFrom(0), heart: heart}
		c.traps = append(c.traps, trap)
	}
	heart.trap = trap
	for i := 0; i < len(members); i++ {
		members[i].trap = cmp.Or(members[i].trap, trap)
		for s := range members[i].before { // those that lead only here
			if s.distance == nowhere && s.trap == nil && !s.isLetGo {
				s.trap, members = trap, append(members, s)
			}
		}
	}
}

// Tidy shortens the way into a trap, if no state of its heart has ever led anywhere.
func (c *Chart) Tidy(ctx context.Context, trap *Trap) (err error) {
	const frames = 40_000
	if trap.heart.distance != nowhere || trap.heart.isLetGo || c.workers[0].isReplayed {
		return nil
	}
	trap.Steps, err = newShrinker(ctx, c.workers, c.start, trap.Steps, func(w World, o Outcome) bool {
		var sight Sight
		w.Look(ctx, &sight)
		return o == Going && sight.Identity == trap.heart.identity
	}, frames).shrink()
	return err
}

// Proof is what came of trying every input in every state.
type Proof uint8

// The proofs.
const (
	Unproven Proof = iota // there were too many states, or they could not be told apart
	Closed                // none leads to an exit
	Open                  // one does
)

// Exhaust tries every combination of some buttons, a frame at a time, from the state that a world is in.
// fingerprint must tell apart any two states that could go on differently, or else fail.
func Exhaust(ctx context.Context, world World, buttons int, fingerprint func() (uint64, bool)) Proof {
	const mostButtons, mostStates = 8, 50_000
	start, here := world.Save(ctx, nil), Snapshot(nil)
	first, _ := fingerprint() // it cannot vouch for the frames before
	seen, queue := map[uint64]bool{first: true}, []Steps{nil}
	for ; len(queue) > 0; queue = queue[1:] {
		if buttons > mostButtons || len(seen) > mostStates {
			return Unproven
		}
		world.Restore(ctx, start)
		world.Redo(ctx, queue[0])
		here = world.Save(ctx, here)
		for held := range uint32(1) << buttons {
			step := Step{Move{Buttons: [2]uint32{held}}, 1}
			world.Restore(ctx, here)
			played, outcome := world.Step(ctx, step)
			if played == 0 || ctx.Err() != nil {
				return Unproven
			} else if outcome != Going {
				return Open
			}
			if next, ok := fingerprint(); !ok {
				return Unproven
			} else if !seen[next] {
				seen[next], queue = true, append(queue, slices.Clone(queue[0]).Then(step))
			}
		}
	}
	return Closed
}
