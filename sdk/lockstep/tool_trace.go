package lockstep

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func (b *Backend) traceTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		Watch []string `json:"watch" required:"true" min:"1" max:"64" help:"expressions"`
		rangeArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "trace",
		Description: "How expressions changed over past frames.",
		Doc: "Returns `{changes: [{frame, values}]}`: the first frame, and each at which a value changed. " +
			"An expression that fails at some frames has `\"[error: ...]\"` there; one that fails at all of them is refused. " +
			"When there are too many changes, the first and the last are kept and `truncated` counts the rest.",
		ReadOnly: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.askPast(ctx, call, a.SessionID, func(s *session, fork *run, result *object) error {
			from, to, err := s.frames(a.rangeArgs)
			if err != nil {
				return err
			}
			t := &trace{failures: map[string]error{}}
			for _, expression := range a.Watch {
				if !slices.Contains(t.expressions, expression) {
					t.expressions = append(t.expressions, expression)
				}
			}
			if _, err = as[Evaluator](fork, "evaluate expressions"); err != nil {
				return err
			}
			err = t.follow(ctx, fork, from, to, call)
			for _, expression := range t.expressions {
				if failure := t.failures[expression]; failure != nil {
					return tool.BadArguments("watch %.200q fails at every frame: %v", expression, failure)
				}
			}
			t.report(result)
			return err
		})
	})
}

// traceEnd is the bytes of changes that are kept at each end of a trace.
const traceEnd = 15_000

type trace struct {
	game        Evaluator
	expressions []string
	last        []json.RawMessage
	// failures holds the first error of each expression that has never had a value.
	failures map[string]error

	head, tail           []json.RawMessage
	headBytes, tailBytes int
	dropped              int
}

func (t *trace) follow(ctx context.Context, r *run, from, to int, call *tool.Call) error {
	if err := r.travel(ctx, r.branch, r.branch.placeOf(from)); err != nil {
		return err
	}
	t.game = r.game.(Evaluator)
	err := r.replay(ctx, r.branch.placeOf(to), func(next span) bool {
		if next.Frames > 0 {
			t.sample(r.now.frame)
			call.Progress(float64(r.now.frame-from), float64(to-from), "")
		}
		return true
	})
	t.sample(r.now.frame)
	return err
}

func (t *trace) sample(frame int) {
	values := make([]json.RawMessage, len(t.expressions))
	for i, expression := range t.expressions {
		var err error
		if values[i], err = valueOrError(t.game, expression); err == nil {
			delete(t.failures, expression)
		} else if t.last == nil {
			t.failures[expression] = err
		}
	}
	if slices.EqualFunc(values, t.last, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
		return
	}
	t.last = values
	var named object
	for i, value := range values {
		named.put(t.expressions[i], value)
	}
	change, _ := object{{"frame", frame}, {"values", named}}.MarshalJSON() // its values are JSON already
	t.keep(change)
}

func (t *trace) keep(change json.RawMessage) {
	if t.head == nil || t.tail == nil && t.headBytes+len(change) < traceEnd {
		t.head, t.headBytes = append(t.head, change), t.headBytes+len(change)+1
		return
	}
	t.tail, t.tailBytes = append(t.tail, change), t.tailBytes+len(change)+1
	for t.tailBytes > traceEnd && len(t.tail) > 1 {
		t.tail, t.tailBytes, t.dropped = t.tail[1:], t.tailBytes-len(t.tail[0])-1, t.dropped+1
	}
}

func (t *trace) report(result *object) {
	result.put("changes", append(append([]json.RawMessage{}, t.head...), t.tail...))
	if t.dropped > 0 {
		result.put("truncated", t.dropped)
	}
}
