package lockstep

import (
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// maxSteps is how many steps play takes, and mostStepsShown how many surely fit a result.
	maxSteps       = 200
	mostStepsShown = 2 * maxSteps
	// mostSearches bounds the memory of those that run at once.
	mostSearches = 4
	// After its seconds, a search has lateShrinking to shrink its answer, and lateChecking to be done.
	lateShrinking = time.Second
	lateChecking  = 4 * time.Second
)

type exploreArgs struct {
	sdk.SessionArg
	Goal     string   `json:"goal" help:"expression to make true; omit to hunt for crashes"`
	Avoid    string   `json:"avoid" help:"expression that must stay false, such as a death"`
	Maximize string   `json:"maximize" help:"number that grows with progress"`
	Cells    []string `json:"cells" max:"16" help:"expressions that tell states apart, such as the player's x and y"`
	Seconds  float64  `json:"seconds" default:"20" min:"0.1" max:"3600" doc:"How long to search. Shrinking and checking the answer may take 4 more."`
	Seed     int32    `json:"seed" default:"1" doc:"Another gives another search."`
	pictureArgs
}

func (a exploreArgs) duration() time.Duration { return time.Duration(a.Seconds * float64(time.Second)) }

// TimeLimit implements [tool.TimeLimiter].
func (a exploreArgs) TimeLimit() time.Duration { return a.duration() + lateChecking }

func (b *Backend) exploreTool() *tool.Tool {
	return declare(b.engine, tool.Spec{
		Name:        "explore",
		Description: "Search from this frame for inputs that reach a goal or, without one, crash the GAME. Returns steps for TOOL_play; the session does not move.",
		Doc: "Returns `{found, steps, frame, values, frames_tried}` and the picture at the end of the steps, with `error` when they cause one. " +
			"When nothing is found, the steps lead to the best state reached. See [Search](explore.md).",
		ReadOnly: true,
	}, func(ctx context.Context, call *tool.Call, a exploreArgs) (*tool.Result, error) {
		call.ReadOnly = false // it holds the session for long, so it must not start while a person plays
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			defer b.searches.Add(-1)
			if b.searches.Add(1) > mostSearches {
				return nil, fmt.Errorf("%d searches are running, which is the most; try again when one has answered", mostSearches)
			}
			return s.explore(ctx, call, a, runtime.GOMAXPROCS(0))
		})
	}, b.engine.omitUnless(Expressions, "", "goal", "avoid", "maximize", "cells")...)
}

func (r *run) explore(ctx context.Context, call *tool.Call, a exploreArgs, workers int) (*tool.Result, error) {
	if err := r.checkExplorable(a); err != nil {
		return nil, err
	}
	// The call may have waited for its turn, and must still answer in time.
	end := time.Now().Add(a.duration())
	if limit, ok := ctx.Deadline(); ok && limit.Add(-lateChecking).Before(end) {
		end = limit.Add(-lateChecking)
	}
	searching, stopSearching := context.WithDeadline(ctx, end)
	defer stopSearching()
	shrinking, stopShrinking := context.WithDeadline(ctx, end.Add(lateShrinking))
	defer stopShrinking()

	x, err := r.newExpedition(ctx, call, a, workers)
	defer x.close()
	if err != nil {
		return nil, err
	}
	var found *ending
	switch x.worlds[0].judge() {
	case explore.Reached:
		found, err = x.check(ctx, nil, 1)
	case explore.Stopped:
		return nil, tool.BadArguments("avoid %.200q holds already at frame %d; play on until it does not, or change it", a.Avoid, r.now.frame)
	default:
		found, err = x.find(ctx, searching, shrinking)
	}
	if found == nil && err == nil {
		if err = x.checkExpressions(); err == nil {
			found, err = x.best(ctx, shrinking)
		}
	}
	if err != nil {
		return nil, err
	}
	return x.answer(ctx, a, found)
}

func (r *run) checkExplorable(a exploreArgs) error {
	if _, err := as[Saver](r, "save its state, which a search needs"); err != nil {
		return err
	}
	if slices.ContainsFunc(a.Cells, func(cell string) bool { return strings.TrimSpace(cell) == "" }) {
		return tool.BadArguments("cells has an empty expression")
	}
	if a.Goal+a.Avoid+a.Maximize != "" || len(a.Cells) > 0 {
		if _, err := as[Evaluator](r, "evaluate expressions"); err != nil {
			return err
		}
	}
	if a.Maximize != "" {
		value, err := r.evaluate("maximize", a.Maximize, 0)
		if _, isNumber := numberIn(value); err == nil && !isNumber && string(value) != "null" && string(value) != "false" {
			return tool.BadArguments("maximize %.200q is %.40s; give a number that grows with progress", a.Maximize, value)
		}
	}
	return nil
}

func (x *expedition) answer(ctx context.Context, a exploreArgs, found *ending) (*tool.Result, error) {
	steps := []step{}
	for _, s := range found.steps {
		held := x.from.engine.stepOf(moveInput(s.Move))
		for left := s.Frames; left > 0; left -= held.Frames {
			held.Frames = min(left, replay.MaxStepFrames)
			steps = append(steps, held)
		}
	}
	result := object{{"found", found.isFound()}, {"steps", steps[:min(len(steps), maxSteps)]}}
	if len(steps) > mostStepsShown {
		path, err := x.keep(found.steps)
		if err != nil {
			return nil, fmt.Errorf("the answer has %d steps, too many for a result, and %w", len(steps), err)
		}
		result = append(result, object{{"steps_left_out", len(steps) - maxSteps}, {"replay", path}}...)
	} else if len(steps) > maxSteps {
		result.put("more_steps", steps[maxSteps:])
	}
	result.put("frame", x.from.now.frame+found.steps.Frames())
	if len(found.values) > 0 {
		result.put("values", found.values)
	}
	if found.failure != nil {
		result.put("error", found.failure)
	}
	if x.crash != nil {
		result.put("crash_seen", x.crash)
	}
	result.put("frames_tried", x.search.Progress().Frames)
	if ctx.Err() != nil && !found.isFound() {
		result.put("incomplete", true)
	}
	var pictures []image.Image
	if a.Screenshot && found.isPlayed {
		pictures = append(pictures, tool.Enlarge(found.picture, a.Scale))
	}
	return tool.JSON(result, pictures...)
}

// keep saves the session's past and then some steps as a replay, in the user's cache folder.
func (x *expedition) keep(steps explore.Steps) (string, error) {
	file, err := x.from.replayOf(context.Background(), &tool.Call{}, recording{})
	if err != nil {
		return "", err
	}
	for _, s := range steps {
		file.Steps = x.from.engine.appendSteps(file.Steps, span{Frames: s.Frames, Input: moveInput(s.Move)})
	}
	file.State = ""
	content, err := file.Encode()
	if err != nil {
		return "", err
	}
	return x.from.writeToCache("search", content)
}
