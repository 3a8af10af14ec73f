package explore

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Config describes a search.
type Config struct {
	Controls Controls
	Seed     uint64
	// IsSteered says that the worlds give [Cell] marks.
	IsSteered bool
	// IsReplayed says that a world restores by booting again and replaying. Each task is then one long run.
	IsReplayed bool
	// EasySteps, unless 0, is how many steps a way may have before it is less likely to be built on.
	EasySteps int
	// Hint, unless it is nil, is played first, so that the search can set out from any part of it.
	Hint Steps
	// IsRepeatable keeps the course of a search that goes on after a crash the same on any machine, at the cost of some time.
	IsRepeatable bool
	// Memory is the bytes that the archive and the snapshots may take together.
	Memory int
	// OnProgress, if set, is called now and then, by one goroutine at a time. It ends the run by
	// returning an error.
	OnProgress func(Progress) error
}

// Progress is how much a search has done.
type Progress struct {
	Frames int
	// Marks is how many different ones it has seen.
	Marks int
	// Cells counts the exact ones, and Lines the lines of code. LastNew is the frames after which the last of either came.
	Cells, Lines, LastNew int
	// Score is the highest, and Rises how often there has been a higher one.
	Score float64
	Rises int
}

// IsGrowing reports whether the last three quarters of the work found a new cell or line.
func (p Progress) IsGrowing() bool { return p.LastNew >= p.Frames/4 }

// Finding is a way to the goal or to a crash.
type Finding struct {
	Outcome Outcome
	Steps   Steps
}

const (
	// leastWindow is how many tasks are planned ahead of the last that was taken in. Only with so many
	// workers that it must be larger does their number change the course of a search.
	leastWindow    = 16
	tasksPerWorker = 4
	// doomFrames is how near to a stop a state is taken to be past saving.
	doomFrames = 8
	// mostBackUp is how far ahead of a chosen state a task may start instead. By the time that a state
	// is at the frontier it is often too late to do anything, as in the middle of a jump.
	mostBackUp = 24
)

// backUps are how many tasks in ten do so, by the kind of mark that chose the state.
var backUps = [kindCount]int{Cell: 6, Place: 5, Picture: 3, Line: 3, Variable: 2, Whole: 1}

// Search is one search. It is not safe for concurrent use.
type Search struct {
	config  Config
	workers []*worker
	start   state

	// mu guards the rest while the workers run.
	mu      sync.Mutex
	planned sync.Cond
	random  *rand.Rand
	archive archive
	cache   cache
	// queue has the tasks that are not taken in yet, oldest first.
	queue         []*task
	frames, looks int
	// turnEnd is the frames at which the run is to pause, and lastNew is that of [Progress].
	turnEnd, lastNew int
	finding          *Finding
}

// New returns a search with a worker for each world.
func New(ctx context.Context, worlds []World, config Config) *Search {
	s := &Search{config: config, start: state{trip: &trip{}}, random: rand.New(rand.NewPCG(config.Seed, 0))}
	s.planned.L = &s.mu
	for _, world := range worlds {
		s.workers = append(s.workers, newWorker(world, config))
	}
	snapshot := worlds[0].Save(ctx, nil)
	s.start.trip.kept = []*kept{{Snapshot: snapshot, state: s.start}}
	s.archive = archive{room: config.Memory / 4, reserve: config.Memory / 16, groups: map[uint32]*group{}, restless: new(Groups)}
	// Each task ahead may hold a snapshot that the cache does not yet know of.
	window := max(min(max(leastWindow, tasksPerWorker*len(worlds)), config.Memory/4/max(snapshot.Size(), 1)), len(worlds))
	if config.IsReplayed { // tasks are few, so each must build on all that is known
		window = len(worlds) + 1
	}
	s.cache.budget = config.Memory - s.archive.room - window*snapshot.Size()

	sight := Sight{Restless: s.archive.restless, Score: NoScore}
	worlds[0].Look(ctx, &sight)
	s.archive.record(visit{state: s.start, Sight: &sight, number: -1}, s.random)
	for range window {
		s.plan(&task{})
	}
	s.queue[0].script = config.Hint
	return s
}

// Run searches until it finds something, or returns nil once ctx ends. It can be called again to go on.
func (s *Search) Run(ctx context.Context) (*Finding, error) {
	return s.RunFor(ctx, math.MaxInt-s.frames)
}

// RunFor is Run for some frames of new play, or a little more. Pausing does not change a search's course.
func (s *Search) RunFor(ctx context.Context, frames int) (*Finding, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.finding, s.turnEnd = nil, s.frames+frames
	var running errgroup.Group
	for _, w := range s.workers {
		running.Go(func() (err error) {
			defer func() {
				s.mu.Lock()
				defer s.mu.Unlock()
				if err != nil || s.finding != nil && !s.isDraining() {
					stop()
				}
				s.planned.Broadcast()
			}()
			defer catch(&err)
			for t := (*task)(nil); ; w.run(ctx, t) {
				if t, err = s.exchange(ctx, t); t == nil {
					return err
				}
			}
		})
	}
	err := running.Wait()
	return s.finding, err
}

// catch, when deferred, turns a game's panic into an error: nothing else would in a goroutine of ours.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = tool.Panicked("a search", cause)
	}
}

// exchange takes a task that is done, unless that is nil, and returns the next. It returns nil to stop.
func (s *Search) exchange(ctx context.Context, done *task) (*task, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if done != nil {
		done.isDone = true
	}
	for !s.isOver() && s.queue[0].isDone {
		t := s.queue[0]
		s.queue = s.queue[1:]
		s.takeIn(t)
		s.plan(t)
		s.planned.Signal()
	}
	if report := s.config.OnProgress; report != nil && s.finding == nil {
		if err := report(s.Progress()); err != nil {
			return nil, err
		}
	}
	for ; (!s.isOver() || s.isDraining()) && ctx.Err() == nil; s.planned.Wait() {
		if i := slices.IndexFunc(s.queue, func(t *task) bool { return !t.isClaimed }); i >= 0 {
			s.queue[i].isClaimed = true
			return s.queue[i], nil
		} else if s.isOver() {
			break
		}
	}
	return nil, nil
}

// Reconsider is for when the worlds have changed their mind about what a crash is. It passes over any in
// the tasks that are planned, as those may have been played already.
func (s *Search) Reconsider() {
	for _, t := range s.queue {
		t.isStale = true
	}
}

func (s *Search) isOver() bool { return s.finding != nil || s.frames >= s.turnEnd }

// isDraining reports whether every planned task is to be played before the run returns, as the caller may
// then change what counts as a crash.
func (s *Search) isDraining() bool {
	return s.config.IsRepeatable && (s.finding == nil || s.finding.Outcome == Crashed)
}

// choose returns a state to try on from, and whether it was chosen for where it is.
func (s *Search) choose() (from state, isTravel bool) {
	// An answer has to be played again to be checked, so it must be a small part of all the work.
	const leastDepth, depthShare = 3000, 12
	e, kind := s.archive.choose(s.random)
	if e == nil {
		return s.start, false
	}
	if from = e.take(s.random); s.random.IntN(10) < backUps[kind] {
		from = from.earlier(1 + s.random.IntN(mostBackUp))
	}
	if from.frame > leastDepth+s.frames/depthShare && !s.config.IsReplayed {
		return s.start, false
	}
	return from, kind == Cell || kind == Place
}

// plan adds a task to the queue, in the memory of an old one.
func (s *Search) plan(t *task) {
	const secondThoughts = 2
	from, isTravel := s.choose()
	for i := 0; i < secondThoughts && s.config.EasySteps > 0 && from.steps() > s.config.EasySteps; i++ {
		from, isTravel = s.choose()
	}
	base := s.cache.borrow(from)
	*t = task{
		from: from, isTravel: isTravel, seed: s.random.Uint64(), base: base, approach: from.stepsFrom(base.frame),
		restless: s.archive.restless, results: t.results[:0], looks: t.looks[:0], marks: t.marks[:0],
	}
	if s.archive.isLent = true; len(t.approach) > 0 {
		t.snapshot = s.cache.takeSpare()
	}
	s.queue = append(s.queue, t)
}

func (s *Search) takeIn(t *task) {
	t.base.users--
	if saves := t.from.frame - t.base.frame; t.snapshot != nil && saves >= leastSaved {
		s.cache.add(&kept{Snapshot: t.snapshot, state: t.from, saves: saves})
	} else if t.snapshot != nil {
		s.cache.spare = append(s.cache.spare, t.snapshot)
	}
	s.frames += max(t.frames, 1) // so that a turn ends, even in a world that plays nothing
	looks, known := t.looks, s.archive.cells+s.archive.lines
	defer func() {
		if s.archive.cells+s.archive.lines > known {
			s.lastNew = s.frames
		}
	}()
	for _, r := range t.results {
		for i := range looks[:r.looks] {
			l, stops := &looks[i], r.outcome != Going
			endsBadly := stops || looks[r.looks-1].IsLost && !l.IsLost
			at := state{r.end.trip, l.frame}
			s.looks++
			s.archive.record(visit{
				state: at, cost: at.cost(), Sight: &l.Sight, number: s.looks, isIdle: l.isIdle,
				isDoomed: endsBadly && l.frame > r.end.frame-doomFrames, isOver: stops && l.frame == r.end.frame,
			}, s.random)
		}
		if looks = looks[r.looks:]; r.outcome == Reached || r.outcome == Crashed && !t.isStale {
			s.finding = &Finding{r.outcome, r.end.stepsFrom(0)}
		}
	}
}

// Progress returns how much has been done.
func (s *Search) Progress() Progress {
	a := &s.archive
	p := Progress{Frames: s.frames, Marks: a.entries, Cells: a.cells, Lines: a.lines, LastNew: s.lastNew, Score: NoScore}
	if records := a.records.entries; len(records) > 0 {
		p.Score, p.Rises = records[len(records)-1].score, len(records)-1
	}
	return p
}

// Cells yields the value of each exact [Cell] mark, with the fewest frames in which it was reached.
func (s *Search) Cells() iter.Seq2[uint32, int] {
	return func(yield func(uint32, int) bool) {
		if exact := s.archive.groups[Mix(uint32(Cell), 0)]; exact != nil {
			for value, e := range exact.byValue {
				if e != nil && !yield(value, e.best.frame) {
					return
				}
			}
		}
	}
}

// Any returns the way to a state that is worth trying on from.
func (s *Search) Any() Steps {
	from, _ := s.choose()
	return from.stepsFrom(0)
}

// Best returns the way to the highest score. If that never rose, it is the way to the cell that is furthest
// from the start, or else to the last new line, or else to the last new picture.
func (s *Search) Best() Steps {
	best := s.start
	switch a := &s.archive; {
	case len(a.records.entries) > 1:
		best = a.records.entries[len(a.records.entries)-1].best
	case len(a.varying[Cell]) > 0:
		best = slices.MaxFunc(a.varying[Cell][0].entries, func(a, b *entry) int { return a.best.frame - b.best.frame }).best
	default:
		if groups := slices.Concat(a.varying[Line], a.varying[Picture]); len(groups) > 0 {
			best = groups[0].entries[len(groups[0].entries)-1].best
		}
	}
	return best.stepsFrom(0)
}
