package okinawa

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// frameTimes is the part of an app's report that the plugin reads.
type frameTimes struct {
	Samples []float64 `json:"samples_ms"`
}

func (v *visit) askFrameTimes(ctx context.Context, reset bool) (*reply, []float64, error) {
	r, err := v.ask(ctx, wire.GetPerformance.Name, wire.PerformanceArgs{Samples: true, Reset: reset}, 0)
	if err != nil {
		return nil, nil, err
	}
	var times frameTimes
	_ = json.Unmarshal(r.object, &times) // without them, the report is the app's own
	return r, times.Samples, nil
}

func (v *visit) getPerformance(ctx context.Context, args wire.PerformanceArgs) (*tool.Result, error) {
	if args.Reset && !v.library {
		return nil, errors.New("reset works only on a game built on the inapp library; on this app, let its window of frames pass, then measure")
	}
	r, samples, err := v.askFrameTimes(ctx, args.Reset)
	if err != nil {
		return nil, err
	}
	report := map[string]any{"p95": nil, "p99": nil, "vsync_quantised": false}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(r.object, &given); err != nil {
		return nil, err
	}
	for key, value := range given {
		if key != "samples_ms" || args.Samples {
			report[key] = value
		}
	}
	if len(samples) > 0 {
		sorted := slices.Sorted(slices.Values(samples))
		report["p95"], report["p99"], report["vsync_quantised"] = percentile(sorted, 95), percentile(sorted, 99), isQuantised(sorted)
	}
	if captures := v.place.capturesWithin(span(samples)); captures > 0 {
		report["viewer_captures"] = captures
		report["note"] = "the viewer's pictures lengthened some of these frames, though not draw_ms; hide its tile for clean frame times"
	}

	var state struct{ View json.RawMessage }
	if r, err := v.ask(ctx, wire.GetState.Name, struct{}{}, 0); err == nil {
		_ = json.Unmarshal(r.object, &state) // the figures are of use without a view
	}
	report["view"] = state.View
	return tool.JSON(report)
}

// span is how long the frames took together.
func span(samples []float64) (total time.Duration) {
	for _, ms := range samples {
		total += time.Duration(ms * float64(time.Millisecond))
	}
	return total
}

// percentile is by nearest rank, so it is a time that some frame really took.
func percentile(sorted []float64, percent int) float64 {
	return sorted[(len(sorted)*percent+99)/100-1]
}

// isQuantised reports whether frame times land on multiples of a display's
// refresh interval. Nearly any steady time is some multiple of some interval,
// so above 60 Hz the single interval itself must be among the times.
func isQuantised(sorted []float64) bool {
	const (
		fewest = 10   // frames that show a pattern
		jitter = 0.12 // of an interval, for one frame
		drift  = 0.03 // of an interval, for the median
	)
	if len(sorted) < fewest {
		return false
	}
	for _, hertz := range []float64{60, 50, 75, 90, 100, 120, 144, 165, 240} {
		isNear := func(ms, tolerance float64) bool {
			refreshes := ms * hertz / 1000
			return math.Abs(refreshes-max(1, math.Round(refreshes))) <= tolerance
		}
		near, single := 0, 0
		for _, ms := range sorted {
			if isNear(ms, jitter) {
				near++
				if ms*hertz < 1500 {
					single++
				}
			}
		}
		if isNear(percentile(sorted, 50), drift) && 3*near >= 2*len(sorted) && (hertz == 60 || 10*single >= len(sorted)) {
			return true
		}
	}
	return false
}
