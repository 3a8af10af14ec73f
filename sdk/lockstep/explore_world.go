package lockstep

import (
	"encoding/json"
	"math"
	"strconv"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

// picturePeriod is the fewest frames between two looks at the picture, which may cost more than a frame.
const picturePeriod = 12

// cellGrains are what the numbers among the cells are divided by, for ever coarser cells. The caller
// need not know how fine is right.
var cellGrains = [...]float64{4, 16}

// questions are expressions that are asked together. An empty one is not asked.
type questions struct {
	arguments, expressions []string
	// hasWorked is shared by all of a search's worlds. An expression may fail in some states, as when
	// there is no player, but one that always does is a mistake.
	hasWorked []atomic.Bool
}

// add returns an expression's index, or -1 for an empty one.
func (q *questions) add(argument, expression string) int {
	if expression == "" {
		return -1
	}
	q.arguments, q.expressions = append(q.arguments, argument), append(q.expressions, expression)
	q.hasWorked = make([]atomic.Bool, len(q.expressions))
	return len(q.expressions) - 1
}

// ask returns the values, in the memory of old. One that fails is nil.
func (q *questions) ask(game Game, old []json.RawMessage) []json.RawMessage {
	values := append(old[:0], make([]json.RawMessage, len(q.expressions))...)
	if batch, ok := game.(BatchEvaluator); ok {
		batch.EvaluateEach(q.expressions, 1, values)
	} else {
		for i, expression := range q.expressions {
			if value, err := game.(Evaluator).Evaluate(expression, 1); err == nil {
				values[i] = value
			}
		}
	}
	for i, value := range values {
		if value != nil && !q.hasWorked[i].Load() {
			q.hasWorked[i].Store(true)
		}
	}
	return values
}

// aims are what a search is asked for.
type aims struct {
	// eachFrame holds the goal and what to avoid, and eachLook what to maximize and then the cells.
	eachFrame, eachLook   questions
	goal, avoid, maximize int
	cells                 int
	// knownCrashes are the messages of those that are only dead ends.
	knownCrashes map[string]bool
}

func (a *aims) isKnown(failure *GameError) bool {
	return failure != nil && a.knownCrashes[failure.Message]
}

func (a exploreArgs) aims() *aims {
	aims := &aims{cells: len(a.Cells), knownCrashes: map[string]bool{}}
	aims.goal, aims.avoid = aims.eachFrame.add("goal", a.Goal), aims.eachFrame.add("avoid", a.Avoid)
	aims.maximize = aims.eachLook.add("maximize", a.Maximize)
	for _, cell := range a.Cells {
		aims.eachLook.add("cells", cell)
	}
	return aims
}

// world is a game as a search sees it.
type world struct {
	*aims
	*senses
	values []json.RawMessage
	// unpictured is the frames since the picture was looked at.
	unpictured int
}

func moveInput(move explore.Move) Input {
	input := Input{Buttons: move.Buttons}
	if move.Points {
		input.Pointer = &Pointer{X: int(move.X), Y: int(move.Y), Buttons: int(move.Click)}
	}
	if move.Key != 0 {
		input.Keys = []string{string(move.Key)}
	}
	return input
}

func (w *world) Redo(move explore.Move) {
	if w.game.Status().State == Ready { // it is, unless the game is not deterministic
		w.game.Step(moveInput(move))
	}
}

func (w *world) Step(move explore.Move) explore.Outcome {
	w.Redo(move)
	w.unpictured++
	return w.judge()
}

// judge says how the game stands. The goal counts even where what is to be avoided holds too.
func (w *world) judge() explore.Outcome {
	status := w.game.Status()
	switch {
	case w.isKnown(status.Error):
		return explore.Stopped
	case status.State == Failed:
		return explore.Crashed
	}
	w.values = w.eachFrame.ask(w.game, w.values)
	switch {
	case w.holds(w.goal):
		return explore.Reached
	case w.holds(w.avoid) || status.State != Ready:
		return explore.Stopped
	}
	return explore.Going
}

func (w *world) holds(index int) bool {
	return index >= 0 && w.values[index] != nil && string(w.values[index]) != "null" && string(w.values[index]) != "false"
}

func (w *world) Look(sight *explore.Sight) {
	w.seeAims(sight)
	if w.cells > 0 {
		w.seeFlags(sight)
		return
	}
	w.seeLines(sight)
	w.seeVariables(sight)
	if w.unpictured >= picturePeriod {
		w.unpictured = 0
		w.seePicture(sight)
	}
}

// seeAims adds the score, and then the exact cell ahead of the coarser ones.
func (w *world) seeAims(sight *explore.Sight) {
	w.values = w.eachLook.ask(w.game, w.values)
	if w.maximize >= 0 {
		if score, ok := numberIn(w.values[w.maximize]); ok {
			sight.Score = score
		}
	}
	if w.cells == 0 {
		return
	}
	var hashes [1 + len(cellGrains)]uint32
	sight.IsLost = true
	for _, value := range w.values[len(w.values)-w.cells:] {
		sight.IsLost = sight.IsLost && (value == nil || string(value) == "null" || string(value) == "false")
		exact := hashOf(value)
		number, isNumber := numberIn(value)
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

func numberIn(value json.RawMessage) (float64, bool) {
	if len(value) == 0 || value[0] > '9' || value[0] == '"' {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(value), 64)
	return number, err == nil
}

func (w *world) Save(old explore.Snapshot) explore.Snapshot { return w.game.(Saver).Save(old) }

func (w *world) Restore(from explore.Snapshot) {
	w.game.(Saver).Restore(from)
	w.round, w.unpictured = w.round+1, picturePeriod
}
