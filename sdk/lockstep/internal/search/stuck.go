package search

import (
	"context"
	"image"
	"math/rand/v2"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// mostTraps is how many are reported in full.
const mostTraps = 6

// Trapped is where a player can get stuck.
type Trapped struct {
	Traps []Trap
	// More counts the traps that are left out.
	More int
	// States counts those that were told apart, and Unchecked those that were neither got out of nor found stuck.
	States, Unchecked, FramesTried int
	IsGrowing                      bool
	Players                        []Player
}

// Trap is a group of states with no way out, by one of them.
type Trap struct {
	Way      []timeline.Span
	Values   tool.Object
	Picture  image.Image
	States   int
	IsProven bool
}

// Stuck finds the states, from a run's present on, from which neither the goal nor what is to be avoided can be reached.
func Stuck(ctx context.Context, r *run.Run, a verbs.SurveyArgs, workers int, progress inquiry.Progress) (*Trapped, error) {
	x, end, err := startSurvey(ctx, r, a, workers)
	if x != nil {
		defer x.close()
	}
	if err != nil {
		return nil, err
	}
	defer keepReporting(a.Duration(), progress)()
	// until gives a part of the work its share of the time that is left.
	until := func(share float64) (context.Context, context.CancelFunc) {
		return context.WithTimeout(x.life, time.Duration(share*float64(time.Until(end))))
	}
	x.config.Controls = explore.Controls{Buttons: x.buttons, Pointer: x.config.Controls.Pointer}
	charting, stopCharting := until(0.45)
	defer stopCharting()
	x.findVolatile(charting, uint64(a.Seed))
	chart := explore.NewChart(x.life, worldsOf(x.worlds), x.config)
	isSettled, err := chart.Extend(charting)
	if err = x.failure(err); err != nil {
		return nil, err
	}
	checking, stopChecking := until(0.85)
	defer stopChecking()
	traps, unchecked, err := chart.Traps(checking)
	if err = x.failure(err); err == nil && x.life.Err() == nil {
		err = x.checkWorked(x.life, x.present)
	}
	if err != nil {
		return nil, err
	}
	trapped := &Trapped{More: max(len(traps)-mostTraps, 0), Unchecked: unchecked, IsGrowing: !isSettled, Players: x.chosen()}
	trapped.States, trapped.FramesTried = chart.Size()
	traps = traps[:len(traps)-trapped.More]
	for i, found := range traps {
		proving, stopProving := until(1 / float64(len(traps)-i))
		err := chart.Tidy(proving, found)
		proof := x.prove(proving, found.Steps)
		if stopProving(); err != nil {
			return nil, err
		} else if proof == explore.Open {
			continue
		}
		seen, err := x.check(found.Steps, 1)
		if err != nil {
			return nil, err
		}
		trapped.Traps = append(trapped.Traps, Trap{x.spansOf(found.Steps), seen.values, seen.picture, found.Spots, proof == explore.Closed})
	}
	return trapped, x.failure(nil)
}

func (x *expedition) prove(ctx context.Context, way explore.Steps) explore.Proof {
	w := x.worlds[0]
	if x.start == nil || w.cursor == nil || w.cursor.Can.Fingerprint == nil {
		return explore.Unproven
	}
	w.Restore(ctx, x.start)
	if w.Redo(ctx, way); w.cursor == nil || ctx.Err() != nil {
		return explore.Unproven
	}
	return explore.Exhaust(ctx, w, len(x.buttons), w.cursor.Can.Fingerprint)
}

// findVolatile learns which variables change too often to be what has become of a level: speeds, clocks and
// scenery, as against a key or a door. It leaves the first world at the start.
func (x *expedition) findVolatile(ctx context.Context, seed uint64) {
	// A variable is volatile if it changes in one of often looks, or while resting in most rambles.
	const often, rambleFrames, restFrames, stride = 10, 240, 120, 6
	w, random, rambles := x.worlds[0], rand.New(rand.NewPCG(seed, 0)), 24
	if x.start == nil {
		rambles = 3
	}
	start := w.Save(ctx, nil)
	looks, changes, rests, restless := 0, map[uint32]int{}, 0, map[uint32]int{}
	for range rambles {
		w.Restore(ctx, start)
		var before map[uint32]uint32
		steps, stirred := explore.Ramble(x.config.Controls, random, rambleFrames).Then(explore.Step{Frames: 2 * restFrames}), map[uint32]bool{}
		for frame := 0; len(steps) > 0 && w.follow(ctx, steps.To(stride)); steps, frame = steps.From(stride), frame+stride {
			now, isResting := w.sums(), frame >= rambleFrames+restFrames
			for name, sum := range now {
				if before != nil && before[name] != sum && frame < rambleFrames {
					changes[name]++
				} else if before[name] != sum && isResting {
					stirred[name] = true
				}
			}
			if before = now; frame < rambleFrames {
				looks++
			} else if frame == rambleFrames+restFrames {
				rests++
			}
		}
		for name := range stirred {
			restless[name]++
		}
	}
	x.volatile = map[uint32]bool{}
	for name, count := range changes {
		x.volatile[name] = count*often > looks
	}
	for name, count := range restless {
		x.volatile[name] = x.volatile[name] || 2*count > rests
	}
	w.Restore(x.life, start)
}

// follow plays some steps and surveys the game, and reports whether that goes on.
func (w *world) follow(ctx context.Context, steps explore.Steps) bool {
	for _, step := range steps {
		if _, outcome := w.Step(ctx, step); outcome != explore.Going || ctx.Err() != nil {
			return false
		}
	}
	return w.isSound(w.survey(ctx, w.cursor))
}

// sums returns a hash of the values of each name in the last survey.
func (w *world) sums() map[uint32]uint32 {
	sums := map[uint32]uint32{}
	for _, v := range w.variables {
		sums[v.Name] += explore.Mix(v.Item, v.Value)
	}
	return sums
}

// identify tells a state by its cell, and by all the variables that are not volatile.
func (w *world) identify(cell uint32) uint64 {
	var rest uint32
	for _, v := range w.variables {
		if !w.volatile[v.Name] {
			rest += explore.Mix(explore.Mix(v.Name, v.Item), v.Value)
		}
	}
	return uint64(cell)<<32 | uint64(rest)
}

// keepReporting tells how much of a time has gone, until the function that it returns is called.
func keepReporting(total time.Duration, progress inquiry.Progress) (stop func()) {
	began, ticker, done := time.Now(), time.NewTicker(time.Second/4), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				progress(int(time.Since(began).Milliseconds()), int(total.Milliseconds()))
			case <-done:
				ticker.Stop()
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}
