package bridge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
)

// gather adds what came of a boot or an edit to a result.
func (r *Runner) gather(ran *game.Ran, answer *outcome, probe game.Probe) error {
	return r.gatherFrom(0, ran, answer, probe)
}

// gatherFrom is gather for a leg that began after some frames.
func (r *Runner) gatherFrom(from int, ran *game.Ran, answer *outcome, probe game.Probe) error {
	if err := r.noteStatus(answer); err != nil {
		return err
	}
	ran.Status = r.status
	ran.RepeatedErrors += answer.RepeatedErrors
	for _, returned := range answer.Returned {
		ran.Values = append(ran.Values, compact(returned))
	}
	for _, d := range answer.Digests {
		ran.Digests = append(ran.Digests, game.Digest{Frame: from + d.Frame, Sum: uint32(d.Sum)})
	}
	for _, s := range answer.Samples {
		ran.Samples = append(ran.Samples, game.Sampled{Frame: from + s.Frame, Values: valuesOf(s.Values)})
	}
	for _, line := range answer.Reached {
		ran.Reached = append(ran.Reached, r.source.fill(line))
	}
	if probe.Writes != nil {
		for _, w := range answer.Writes {
			w.Frame, w.Line, w.Old, w.New, w.Stack = from+w.Frame, r.source.fill(w.Line), compact(w.Old), compact(w.New), listOf(w.Stack)
			ran.Writes = append(ran.Writes, w)
		}
		ran.Writes = ran.Writes[max(len(ran.Writes)-probe.Writes.Limit, 0):]
	}
	if probe.Profile {
		r.addCosts(ran, answer)
	}
	return nil
}

// checkFrames keeps a sample or a digest from standing for a frame that did not run.
func (o *outcome) checkFrames(frames, watched int) error {
	for _, s := range o.Samples {
		if s.Frame < 0 || s.Frame > frames || len(s.Values) != watched {
			return fmt.Errorf(`has a sample of %d values at frame %d; give %d, at one of the %d frames that ran`, len(s.Values), s.Frame, watched, frames)
		}
	}
	for _, d := range o.Digests {
		if d.Frame < 1 || d.Frame > frames {
			return fmt.Errorf(`has a digest at frame %d; count from 1 in each run, up to the %d that ran`, d.Frame, frames)
		}
	}
	return nil
}

// listOf makes sure that a list encodes as one.
func listOf(lines []string) []string { return append([]string{}, lines...) }

func (r *Runner) noteStatus(answer *outcome) error {
	status := game.Status{State: cmp.Or(answer.State, game.Ready), FPS: cmp.Or(int(math.Round(answer.FPS)), r.status.FPS), Details: r.details}
	switch failure := answer.Error; {
	case failure != nil:
		e := failure.Error
		e.Source, e.Stack, e.Unbuilt = r.source.fill(game.Line{File: e.File, Line: e.Line, Source: e.Source}).Source, listOf(e.Stack), failure.IsUnbuilt
		status.State, status.Error, status.CarriesOn = game.Failed, &e, failure.CarriesOn
	case status.State == game.Break:
		status.Pause = compact(answer.Pause)
	case status.State != game.Ready && status.State != game.Ended:
		return fmt.Errorf(`%s answered with "state":%.40q; give "ended" or "break", or an "error" with a "message"`, r.program.Name, answer.State)
	}
	r.status = status
	return nil
}

// addCosts sums those of a batch's legs.
func (r *Runner) addCosts(ran *game.Ran, answer *outcome) {
	ran.FrameCosts = append(ran.FrameCosts, answer.FrameCosts...)
	costs := &ran.Costs
	places := map[game.FunctionCost]int{} // by name and line alone
	for i, f := range costs.Functions {
		places[game.FunctionCost{Name: f.Name, Line: f.Line}] = i
	}
	for _, f := range answer.Functions {
		named := game.FunctionCost{Name: f.Name, Line: r.source.fill(f.Line)}
		i, isKnown := places[named]
		if !isKnown {
			i, costs.Functions = len(costs.Functions), append(costs.Functions, named)
			places[named] = i
		}
		sum := &costs.Functions[i]
		sum.Calls, sum.Self, sum.Total = sum.Calls+f.Calls, sum.Self+f.Self, sum.Total+f.Total
	}
	for _, l := range answer.Lines {
		costs.Lines = append(costs.Lines, game.LineCost{Line: r.source.fill(l.Line), Runs: l.Runs, Cost: l.Cost})
	}
	slices.SortStableFunc(costs.Lines, func(a, b game.LineCost) int { return game.CompareLines(a.Line, b.Line) })
	summed := costs.Lines[:0]
	for _, l := range costs.Lines {
		if last := len(summed) - 1; last >= 0 && summed[last].Line == l.Line {
			summed[last].Runs, summed[last].Cost = summed[last].Runs+l.Runs, summed[last].Cost+l.Cost
		} else {
			summed = append(summed, l)
		}
	}
	costs.Lines = summed
}
