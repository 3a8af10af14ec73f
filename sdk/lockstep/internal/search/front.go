package search

import (
	"context"
	"slices"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

const (
	// turnFrames is how long a search goes on before the other may have a turn.
	turnFrames = 20_000
	// mostRises is how often a score may rise in one search, and still be taken to count stages.
	mostRises = 4
	// firstAllowance is the frames of an attempt at a stage. It doubles with each of the first few that fail.
	firstAllowance, mostDoublings = 1_500_000, 3
	// leastAttempt is the frames after which an attempt with nothing to build on may be given up.
	leastAttempt = 200_000
	// fewCells is what an attempt finds when its stage began with the player past saving.
	fewCells = 6
	// tidyFrames is for shrinking the way through a stage.
	tidyFrames = 60_000
	// mostStages is how many can be gone back to.
	mostStages = 8
)

// front is a second search for a goal, which goes by the player's cell alone and starts afresh each time
// that the score rises. That keeps the effort where the game goes on, while the first search looks everywhere
// in case that is a dead end.
type front struct {
	*expedition
	scouts []*world
	// stages are where attempts start. attempt is from the last, or is nil.
	stages  []stage
	attempt *explore.Search
	// furthest is the stage with the highest score, and failures counts the attempts since it was reached.
	furthest           stage
	hasRisen           bool
	attempts, failures int
	// spent is the frames of the attempts that are over, and credit the turns that it is owed.
	spent  int
	credit float64
}

type stage struct {
	way      explore.Steps
	snapshot explore.Snapshot
	score    float64
}

func (f *front) frames() int {
	if f == nil {
		return 0
	} else if f.attempt == nil {
		return f.spent
	}
	return f.spent + f.attempt.Progress().Frames
}

// share is how many turns it has for each of the other search's.
func (f *front) share() float64 {
	switch {
	case f.hasRisen && f.failures == 0:
		return 16
	case f.hasRisen:
		return 5
	case f.attempt == nil || f.attempt.Progress().IsGrowing():
		return 1.0 / float64(1+f.failures)
	case f.maximize >= 0:
		return 0.5
	}
	return 0.125
}

// turn searches for a while, if there is a stage to search from.
func (f *front) turn(ctx context.Context, frames int) (*explore.Finding, error) {
	if f.credit--; !f.setOut(ctx) {
		f.credit = 0
		return nil, nil
	}
	from := f.stages[len(f.stages)-1]
	finding, err := f.attempt.RunFor(ctx, frames)
	if finding != nil {
		finding.Steps = slices.Clone(from.way).Then(finding.Steps...)
	}
	if finding != nil || err != nil || ctx.Err() != nil {
		return finding, err
	}
	switch p := f.attempt.Progress(); {
	case p.Score > from.score && p.Rises <= mostRises:
		return nil, f.advance(ctx, from, p.Score)
	case p.Cells < fewCells || p.Frames > firstAllowance<<min(f.failures, mostDoublings),
		!f.hasRisen && f.maximize < 0 && p.Frames > leastAttempt && !p.IsGrowing():
		// The fault may lie in how this stage was entered.
		if f.failures++; p.Cells < fewCells || f.failures%2 == 0 || !f.hasRisen {
			f.stages = f.stages[:len(f.stages)-1]
		}
		f.endAttempt()
	}
	return nil, nil
}

func (f *front) endAttempt() { f.spent, f.attempt = f.frames(), nil }

// advance starts a stage at the attempt's best state.
func (f *front) advance(ctx context.Context, from stage, score float64) error {
	way, err := f.attempt.ShrinkFor(ctx, f.attempt.Best(), func(w explore.World, o explore.Outcome) bool {
		return o == explore.Going && w.(*world).score(ctx) >= score
	}, tidyFrames)
	if f.endAttempt(); err == nil {
		f.push(ctx, from, way, true)
	}
	return err
}

// push adds the stage that some steps lead to from another.
func (f *front) push(ctx context.Context, from stage, steps explore.Steps, isRise bool) {
	w := f.scouts[0]
	w.Restore(ctx, from.snapshot)
	if w.Redo(ctx, steps); ctx.Err() != nil {
		return
	}
	next := stage{slices.Clone(from.way).Then(steps...), w.Save(ctx, nil), w.score(ctx)}
	if f.stages = append(f.stages[max(len(f.stages)-mostStages, 0):], next); isRise && (!f.hasRisen || next.score > f.furthest.score) {
		f.furthest, f.hasRisen, f.failures = next, true, 0
	}
}

// setOut sees to it that there is an attempt, and reports whether it could.
func (f *front) setOut(ctx context.Context) bool {
	root, w := stage{snapshot: f.start}, f.scouts[0]
	switch p := f.search.Progress(); {
	case p.Rises > 0 && p.Rises <= mostRises && (!f.hasRisen || p.Score > f.furthest.score):
		f.endAttempt()
		f.stages = nil
		f.push(ctx, root, nil, false)
		f.push(ctx, root, f.search.Best(), true)
	case len(f.stages) > 0:
	case f.cells > 0: // from the start, it would only be the other search again
		return false
	case f.attempts%2 == 0:
		f.push(ctx, root, nil, false)
	default: // as past a title screen
		f.push(ctx, root, f.search.Any(), false)
	}
	if f.attempt != nil || len(f.stages) == 0 {
		return f.attempt != nil
	}
	from := f.stages[len(f.stages)-1]
	if f.attempts++; f.cells == 0 && !w.learn(ctx, from.snapshot) && (len(f.players) == 0 || !f.hasRisen) {
		f.stages = nil
		return false
	}
	config := f.config
	config.Seed, config.IsSteered = uint64(explore.Mix(uint32(config.Seed), uint32(f.attempts))), true
	if len(from.way) > 0 {
		config.Hint = nil
	}
	w.Restore(ctx, from.snapshot)
	f.attempt = explore.New(ctx, worldsOf(f.scouts), config)
	return true
}

// best returns the way to the furthest state that it has got to, unless the other search's is as good.
func (f *front) best() (way explore.Steps, ok bool) {
	if f == nil {
		return nil, false
	}
	other := f.search.Progress()
	if f.attempt != nil {
		from, p := f.stages[len(f.stages)-1], f.attempt.Progress()
		if f.hasRisen && p.Score >= f.furthest.score || !f.hasRisen && (other.Rises == 0 || p.Score > other.Score) {
			return slices.Clone(from.way).Then(f.attempt.Best()...), true
		}
	}
	return f.furthest.way, f.hasRisen && (other.Rises == 0 || f.furthest.score > other.Score)
}

// next gives the searches turns until one finds something, ctx ends, or their frames are spent.
func (x *expedition) next(ctx context.Context) (finding *explore.Finding, err error) {
	for finding == nil && err == nil && ctx.Err() == nil && x.framesTried() < x.mostFrames {
		frames := min(turnFrames, x.mostFrames-x.framesTried())
		if x.front != nil && x.front.credit >= 1 {
			finding, err = x.front.turn(ctx, frames)
		} else if finding, err = x.search.RunFor(ctx, frames); finding == nil && err == nil {
			err = x.creditFront(ctx)
		}
	}
	return finding, err
}

// creditFront makes the front when it is first owed a turn, so that an easy goal does not pay for its runners.
func (x *expedition) creditFront(ctx context.Context) error {
	if x.goal < 0 || x.start == nil || x.cells > 0 && x.maximize < 0 {
		return nil
	}
	if x.front == nil {
		f := &front{expedition: x}
		for range x.worlds {
			c, err := x.atStart(x.life)
			if err != nil {
				x.abort(err)
				return nil
			}
			w := x.newWorld(c)
			w.followPlayer()
			f.scouts, x.others = append(f.scouts, w), append(x.others, w)
		}
		x.front = f
		x.setPatience(x.patience)
	}
	if ctx.Err() == nil {
		x.front.credit += x.front.share()
	}
	return nil
}

func (x *expedition) framesTried() int { return x.search.Progress().Frames + x.front.frames() }
