package search

import (
	"context"
	"math"
	"strconv"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

// The fewest frames between two looks at the picture, which may cost more than a frame.
const (
	picturePeriod       = 12
	costlyPicturePeriod = 120
)

// cellGrains are what the numbers among the cells are divided by, for ever coarser cells. The caller
// need not know how fine is right.
var cellGrains = [...]float64{4, 16}

// world is a runner as a search sees it. Once it has broken, it has none until it is restored.
type world struct {
	*expedition
	*senses
	cursor *run.Cursor
	// rewinder is nil for a game that can save.
	rewinder *rewinder
	probe    game.Probe
	// followsPlayer means that without the caller's cells it goes by the player's.
	followsPlayer bool
	// sightings, unless it is nil, has each cell that has been seen, and numbers those among the last look's cells.
	sightings map[uint32]sighting
	numbers   []float64
	// sampled has the values of eachLook, if they came with the last frames.
	sampled []game.Value
	// unpictured is the frames since the picture was looked at.
	unpictured int
	// spans and inputs save making them anew for each step.
	spans  []game.Span
	inputs map[explore.Move]game.Input
}

func (w *world) batchOf(steps ...explore.Step) game.Batch {
	w.spans = w.spans[:0]
	for _, step := range steps {
		input, isKnown := w.inputs[step.Move]
		if !isKnown {
			if input = w.inputOf(step.Move); !step.Points {
				w.inputs[step.Move] = input
			}
		}
		w.spans = append(w.spans, game.Span{Input: input, Frames: step.Frames})
	}
	return game.Batch{Spans: w.spans, Probe: w.probe, IsLenient: true}
}

// play runs a batch of steps, and reports whether the runner is still sound.
func (w *world) play(ctx context.Context, batch game.Batch, steps explore.Steps) (game.Ran, bool) {
	if w.sampled = nil; w.cursor == nil {
		return game.Ran{}, false
	}
	ran, err := w.cursor.Improvise(ctx, batch)
	if w.rewinder != nil {
		w.rewinder.note(steps, ran.Frames)
	}
	w.reached(ran.Reached)
	return ran, w.isSound(err)
}

// isSound lets go of a runner that broke. A search goes on through a few of those.
func (w *world) isSound(err error) bool {
	if err != nil {
		w.noteBreak(err)
		w.release()
	}
	return err == nil
}

func (w *world) release() {
	if w.cursor != nil {
		w.cursor.Close()
		w.cursor = nil
	}
}

func (w *world) close() {
	if w.release(); w.rewinder != nil {
		w.rewinder.close()
	}
}

func (w *world) Redo(ctx context.Context, steps explore.Steps) {
	// It stops early only for an error that the game carries on from, or if it does not repeat.
	for len(steps) > 0 && ctx.Err() == nil {
		ran, isSound := w.play(ctx, w.batchOf(steps...), steps)
		if !isSound || !ran.Status.CanGoOn() {
			return
		}
		steps = steps.From(ran.Frames)
	}
}

func (w *world) Step(ctx context.Context, step explore.Step) (frames int, outcome explore.Outcome) {
	for outcome == explore.Going && frames < step.Frames && ctx.Err() == nil {
		rest := explore.Step{Move: step.Move, Frames: step.Frames - frames}
		batch := w.batchOf(rest)
		if batch.Until = w.eachFrame.expressions; w.rewinder != nil { // a question is a round trip there
			batch.Watch = w.eachLook.expressions
		}
		ran, isSound := w.play(ctx, batch, explore.Steps{rest})
		if !isSound || ran.Frames == 0 && ctx.Err() == nil {
			return frames, explore.Stopped
		}
		if len(ran.Samples) > 0 {
			w.sampled = ran.Samples[0].Values
		}
		frames, w.unpictured, outcome = frames+ran.Frames, w.unpictured+ran.Frames, w.judge(ran.Status, ran.Until)
	}
	return frames, outcome
}

// judge says how the game stands. The goal counts even where what is to be avoided holds too.
func (w *world) judge(status game.Status, values []game.Value) explore.Outcome {
	w.eachFrame.note(values)
	holds := func(index int) bool { return index >= 0 && index < len(values) && values[index].IsTrue }
	switch {
	case w.goesPastGoal && (status.State == game.Failed || holds(w.goal)):
		return explore.Stopped
	case status.State == game.Failed && !w.isKnown(status.Error):
		return explore.Crashed
	case holds(w.goal):
		return explore.Reached
	case holds(w.avoid) || !status.CanGoOn():
		return explore.Stopped
	}
	return explore.Going
}

func (w *world) Look(ctx context.Context, sight *explore.Sight) {
	if w.seeAims(ctx, sight); w.cursor == nil {
		return
	}
	if w.cells > 0 || w.followsPlayer {
		if w.isSound(w.seeFlags(ctx, w.cursor, sight)) {
			w.seeCell(sight)
		}
		return
	}
	w.seeLines(sight)
	if w.isSound(w.seeVariables(ctx, w.cursor, sight)) && w.unpictured >= w.picturePeriod {
		w.unpictured = 0
		if shown, err := w.cursor.Picture(ctx); w.isSound(err) {
			w.seePicture(shown, sight)
		}
	}
}

// seeCell follows a survey.
func (w *world) seeCell(sight *explore.Sight) {
	if w.cells == 0 {
		w.seePlayer(sight)
	}
	cell := sight.Marks[len(sight.Marks)-1-len(cellGrains)].Value
	if w.sightings != nil {
		w.note(cell)
	}
	if w.volatile != nil {
		sight.Identity = w.identify(cell)
	}
}

func (w *world) score(ctx context.Context) float64 {
	sight := explore.Sight{Score: explore.NoScore}
	w.seeAims(ctx, &sight)
	return sight.Score
}

// seeAims adds the score, and then the exact cell ahead of the coarser ones.
func (w *world) seeAims(ctx context.Context, sight *explore.Sight) {
	if w.cursor == nil {
		return
	}
	values := w.sampled
	if w.eachLook.note(values); len(values) != len(w.eachLook.expressions) {
		var err error
		if values, err = w.eachLook.ask(ctx, w.cursor); !w.isSound(err) {
			return
		}
	}
	if w.maximize >= 0 {
		if score, ok := numberIn(values[w.maximize]); ok {
			sight.Score = score
		}
	}
	if w.cells == 0 {
		return
	}
	var hashes [1 + len(cellGrains)]uint32
	sight.IsLost, w.numbers = true, w.numbers[:0]
	for _, value := range values[len(values)-w.cells:] {
		number, isNumber := numberIn(value)
		sight.IsLost = sight.IsLost && !value.IsTrue && !isNumber
		if isNumber {
			w.numbers = append(w.numbers, number)
		}
		exact := hashOf(value.JSON)
		for i := range hashes {
			part := exact
			if i > 0 && isNumber {
				part = uint32(int64(math.Floor(number / cellGrains[i-1])))
			}
			hashes[i] = explore.Mix(hashes[i]+1, part)
		}
	}
	for i, hash := range hashes {
		sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Cell, Group: uint32(i), Value: hash})
	}
}

func numberIn(value game.Value) (float64, bool) {
	if len(value.JSON) == 0 || value.JSON[0] > '9' || value.JSON[0] == '"' {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(value.JSON), 64)
	return number, err == nil
}

func (w *world) Save(ctx context.Context, old explore.Snapshot) explore.Snapshot {
	if w.rewinder != nil {
		w.bookmark(ctx)
		return w.rewinder.save()
	}
	if w.cursor != nil {
		if snapshot, err := w.cursor.Save(ctx, old); w.isSound(err) {
			return snapshot
		}
	}
	return w.start // the search is ending
}

func (w *world) Restore(ctx context.Context, from explore.Snapshot) {
	if w.rewinder != nil {
		w.rewind(ctx, from.(route))
	} else if w.cursor != nil {
		w.isSound(w.cursor.Restore(ctx, from))
	}
	w.round, w.unpictured, w.sampled = w.round+1, w.picturePeriod, nil
}
