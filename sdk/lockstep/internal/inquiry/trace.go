package inquiry

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// traceEnd is the bytes of changes that are kept at each end of a trace.
const traceEnd = 15_000

// A trace of numbers with more than manyChanges gives them as a series, and keeps only fewChanges at each end.
const manyChanges, fewChanges = 200, 5

// Trace adds to a result how some expressions changed from one frame to another. It returns the curves of those
// that were numbers.
func Trace(ctx context.Context, r *run.Run, expressions []string, from, to int, progress Progress, result *tool.Object) ([]picture.Curve, error) {
	t := &trace{expressions: expressions, failures: make([]error, len(expressions)), frame: from - 1, series: newSeries(len(expressions), from, to)}
	err := t.follow(ctx, r, from, to, progress)
	t.flush()
	for _, c := range t.late {
		t.keep(c)
	}
	t.series.hold(t.last, t.frame+1)
	for i, failure := range t.failures {
		if failure != nil && err == nil {
			return nil, tool.BadArguments("watch %.200q fails at every frame: %v", expressions[i], failure)
		}
	}
	changes := append(append([]json.RawMessage{}, t.head...), t.tail...)
	isSeries := !t.series.hasOthers && len(changes)+t.dropped > manyChanges
	if more := len(changes) - 2*fewChanges; isSeries && more > 0 {
		changes, t.dropped = slices.Delete(changes, fewChanges, fewChanges+more), t.dropped+more
	}
	if result.Put("changes", changes); t.dropped > 0 {
		result.Put("truncated", t.dropped)
	}
	if isSeries {
		result.Put("series", t.series.listing(expressions))
	}
	if t.frame >= from && t.frame < to {
		result.Put("to", t.frame)
	}
	return t.series.curves(expressions), err
}

type trace struct {
	expressions []string
	// frame is the last that has been seen. Its values are pending, as an edit may yet change them.
	frame         int
	pendingFrame  int
	pending, last []game.Value
	// failures holds the first error of each expression that has never had a value.
	failures []error
	series   *series

	head, tail           []json.RawMessage
	headBytes, tailBytes int
	dropped              int
	// late are the last changes after the tail. Most drop out before they need be written as JSON.
	late      []change
	lateBytes int
}

type change struct {
	frame  int
	values []game.Value
	// leastBytes is what its JSON takes at the least.
	leastBytes int
}

func (t *trace) follow(ctx context.Context, r *run.Run, from, to int, progress Progress) error {
	c, err := r.Borrow(ctx, r.Branch, r.Branch.PlaceOf(from), game.Probe{})
	if err != nil {
		return err
	}
	defer r.Return(c)
	sampleNow := func() error {
		values, err := c.Evaluate(ctx, game.Question{Expressions: t.expressions, Depth: 1})
		if err == nil {
			t.see(c.Now.Frame, values)
		}
		return err
	}
	if err := sampleNow(); err != nil {
		return err
	}
	return c.Replay(ctx, r.Branch, r.Branch.PlaceOf(to), run.Look{
		Watch: t.expressions, Progress: func(frame int) { progress(frame-from, to-from) },
		Each: func(leg run.Leg) error {
			for _, sample := range leg.Samples {
				t.see(leg.From.Frame+sample.Frame, sample.Values)
			}
			if t.frame = c.Now.Frame; leg.Edit != "" {
				return sampleNow()
			}
			return nil
		},
	})
}

func (t *trace) see(frame int, values []game.Value) {
	if frame != t.pendingFrame {
		t.flush()
	}
	t.frame, t.pendingFrame, t.pending = frame, frame, values
}

func (t *trace) flush() {
	values := t.pending
	if t.pending = nil; values == nil || slices.EqualFunc(values, t.last, game.Value.Equal) {
		return
	}
	c := change{frame: t.pendingFrame, values: values}
	for i, v := range values {
		if c.leastBytes += len(t.expressions[i]) + len(v.JSON); v.Err == nil || t.last == nil {
			t.failures[i] = v.Err
		}
	}
	t.series.hold(t.last, t.pendingFrame)
	t.last = values
	if t.tail == nil {
		t.keep(c)
		return
	}
	t.late, t.lateBytes = append(t.late, c), t.lateBytes+c.leastBytes
	for t.lateBytes-t.late[0].leastBytes > traceEnd {
		t.late, t.lateBytes, t.dropped = t.late[1:], t.lateBytes-t.late[0].leastBytes, t.dropped+1
	}
}

func (t *trace) keep(c change) {
	change, _ := tool.Obj("frame", c.frame, "values", run.Named(t.expressions, c.values)).MarshalJSON() // its values are JSON already
	if t.head == nil || t.tail == nil && t.headBytes+len(change) < traceEnd {
		t.head, t.headBytes = append(t.head, change), t.headBytes+len(change)+1
		return
	}
	t.tail, t.tailBytes = append(t.tail, change), t.tailBytes+len(change)+1
	for t.tailBytes > traceEnd && len(t.tail) > 1 {
		t.tail, t.tailBytes, t.dropped = t.tail[1:], t.tailBytes-len(t.tail[0])-1, t.dropped+1
	}
}
