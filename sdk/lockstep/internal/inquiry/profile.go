package inquiry

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The lengths of a profile's lists.
const (
	costliest   = 15
	worstFrames = 5
)

type frameCost struct {
	Frame int     `json:"frame"`
	CPU   float64 `json:"cpu"`
}

// Profile adds to a result what the frames from one to another cost.
func Profile(ctx context.Context, r *run.Run, from, to int, progress Progress, result *tool.Object) error {
	probe := game.Probe{Profile: true}
	c, err := startOfProfile(ctx, r, from, probe)
	if err != nil {
		return err
	}
	defer r.Return(c)
	var boot, costs game.Costs
	if from == 0 {
		boot, costs.Lines = c.Booted.Costs, slices.Clone(c.Booted.Costs.Lines)
		for i := range costs.Lines { // so that every line is listed, even with no frame after it
			costs.Lines[i].Runs, costs.Lines[i].Cost = 0, 0
		}
		for _, cost := range c.Booted.FrameCosts {
			result.Put("boot_cpu", rounded(cost))
		}
	}
	var frames []frameCost
	err = c.Replay(ctx, r.Branch, r.Branch.PlaceOf(to), run.Look{
		Probe: probe, Progress: func(frame int) { progress(frame-from, to-from) },
		Each: func(leg run.Leg) error {
			for i, cost := range leg.FrameCosts {
				frames = append(frames, frameCost{leg.From.Frame + i + 1, cost})
			}
			costs = sumOf(costs, leg.Costs)
			return nil
		},
	})
	reportFrames(frames, result)
	reportCosts(costs, float64(max(len(frames), 1)), result)
	if err == nil {
		result.Put("never_run", neverRun(costs.Lines, boot.Lines))
	}
	return err
}

func startOfProfile(ctx context.Context, r *run.Run, from int, probe game.Probe) (*run.Cursor, error) {
	if from > 0 {
		return r.Borrow(ctx, r.Branch, r.Branch.PlaceOf(from-1), probe)
	}
	booting := r.StartBoot(run.BootPlan{Probe: probe})
	c, err := booting.Wait(ctx)
	if err != nil {
		booting.Abandon()
	}
	return c, err
}

// sumOf keeps the order of later, which may know of code that has been loaded since.
func sumOf(earlier, later game.Costs) game.Costs {
	type name struct {
		string
		game.Line
	}
	return game.Costs{
		Functions: merged(earlier.Functions, later.Functions, func(f game.FunctionCost) name { return name{f.Name, f.Line} },
			func(sum *game.FunctionCost, f game.FunctionCost) {
				sum.Calls, sum.Self, sum.Total = sum.Calls+f.Calls, sum.Self+f.Self, sum.Total+f.Total
			}),
		Lines: merged(earlier.Lines, later.Lines, func(l game.LineCost) game.Line { return l.Line },
			func(sum *game.LineCost, l game.LineCost) { sum.Runs, sum.Cost = sum.Runs+l.Runs, sum.Cost+l.Cost }),
	}
}

func merged[T any, K comparable](earlier, later []T, key func(T) K, add func(*T, T)) []T {
	index := make(map[K]int, len(later))
	for i, item := range later {
		index[key(item)] = i
	}
	for _, item := range earlier {
		if i, ok := index[key(item)]; ok {
			add(&later[i], item)
		} else {
			later = append(later, item)
		}
	}
	return later
}

func rounded(cost float64) float64 { return math.Round(cost*1e4) / 1e4 }

// highest returns the items with the highest costs above zero, highest first.
func highest[T any](items []T, count int, cost func(T) float64) []T {
	items = slices.DeleteFunc(append([]T{}, items...), func(item T) bool { return cost(item) <= 0 })
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(cost(b), cost(a)) })
	return items[:min(count, len(items))]
}

func reportFrames(frames []frameCost, result *tool.Object) {
	total, over := 0.0, 0
	for i, frame := range frames {
		if total += frame.CPU; frame.CPU > 1 {
			over++
		}
		frames[i].CPU = rounded(frame.CPU)
	}
	result.Put("frames", len(frames))
	result.Put("cpu", rounded(total/float64(max(len(frames), 1))))
	result.Put("over_budget", over)
	result.Put("worst_frames", highest(frames, worstFrames, func(f frameCost) float64 { return f.CPU }))
}

func reportCosts(c game.Costs, frames float64, result *tool.Object) {
	functions, lines := []tool.Object{}, []tool.Object{}
	for _, f := range highest(c.Functions, costliest, func(f game.FunctionCost) float64 { return f.Self }) {
		functions = append(functions, tool.Obj(
			"name", f.Name, "file", f.Line.File, "line", f.Line.Line,
			"calls", f.Calls, "self", rounded(f.Self/frames), "total", rounded(f.Total/frames),
		))
	}
	for _, l := range highest(c.Lines, costliest, func(l game.LineCost) float64 { return l.Cost }) {
		var line tool.Object
		line.Merge(l.Line)
		lines = append(lines, append(line, tool.Obj("runs", l.Runs, "cpu", rounded(l.Cost/frames))...))
	}
	result.Put("functions", functions)
	result.Put("lines", lines)
}

// neverRun returns, for each file, its lines that ran neither in one profile nor in the other, as
// "4, 9-12". A range passes over lines without code.
func neverRun(lines, others []game.LineCost) map[string]string {
	ran := map[game.Line]bool{}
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
