package explore

import (
	"context"
	"math"
	"math/rand/v2"
)

const (
	// taskFrames is how much a task plays, in one trip or several. Tasks of one size keep all workers busy.
	taskFrames = 96
	// longestTrip is for a style that keeps getting somewhere, such as waiting out a timer.
	longestTrip = 4 * taskFrames
	// longRun is the least that a task plays in a world that is slow to go back.
	longRun = 600
	// lookEvery is the most frames between two looks.
	lookEvery = 6
	// glanceEvery is that where a look takes in every variable of another process, at the cost of many frames.
	glanceEvery = 24
	// leastSaved is the fewest frames of replaying that are worth a snapshot.
	leastSaved = 6
	// clockGroup is a group that no world is likely to have.
	clockGroup = math.MaxUint32
)

// task is some trips from one state. Its worker fills in what came of them.
type task struct {
	from state
	// isTravel means that the state was chosen for where it is, so that the aim is to get further.
	isTravel bool
	seed     uint64
	restless *Groups
	// script, unless it is nil, is played in place of made-up trips.
	script Steps
	// base is restored, and approach leads from there to the state.
	base     *kept
	approach Steps
	// snapshot is memory for one of the state, and then that snapshot. It is nil if none was taken.
	snapshot Snapshot

	isClaimed, isDone, isStale bool
	results                    []result
	// looks are those of all the trips, and marks those of all the looks.
	looks  []look
	marks  []Mark
	frames int
}

// result is a trip and how it ended.
type result struct {
	end     state
	outcome Outcome
	looks   int
}

type look struct {
	Sight
	frame  int
	isIdle bool
}

// worker runs tasks in one world.
type worker struct {
	World
	*hand
	source    *rand.PCG
	isSteered bool
	// unwanted takes what is seen on arrival, which is not news.
	unwanted Sight
}

func newWorker(world World, config Config) *worker {
	source := rand.NewPCG(0, 0)
	w := &worker{World: world, hand: newHand(config.Controls, rand.New(source)), source: source, isSteered: config.IsSteered}
	w.isReplayed = config.IsReplayed
	return w
}

// run ends early when ctx does, or when a trip reaches the goal or crashes.
func (w *worker) run(ctx context.Context, t *task) {
	w.source.Seed(t.seed, 0)
	start := t.base.Snapshot
	w.Restore(ctx, start)
	if w.Redo(ctx, t.approach); ctx.Err() != nil {
		t.snapshot = nil
		return
	}
	if len(t.approach) > 0 {
		t.snapshot = w.Save(ctx, t.snapshot)
		start = t.snapshot
	}
	if len(t.script) > 0 {
		w.arrive(ctx, t)
		w.travel(ctx, t, t.from, false)
		return
	}
	if w.isReplayed {
		w.runOn(ctx, t)
		return
	}
	// A long approach pays for itself only with more play.
	budget := taskFrames + min(t.approach.Frames(), longestTrip)
	for t.frames < budget && ctx.Err() == nil {
		if t.frames > 0 {
			w.Restore(ctx, start)
		}
		w.arrive(ctx, t)
		if outcome := w.travel(ctx, t, t.from, t.frames == 0); outcome == Reached || outcome == Crashed {
			return
		}
	}
}

// runOn starts each trip where the last ended, as that costs nothing. It keeps to a manner for as long as
// that raises the score.
func (w *worker) runOn(ctx context.Context, t *task) {
	w.arrive(ctx, t)
	score, isRising := w.unwanted.Score, true
	for from := t.from; t.frames < longRun+t.from.frame && ctx.Err() == nil; from = t.results[len(t.results)-1].end {
		if w.travel(ctx, t, from, isRising) != Going || len(t.looks) == 0 {
			return
		}
		now := t.looks[len(t.looks)-1].Score
		score, isRising = now, now > score
	}
}

func (w *worker) arrive(ctx context.Context, t *task) {
	w.unwanted = Sight{Restless: t.restless, Marks: w.unwanted.Marks[:0], Score: NoScore}
	w.Look(ctx, &w.unwanted)
}

// planTrip is told whether the way that led to a state is worth keeping to.
func (w *worker) planTrip(t *task, from state, isPromising bool) (_ style, frames int) {
	before, length := from.trip, taskFrames>>w.IntN(5)
	isRote := before.style.manner == holding || before.style.manner == mashing
	switch {
	case w.isReplayed && isPromising && from != t.from:
		return style{manner: holding, pace: 1, pair: [2]Move{from.lastMove()}}, length
	case t.isTravel && !w.oneIn(8):
		// Quick changes get no further, and make a way that is too long to read.
		return style{manner: roaming, pace: pick(w.Rand, 3, 5, 8)}, taskFrames / 2 >> w.IntN(3)
	case t.isTravel && before.style.manner != holding:
		return w.newStyle(), min(length, taskFrames/4)
	case from.frame == 0 || w.oneIn(2) || isRote && !isPromising:
		return w.newStyle(), length
	case isPromising: // what led here may well lead on
		return before.style, min(max(length, 2*(from.frame-before.start)), longestTrip)
	default:
		return before.style, length
	}
}

// travel adds one trip to a task.
func (w *worker) travel(ctx context.Context, t *task, from state, isPromising bool) (outcome Outcome) {
	tr, last := &trip{from: from, start: from.frame, stepsBefore: from.steps()}, from.lastMove()
	var length int
	tr.style, length = w.planTrip(t, from, isPromising)
	mayGetLost := w.oneIn(16)
	step, looks, frame := Step{last, w.IntN(tr.style.pace)}, len(t.looks), tr.start
	if tr.style.manner != roaming {
		step.Frames = 0
	}
	script := t.script
	if len(script) > 0 {
		step.Frames, length, mayGetLost = 0, script.Frames(), true
	}
	gap := lookEvery
	if w.isReplayed && !w.isSteered {
		gap = glanceEvery
	}
	for unseen := 0; outcome == Going && frame < tr.start+length && ctx.Err() == nil; {
		if step.Frames == 0 && len(script) > 0 {
			step, script = script[0], script[1:]
		} else if step.Frames == 0 {
			step = w.next(tr.style, step.Move)
		}
		var played int
		if played, outcome = w.Step(ctx, Step{step.Move, min(step.Frames, gap-unseen, tr.start+length-frame)}); played == 0 {
			break
		}
		tr.steps = tr.steps.Then(Step{step.Move, played})
		frame, unseen, step.Frames = frame+played, unseen+played, step.Frames-played
		if unseen == gap || step.Frames == 0 && unseen > 1 && gap == lookEvery || outcome != Going || frame == tr.start+length {
			unseen = 0
			// What follows a death is mostly the start again. The odd trip goes on, in case it is a door.
			if w.look(ctx, t, frame, tr.steps[len(tr.steps)-1]).IsLost && !w.unwanted.IsLost && !mayGetLost {
				length = 0
			}
		}
	}
	t.frames += frame - tr.start
	t.results = append(t.results, result{state{tr, frame}, outcome, len(t.looks) - looks})
	return outcome
}

func (w *worker) look(ctx context.Context, t *task, frame int, held Step) *Sight {
	isIdle := held.Move == Move{} && held.Frames >= 2*lookEvery
	t.looks = append(t.looks, look{Sight{Restless: t.restless, Marks: t.marks, Score: NoScore}, frame, isIdle})
	sight, before := &t.looks[len(t.looks)-1].Sight, len(t.marks)
	if w.Look(ctx, sight); !w.isSteered { // a game may keep its time where no one can see it
		sight.Marks = append(sight.Marks, Mark{Variable, clockGroup, uint32(frame / lookEvery)})
	}
	t.marks, sight.Marks = sight.Marks, sight.Marks[before:]
	return sight
}
