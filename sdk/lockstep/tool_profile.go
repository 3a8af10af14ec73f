package lockstep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The lengths of a profile's lists.
const (
	costliest   = 15
	worstFrames = 5
)

func (b *Backend) profileTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		rangeArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "profile",
		Description: "CPU cost by function and line over past frames, the worst frames, and lines never run.",
		Doc: "Returns `{frames, cpu, over_budget, worst_frames, functions, lines, never_run}`. A cost of 1 is all of a frame's time " +
			"on the real hardware, and costs are averages over the frames. A function's `self` is its own lines and `total` includes its calls. " +
			"Frame 0 counts only towards `never_run`, and its cost is `boot_cpu`.",
		ReadOnly: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.askPast(ctx, call, a.SessionID, func(s *session, fork *run, result *object) error {
			from, to, err := s.frames(a.rangeArgs)
			if err == nil {
				_, err = as[Profiler](fork, "profile")
			}
			if err != nil {
				return err
			}
			return fork.profile(ctx, call, from, to, result)
		})
	})
}

type frameCost struct {
	Frame int     `json:"frame"`
	CPU   float64 `json:"cpu"`
}

func (r *run) profile(ctx context.Context, call *tool.Call, from, to int, result *object) error {
	start := 0
	if from > 0 {
		start = r.branch.placeOf(from - 1)
	}
	if err := r.travel(ctx, r.branch, start); err != nil {
		return err
	}
	game := r.game.(Profiler)
	var boot Costs
	if from == 0 {
		stop := game.Profile(ctx)
		game.Restart()
		boot = stop()
		result.put("boot_cpu", rounded(game.FrameCost()))
	}
	var frames []frameCost
	note := func(span) bool {
		if r.now.frame >= max(from, 1)+len(frames) {
			frames = append(frames, frameCost{r.now.frame, game.FrameCost()})
			call.Progress(float64(r.now.frame-from), float64(to-from), "")
		}
		return true
	}
	stop := game.Profile(ctx)
	err := r.examine(ctx, r.branch.placeOf(to), note)
	costs := stop()
	note(span{})

	reportFrames(frames, result)
	costs.report(float64(max(len(frames), 1)), result)
	result.put("never_run", neverRun(costs.Lines, boot.Lines))
	return err
}

func rounded(cost float64) float64 { return math.Round(cost*1e4) / 1e4 }

// highest returns the items with the highest costs above zero, highest first.
func highest[T any](items []T, count int, cost func(T) float64) []T {
	items = slices.DeleteFunc(append([]T{}, items...), func(item T) bool { return cost(item) <= 0 })
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(cost(b), cost(a)) })
	return items[:min(count, len(items))]
}

func reportFrames(frames []frameCost, result *object) {
	total, over := 0.0, 0
	for i, frame := range frames {
		if total += frame.CPU; frame.CPU > 1 {
			over++
		}
		frames[i].CPU = rounded(frame.CPU)
	}
	result.put("frames", len(frames))
	result.put("cpu", rounded(total/float64(max(len(frames), 1))))
	result.put("over_budget", over)
	result.put("worst_frames", highest(frames, worstFrames, func(f frameCost) float64 { return f.CPU }))
}

func (c Costs) report(frames float64, result *object) {
	functions, lines := []object{}, []object{}
	for _, f := range highest(c.Functions, costliest, func(f FunctionCost) float64 { return f.Self }) {
		functions = append(functions, object{
			{"name", f.Name}, {"file", f.Line.File}, {"line", f.Line.Line},
			{"calls", f.Calls}, {"self", rounded(f.Self / frames)}, {"total", rounded(f.Total / frames)},
		})
	}
	for _, l := range highest(c.Lines, costliest, func(l LineCost) float64 { return l.Cost }) {
		lines = append(lines, object{{"", l.Line}, {"runs", l.Runs}, {"cpu", rounded(l.Cost / frames)}})
	}
	result.put("functions", functions)
	result.put("lines", lines)
}

// neverRun returns, for each file, its lines that ran neither in one profile nor in the other, as
// "4, 9-12". A range passes over lines without code.
func neverRun(lines, others []LineCost) map[string]string {
	ran := map[Line]bool{}
	for _, l := range slices.Concat(lines, others) {
		ran[l.Line] = ran[l.Line] || l.Runs > 0
	}
	byFile := map[string]string{}
	for i := 0; i < len(lines); i++ {
		first := lines[i].Line
		if ran[first] {
			continue
		}
		for i+1 < len(lines) && !ran[lines[i+1].Line] && lines[i+1].Line.File == first.File {
			i++
		}
		text := fmt.Sprint(first.Line)
		if last := lines[i].Line; last != first {
			text += fmt.Sprint("-", last.Line)
		}
		byFile[first.File] = strings.TrimPrefix(byFile[first.File]+", "+text, ", ")
	}
	return byFile
}
