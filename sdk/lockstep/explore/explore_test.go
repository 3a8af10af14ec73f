package explore

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

const left, right, up, down, use = 1, 2, 4, 8, 16

var controls = Controls{Buttons: []string{"left", "right", "up", "down", "use"}}

// The key k must be picked up with use before the door D opens. ^ kills.
var plan = strings.Fields(`
	#####################
	#...#.......#...#..G#
	#.#.#.#####.#.#.#.###
	#.#...#...#...#.D...#
	#.#####.#.#######^#.#
	#.......#..^.......##
	#######.###.###.#####
	#k......#.....#.....#
	#####################`)

type walker struct {
	x, y   int
	hasKey bool
	// size is for the snapshot that it is.
	size int
}

func (w *walker) Size() int { return w.size }

type maze struct {
	walker
	isEndless bool
	// snapshots counts those that needed new memory.
	snapshots *atomic.Int64
}

func (m *maze) Redo(ctx context.Context, steps Steps) {
	for _, step := range steps {
		m.Step(ctx, step)
	}
}

func (m *maze) Step(_ context.Context, step Step) (frames int, outcome Outcome) {
	for ; frames < step.Frames && outcome == Going; frames++ {
		outcome = m.walk(step.Move)
	}
	return frames, outcome
}

func (m *maze) walk(move Move) Outcome {
	held := int(move.Buttons[0])
	x, y := m.x+held/right&1-held/left&1, m.y
	if x == m.x {
		y += held/down&1 - held/up&1
	}
	if at := plan[y][x]; at != '#' && (at != 'D' || m.hasKey) {
		m.x, m.y = x, y
	}
	switch plan[m.y][m.x] {
	case 'k':
		m.hasKey = m.hasKey || held&use != 0
	case '^':
		return Stopped
	case 'G':
		if !m.isEndless {
			return Reached
		}
	}
	return Going
}

func (m *maze) Look(_ context.Context, sight *Sight) {
	sight.Marks = append(sight.Marks, Mark{Cell, 0, uint32(m.x<<8 | m.y)})
	if m.hasKey {
		sight.Flags.Set(1)
	}
}

func (m *maze) Save(_ context.Context, old Snapshot) Snapshot {
	if old == nil {
		old = new(walker)
		m.snapshots.Add(1)
	}
	*old.(*walker) = m.walker
	return old
}

func (m *maze) Restore(_ context.Context, from Snapshot) { m.walker = *from.(*walker) }

func newMaze() *maze {
	return &maze{walker: walker{x: 1, y: 1, size: 10_000}, snapshots: new(atomic.Int64)}
}

func searchOf(first *maze, workers int, config Config) *Search {
	var worlds []World
	for range workers {
		worlds = append(worlds, new(*first))
	}
	config.Controls, config.IsSteered = controls, true
	return New(context.Background(), worlds, config)
}

// outcomeOf returns what comes of the last frame of some steps, unless an earlier one ends them.
func outcomeOf(steps Steps) Outcome {
	m, outcome := newMaze(), Going
	for _, step := range steps {
		for range step.Frames {
			if outcome != Going {
				return Stopped
			}
			outcome = m.walk(step.Move)
		}
	}
	return outcome
}

// The cells are only the position, so it is the flags that keep the way back with the key.
func TestASearchDependsOnlyOnItsSeed(t *testing.T) {
	for seed := range uint64(3) {
		var first Steps
		for _, workers := range []int{1, 2, 4} {
			s := searchOf(newMaze(), workers, Config{Seed: seed, Memory: 2 << 20})
			finding, err := s.Run(t.Context())
			if err != nil || outcomeOf(finding.Steps) != Reached {
				t.Fatalf("seed %d: %v, %v", seed, finding, err)
			}
			short, err := s.Shrink(t.Context(), finding.Steps, func(_ World, o Outcome) bool { return o == Reached })
			if err != nil || outcomeOf(short) != Reached || len(short) > 30 {
				t.Fatalf("seed %d: %d steps shrink to %v, %v", seed, len(finding.Steps), short, err)
			}
			if all := slices.Concat(finding.Steps, short); workers == 1 {
				first = all
			} else if !reflect.DeepEqual(all, first) {
				t.Errorf("seed %d: %d workers find another way than one", seed, workers)
			}
		}
	}
}

func TestSnapshotsStayWithinTheBudget(t *testing.T) {
	const memory = 1 << 20
	m, enough := newMaze(), errors.New("enough")
	m.isEndless = true
	var s *Search
	s = searchOf(m, 2, Config{Memory: memory, OnProgress: func(p Progress) error {
		if held := s.cache.size + (len(s.cache.spare)+len(s.queue))*m.size; held > memory {
			t.Errorf("the snapshots hold %d bytes", held)
		}
		if p.Frames > 300_000 {
			return enough
		}
		return nil
	}})
	if _, err := s.Run(t.Context()); !errors.Is(err, enough) || s.cache.age == 0 {
		t.Errorf("%v, and the cache's age is %d", err, s.cache.age)
	}
	if made := m.snapshots.Load(); made > 4*memory/int64(m.size) {
		t.Errorf("%d snapshots needed new memory", made)
	}
	if best := s.Best(); best.Frames() < 40 {
		t.Errorf("the furthest cell is at %v", best)
	}
}

type brokenMaze struct{ maze }

func (*brokenMaze) Step(context.Context, Step) (int, Outcome) { panic("a fault in the engine") }

func TestAPanicOrACancelEndsEveryWorker(t *testing.T) {
	s := New(context.Background(), []World{&brokenMaze{*newMaze()}, &brokenMaze{*newMaze()}}, Config{Controls: controls, Memory: 1 << 20})
	if _, err := s.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "a fault in the engine") {
		t.Errorf("searching: %v", err)
	}
	if _, err := s.Shrink(t.Context(), Steps{{Frames: 9}}, nil); err == nil {
		t.Error("shrinking gave no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	s = searchOf(newMaze(), 40, Config{Memory: 1 << 20, OnProgress: func(Progress) error { cancel(); return nil }})
	if finding, err := s.Run(ctx); finding != nil || err != nil {
		t.Errorf("%v, %v", finding, err)
	}
}

func TestAStateKnowsTheWayToIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at, moves := state{trip: &trip{}}, []Move{}
		for range rapid.IntRange(0, 5).Draw(t, "trips") {
			next := &trip{from: at, start: at.frame}
			for _, held := range rapid.SliceOfN(rapid.Uint32Range(0, 2), 1, 12).Draw(t, "moves") {
				moves = append(moves, Move{Buttons: [2]uint32{held}})
				next.steps = next.steps.Then(Step{moves[len(moves)-1], 1})
			}
			at = state{next, len(moves)}.earlier(rapid.IntRange(0, 6).Draw(t, "back"))
			moves = moves[:at.frame]
		}
		from := rapid.IntRange(0, at.frame).Draw(t, "from")
		var want Steps
		for _, move := range moves[from:] {
			want = want.Then(Step{move, 1})
		}
		if got := at.stepsFrom(from); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
