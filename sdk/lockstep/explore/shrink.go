package explore

import (
	"context"
	"iter"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	// stepCost is how many frames more are worth one step less.
	stepCost = 8
	// overrun is how long a changed way's last move is held on, in case it only gets there later.
	overrun = 8
)

// Judge says whether a world, whose last frame had an outcome, is at the end that is wanted. It is
// called for several worlds at once.
type Judge func(World, Outcome) bool

// Shrink returns the simplest way that it finds, before ctx ends, to the same end as steps.
func (search *Search) Shrink(ctx context.Context, steps Steps, judge Judge) (Steps, error) {
	return search.ShrinkFor(ctx, steps, judge, math.MaxInt)
}

func newShrinker(ctx context.Context, workers []*worker, start state, steps Steps, judge Judge, frames int) *shrinker {
	return &shrinker{ctx: ctx, workers: workers, judge: judge, steps: steps, start: start.trip.kept[0].Snapshot, left: frames}
}

// ShrinkFor is Shrink for tries that add up to some frames. Its answer is the same on any machine.
func (search *Search) ShrinkFor(ctx context.Context, steps Steps, judge Judge, frames int) (Steps, error) {
	return newShrinker(ctx, search.workers, search.start, steps, judge, frames).shrink()
}

func (s *shrinker) shrink() (Steps, error) {
	s.sweep(0, s.wholeChanges)
	for before := 0; before != s.steps.cost() && s.goesOn(); {
		before = s.steps.cost()
		for size := len(s.steps) / 2; size > 1; size /= 2 {
			s.sweep(size, func(i int) iter.Seq[Steps] { return s.rangeChanges(i, min(i+size, len(s.steps))) })
		}
		s.sweep(1, func(i int) iter.Seq[Steps] { return s.rangeChanges(i, i+1) })
		s.sweep(1, s.stepChanges)
		s.sweep(0, s.wholeChanges)
	}
	return s.steps, s.err
}

func (s Steps) cost() (total int) {
	for _, step := range s {
		total += stepCost + step.Frames + step.weight()
	}
	return total
}

type shrinker struct {
	ctx     context.Context
	workers []*worker
	judge   Judge
	steps   Steps
	// cursor is the world at the step that is being changed.
	start, cursor Snapshot
	err           error
	// left is the frames that may still be tried.
	left int
	// isMending means that the steps do not work, so that the first change that does is the answer.
	isMending, isMended bool
}

func (s *shrinker) goesOn() bool {
	return s.ctx.Err() == nil && s.err == nil && s.left > 0 && !s.isMended
}

// sweep goes through the steps by a stride, or with 0 stays at the first. At each it takes any of the
// changes that works. A change is what is to follow the steps before that one.
func (s *shrinker) sweep(stride int, changes func(i int) iter.Seq[Steps]) {
	world, from, played := s.workers[0], s.start, 0
	for i := 0; i < len(s.steps) && s.goesOn(); {
		frames := s.steps[:i].Frames()
		world.Restore(s.ctx, from)
		world.Redo(s.ctx, s.steps.between(played, frames))
		s.cursor = world.Save(s.ctx, s.cursor)
		if from, played = s.cursor, frames; !s.tryEach(i, slices.Collect(changes(i))) {
			if i += stride; stride == 0 {
				return
			}
		}
	}
}

// tryEach takes the first change that works and makes the steps simpler.
func (s *shrinker) tryEach(i int, changes []Steps) bool {
	for batch := range slices.Chunk(changes, len(s.workers)) {
		var trying errgroup.Group
		costs := make([]int, len(batch))
		for n := range batch {
			if costs[n] = batch[n].Frames() + overrun; s.workers[n].isReplayed {
				costs[n] += longRun
			}
			trying.Go(func() (err error) {
				defer catch(&err)
				batch[n] = s.play(s.workers[n], Steps{}.Then(batch[n]...))
				return nil
			})
		}
		if s.err = trying.Wait(); s.err != nil {
			return false
		}
		for n, rest := range batch {
			s.left -= costs[n]
			if simpler := slices.Clone(s.steps[:i]).Then(rest...); rest != nil && (s.isMending || simpler.cost() < s.steps.cost()) {
				s.steps, s.isMended = simpler, s.isMending
				return true
			} else if !s.goesOn() {
				return false
			}
		}
	}
	return false
}

// play returns as much of some steps from the cursor as it takes to get to the right end, or nil.
func (s *shrinker) play(world *worker, steps Steps) Steps {
	if len(steps) == 0 {
		steps = Steps{{}}
	}
	steps[len(steps)-1].Frames += overrun
	world.Restore(s.ctx, s.cursor)
	frames := 0
	for _, step := range steps {
		for left := step.Frames; left > 0; {
			part := Step{step.Move, 1}
			if world.isReplayed { // it is in another process, so the judge sees only the ends of steps
				part.Frames = left
			}
			played, outcome := world.Step(s.ctx, part)
			switch frames, left = frames+played, left-played; {
			case played == 0 || s.ctx.Err() != nil:
				return nil
			case s.judge(world.World, outcome):
				return steps.between(0, frames)
			case outcome != Going:
				return nil
			}
		}
	}
	return nil
}

// wholeChanges do without one button or device throughout, or hold a single button from start to end.
func (s *shrinker) wholeChanges(int) iter.Seq[Steps] {
	return func(yield func(Steps) bool) {
		var used Move
		for _, step := range s.steps {
			used = Move{
				Buttons: [2]uint32{used.Buttons[0] | step.Buttons[0], used.Buttons[1] | step.Buttons[1]},
				Points:  used.Points || step.Points, Key: max(used.Key, step.Key),
			}
		}
		if len(s.steps) > 1 && !yield(Steps{{Frames: s.steps.Frames()}}) {
			return
		}
		for part := range used.parts() {
			without := slices.Clone(s.steps)
			for i := range without {
				without[i].Move = without[i].without(part)
			}
			if !yield(without) {
				return
			}
		}
		for part := range (Move{Buttons: used.Buttons}).parts() {
			if len(s.steps) > 1 && !yield(Steps{{part, s.steps.cost()}}) { // a held button may repeat
				return
			}
		}
	}
}

// rangeChanges leave out some steps, or fill their time with nothing or with the move beside them.
func (s *shrinker) rangeChanges(from, to int) iter.Seq[Steps] {
	return func(yield func(Steps) bool) {
		rest, frames := s.steps[to:], s.steps[from:to].Frames()
		if !yield(rest) {
			return
		}
		fillers := []Move{{}}
		if from > 0 {
			fillers = append(fillers, s.steps[from-1].Move)
		}
		if len(rest) > 0 {
			fillers = append(fillers, rest[0].Move)
		}
		for i, move := range fillers {
			isSame := to == from+1 && move == s.steps[from].Move
			if !isSame && !slices.Contains(fillers[:i], move) && !yield(slices.Concat(Steps{{move, frames}}, rest)) {
				return
			}
		}
	}
}

// stepChanges make one step shorter, or take a button out of it.
func (s *shrinker) stepChanges(i int) iter.Seq[Steps] {
	return func(yield func(Steps) bool) {
		step, rest := s.steps[i], s.steps[i+1:]
		for cut := step.Frames / 2; cut > 0 && len(rest) > 0; cut /= 4 {
			if !yield(slices.Concat(Steps{{step.Move, step.Frames - cut}}, rest)) {
				return
			}
		}
		for part := range step.parts() {
			if step.weight() > 1 && !yield(slices.Concat(Steps{{step.without(part), step.Frames}}, rest)) {
				return
			}
		}
	}
}

// parts yields a move's pointer, its key and each of its buttons, alone.
func (m Move) parts() iter.Seq[Move] {
	return func(yield func(Move) bool) {
		if m.Points && !yield(Move{Points: true}) || m.Key != 0 && !yield(Move{Key: m.Key}) {
			return
		}
		for player, held := range slices.Backward(m.Buttons[:]) {
			for ; held != 0; held &= held - 1 {
				var part Move
				if part.Buttons[player] = held & -held; !yield(part) {
					return
				}
			}
		}
	}
}

func (m Move) without(part Move) Move {
	m.Buttons = [2]uint32{m.Buttons[0] &^ part.Buttons[0], m.Buttons[1] &^ part.Buttons[1]}
	if part.Points {
		m = Move{Buttons: m.Buttons, Key: m.Key}
	}
	if part.Key != 0 {
		m.Key = 0
	}
	return m
}
