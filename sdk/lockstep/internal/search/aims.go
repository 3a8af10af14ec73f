package search

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// questions are expressions that are asked together.
type questions struct {
	arguments, expressions []string
	// hasWorked is shared by all of a search's worlds. An expression may fail in some states, as when
	// there is no player, but one that always does is a mistake.
	hasWorked []atomic.Bool
}

// add returns an expression's index, or -1 for an empty one, which is not asked.
func (q *questions) add(argument, expression string) int {
	if expression == "" {
		return -1
	}
	q.arguments, q.expressions = append(q.arguments, argument), append(q.expressions, expression)
	q.hasWorked = make([]atomic.Bool, len(q.expressions))
	return len(q.expressions) - 1
}

func (q *questions) ask(ctx context.Context, c *run.Cursor) ([]game.Value, error) {
	if len(q.expressions) == 0 {
		return nil, nil
	}
	values, err := c.Evaluate(ctx, game.Question{Expressions: q.expressions, Depth: 1, IsRough: true})
	q.note(values)
	return values, err
}

func (q *questions) note(values []game.Value) {
	for i, value := range values {
		if value.Err == nil && !q.hasWorked[i].Load() {
			q.hasWorked[i].Store(true)
		}
	}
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

func aimsOf(a verbs.Aims) *aims {
	aims := &aims{cells: len(a.Cells), knownCrashes: map[string]bool{}}
	aims.goal, aims.avoid = aims.eachFrame.add("goal", a.Goal), aims.eachFrame.add("avoid", a.Avoid)
	aims.maximize = aims.eachLook.add("maximize", a.Maximize)
	for _, cell := range a.Cells {
		aims.eachLook.add("cells", cell)
	}
	return aims
}

func (a *aims) all() []*questions { return []*questions{&a.eachFrame, &a.eachLook} }

func (a *aims) isKnown(failure *game.Error) bool {
	return failure != nil && a.knownCrashes[failure.Message]
}

// CheckAims refuses what can be seen to be wrong at the start.
func CheckAims(ctx context.Context, r *run.Run, c *run.Cursor, a verbs.Aims) error {
	if slices.ContainsFunc(a.Cells, func(cell string) bool { return strings.TrimSpace(cell) == "" }) {
		return tool.BadArguments("cells has an empty expression")
	}
	for _, q := range aimsOf(a).all() {
		if len(q.expressions) == 0 {
			continue
		}
		if err := r.Need(ctx, game.Expressions); err != nil {
			return err
		}
		values, err := c.Evaluate(ctx, game.Question{Expressions: q.expressions})
		if err != nil {
			return err
		}
		for i, v := range values {
			argument, expression := q.arguments[i], q.expressions[i]
			if run.IsMalformed(v.Err) {
				return tool.BadArguments("%s %.200q fails: %v", argument, expression, v.Err)
			}
			if err := c.CheckNames(ctx, argument, expression); err != nil {
				return err
			}
			if _, isNumber := numberIn(v); argument == "maximize" && v.IsTrue && !isNumber {
				return tool.BadArguments("maximize %.200q is %.40s; give a number that grows with progress", expression, v.JSON)
			}
		}
	}
	return nil
}

// checkWorked refuses an expression that has failed in every state so far.
func (a *aims) checkWorked(ctx context.Context, start *run.Cursor) error {
	for _, q := range a.all() {
		for i, expression := range q.expressions {
			if q.hasWorked[i].Load() {
				continue
			}
			if _, err := start.Values(ctx, q.arguments[i], []string{expression}, 1); err != nil {
				return fmt.Errorf("%w; it failed in every state that was tried, so if that is to be expected, have it give false instead", err)
			}
		}
	}
	return nil
}

// values returns what the expressions come to in a game, where they do not fail.
func (a *aims) values(ctx context.Context, c *run.Cursor) (named tool.Object, err error) {
	for _, q := range a.all() {
		values, err := q.ask(ctx, c)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			if v.Err == nil {
				named.Put(q.expressions[i], v.JSON)
			}
		}
	}
	return named, nil
}
