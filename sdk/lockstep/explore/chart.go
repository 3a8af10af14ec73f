package explore

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	// stride is the most frames between two looks of a walk.
	stride = 4
	// mostSpots bounds the memory of a territory.
	mostSpots = 100_000
	// nowhere is the distance of a spot from which no exit is known.
	nowhere = math.MaxInt32
)

// Chart is a graph of a game's states, as [Sight.Identity] tells them apart. An exit is any frame that does
// not end as [Going]. Unlike a search, it depends on the speed of its workers.
type Chart struct {
	workers []*worker
	start   state
	// mu guards the rest, and the snapshots of every trip, while the workers run.
	mu    sync.Mutex
	cache cache
	territory
	traps []*Trap
}

// territory is what can be reached from its first spot, as far as is known.
type territory struct {
	spots           []*spot
	byIdentity      map[uint64]*spot
	frames, lastNew int
}

// spot stands for all the states with one identity, by the one that is simplest to get to.
type spot struct {
	*footstep
	state
	cost         int
	seen, tried  int
	before       map[*spot]bool
	isBesideExit bool
	// distance is the looks from here to an exit. The way may be one that no single state can take.
	distance int
	// isFree means that one of its states has been played to an exit, and isLetGo to that or to a free spot.
	isFree, isLetGo bool
	trap            *Trap
}

// footstep is a look on the way to a state.
type footstep struct {
	identity uint64
	previous *footstep
}

// walk is a trip, with what each of its looks saw.
type walk struct {
	from   *spot
	looks  []spot
	frames int
	isExit bool
}

// NewChart returns a chart of nothing but the state that the worlds are in.
func NewChart(ctx context.Context, worlds []World, config Config) *Chart {
	c := &Chart{cache: cache{budget: config.Memory / 2}}
	for i, world := range worlds {
		c.workers = append(c.workers, newWorker(world, config))
		c.workers[i].source.Seed(config.Seed, uint64(i))
	}
	start := state{trip: &trip{}}
	start.trip.kept = []*kept{{Snapshot: worlds[0].Save(ctx, nil), state: start}}
	c.start = start
	c.territory = territoryOf(&footstep{identity: c.workers[0].identify(ctx)}, start)
	return c
}

func territoryOf(step *footstep, at state) territory {
	first := &spot{footstep: step, state: at, distance: nowhere}
	return territory{spots: []*spot{first}, byIdentity: map[uint64]*spot{step.identity: first}}
}

// Size returns how many spots there are, and the frames that were played to find and to check them.
func (c *Chart) Size() (spots, frames int) { return len(c.spots), c.frames }

// Extend adds to the chart until ctx ends, or until it has stopped growing, which it reports.
func (c *Chart) Extend(ctx context.Context) (isSettled bool, err error) {
	const patience = 6
	err = c.onEachWorker(func(w *worker) {
		for !c.isSettled(w, patience) && ctx.Err() == nil {
			from := c.choose(w.Rand, func(*spot) int { return 0 })
			c.add(c.walk(ctx, w, from))
		}
	})
	c.measure()
	return c.isSettled(c.workers[0], patience) && len(c.spots) < mostSpots, err
}

// onEachWorker runs work with the lock held. It is let go only while a world plays.
func (c *Chart) onEachWorker(work func(*worker)) error {
	var running errgroup.Group
	for _, w := range c.workers {
		running.Go(func() (err error) {
			defer catch(&err)
			c.mu.Lock()
			defer c.mu.Unlock()
			work(w)
			return nil
		})
	}
	return running.Wait()
}

// isSettled reports whether the last new spot came in the first quarter of the work, of which there has
// been enough.
func (t *territory) isSettled(w *worker, patience int) bool {
	if w.isReplayed {
		return t.frames >= max(patience*3*longRun, 2*t.lastNew)
	}
	return t.frames >= max(patience*30_000, 4*t.lastNew)
}

// choose returns the one of a few spots that is least worn, after a handicap.
func (t *territory) choose(random *rand.Rand, handicap func(*spot) int) (best *spot) {
	cost := func(s *spot) int { return s.seen + 4*s.tried + handicap(s) }
	best = t.spots[nearEnd(random, len(t.spots))]
	for range 1 + random.IntN(10) {
		if s := pick(random, pick(random, t.spots...), t.spots[nearEnd(random, len(t.spots))]); cost(s) < cost(best) {
			best = s
		}
	}
	best.tried++
	return best
}

// walk plays on from a spot at random.
func (c *Chart) walk(ctx context.Context, w *worker, from *spot) (done walk) {
	at, step, base := from.state, from.footstep, c.cache.borrow(from.state)
	approach, reached := at.stepsFrom(base.frame), &kept{state: at, saves: at.frame - base.frame}
	if reached.saves >= leastSaved {
		reached.Snapshot = c.cache.takeSpare()
	}
	func() {
		c.mu.Unlock()
		defer c.mu.Lock()
		w.Restore(ctx, base.Snapshot)
		if w.Redo(ctx, approach); reached.saves >= leastSaved {
			reached.Snapshot = w.Save(ctx, reached.Snapshot)
		}
		done = w.wander(ctx, at, step)
	}()
	if base.users--; reached.Snapshot != nil && ctx.Err() == nil {
		c.cache.add(reached)
	}
	done.from = from
	return done
}

func (w *worker) wander(ctx context.Context, from state, last *footstep) (done walk) {
	length := taskFrames >> w.IntN(3)
	if w.isReplayed {
		length = longRun
	}
	tr := &trip{from: from, start: from.frame, stepsBefore: from.steps()}
	for _, step := range w.ramble(from.lastMove(), length) {
		for left := step.Frames; left > 0 && ctx.Err() == nil; {
			played, outcome := w.Step(ctx, Step{step.Move, min(left, stride)})
			tr.steps, left, done.frames = tr.steps.Then(Step{step.Move, played}), left-played, done.frames+played
			if done.isExit = played > 0 && outcome != Going; done.isExit || played == 0 {
				return done
			}
			last = &footstep{w.identify(ctx), last}
			at := state{tr, tr.start + done.frames}
			done.looks = append(done.looks, spot{footstep: last, state: at, cost: at.cost(), distance: nowhere})
		}
	}
	return done
}

func (w *worker) identify(ctx context.Context) uint64 {
	w.unwanted = Sight{Marks: w.unwanted.Marks[:0]}
	w.Look(ctx, &w.unwanted)
	return w.unwanted.Identity
}

// add takes in a walk.
func (t *territory) add(done walk) {
	t.frames += max(done.frames, 1)
	last := done.from
	for _, look := range done.looks {
		s := t.byIdentity[look.identity]
		switch {
		case s == nil && len(t.spots) == mostSpots:
			return
		case s == nil:
			s = new(look)
			t.spots, t.byIdentity[look.identity], t.lastNew = append(t.spots, s), s, t.frames
		case look.cost < s.cost:
			s.footstep, s.state, s.cost = look.footstep, look.state, look.cost
		}
		if s.seen++; s.before == nil {
			s.before = map[*spot]bool{}
		}
		s.before[last], last = true, s
	}
	last.isBesideExit = last.isBesideExit || done.isExit
}

// measure gives each spot its distance.
func (c *Chart) measure() {
	var queue []*spot
	for _, s := range c.spots {
		if s.isBesideExit {
			s.distance, queue = 0, append(queue, s)
		}
	}
	for i := 0; i < len(queue); i++ {
		for s := range queue[i].before {
			if s.distance == nowhere {
				s.distance, queue = queue[i].distance+1, append(queue, s)
			}
		}
	}
}
