package run

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// lacks words what a game without a feature cannot do.
var lacks = map[game.Features]string{
	game.Expressions: "evaluate expressions", game.Edits: "run code", game.RAM: "read RAM", game.Writes: "find who wrote a value",
	game.Profiles: "profile", game.Breakpoints: "pause inside a frame", game.Coverage: "measure coverage",
}

// LackError refuses what a game cannot do.
type LackError struct {
	Feature game.Features
	Advice  string
}

func (e *LackError) Error() string {
	return "this session's engine cannot " + lacks[e.Feature] + e.Advice
}

// Need returns a [*LackError] unless the game has a feature.
func (r *Run) Need(ctx context.Context, feature game.Features) error {
	can, err := r.Can(ctx)
	if err == nil && !can.Has(feature) {
		err = &LackError{feature, r.Engine.Advice}
	}
	return err
}

// Distinct returns expressions without repeats, or refuses an empty one of the named argument.
func Distinct(argument string, expressions []string) (distinct []string, err error) {
	for _, expression := range expressions {
		if strings.TrimSpace(expression) == "" {
			return nil, tool.BadArguments("%s has an empty expression", argument)
		}
		if !slices.Contains(distinct, expression) {
			distinct = append(distinct, expression)
		}
	}
	return distinct, nil
}

// Fails is the refusal for an expression of the named argument that has no value.
func Fails(argument, expression string, frame int, cause error) error {
	return tool.BadArguments("%s %.200q fails at frame %d: %v", argument, expression, frame, cause)
}

// Values returns the expressions of the named argument with their values, or refuses the first that fails.
func (c *Cursor) Values(ctx context.Context, argument string, expressions []string, depth int) (named tool.Object, err error) {
	if expressions, err = Distinct(argument, expressions); err != nil || len(expressions) == 0 {
		return nil, err
	}
	if c.Can.Evaluate == nil {
		return nil, &LackError{game.Expressions, c.run.Engine.Advice}
	}
	values, err := c.Evaluate(ctx, game.Question{Expressions: expressions, Depth: depth})
	for i, v := range values {
		if v.Err != nil {
			return nil, Fails(argument, expressions[i], c.Now.Frame, v.Err)
		}
	}
	return Named(expressions, values), err
}

// Named pairs expressions with their values. One that fails has its error in brackets.
func Named(expressions []string, values []game.Value) (named tool.Object) {
	for i, v := range values {
		if v.Err != nil {
			v.JSON, _ = json.Marshal(fmt.Sprintf("[error: %v]", v.Err)) // a string always encodes
		}
		named = append(named, tool.Member{Key: expressions[i], Value: v.JSON})
	}
	return named
}

// CheckNames refuses an expression of the named argument that has a name which is nowhere in the game.
// It is for those on which a verdict rests, where a misspelt name would pass for a value.
func (c *Cursor) CheckNames(ctx context.Context, argument string, expressions ...string) error {
	for _, expression := range expressions {
		err := c.UnknownName(ctx, expression)
		if game.IsRefusal(err) {
			return tool.BadArguments("%s %.200q: %v", argument, expression, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// UnknownName returns a [*game.Refusal] for an expression that has a name which is nowhere in the game.
func (c *Cursor) UnknownName(ctx context.Context, expression string) error {
	if c.Can.CheckNames == nil || expression == "" {
		return nil
	}
	_, err := Ask(ctx, c, func(ctx context.Context) (struct{}, error) { return struct{}{}, c.Can.CheckNames(ctx, expression) })
	return err
}

// Holds reports whether an expression is true. One that fails is not.
func (c *Cursor) Holds(ctx context.Context, expression string) (bool, error) {
	values, err := c.Evaluate(ctx, game.Question{Expressions: []string{expression}})
	return err == nil && values[0].IsTrue, err
}
