package inapp

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	keptFrames = 600
	// hitchRatio is how far long frames must pull the mean above the median.
	hitchRatio = 1.15
	// recentFrames is how many frames a reading of the present is taken over.
	recentFrames = 30
)

// timing records every frame. A frame's time runs from one BeginFrame to the
// next, so it includes the swap.
type timing struct {
	frameBegan, drawBegan time.Time
	drew                  time.Duration

	ring [keptFrames]sample
	// count is of all the frames recorded; windowStart, of those before a reset.
	count, windowStart int
}

type sample struct{ frame, draw time.Duration }

func (t *timing) beginFrame(now time.Time) {
	if !t.frameBegan.IsZero() {
		t.ring[t.count%keptFrames] = sample{now.Sub(t.frameBegan), t.drew}
		t.count++
	}
	t.frameBegan, t.drawBegan, t.drew = now, now, 0
}

func (t *timing) endDraw(now time.Time) {
	t.drew = now.Sub(t.drawBegan)
}

// since gives the kept frames after the first count, in milliseconds, oldest first.
func (t *timing) since(count int) (frames, draws []float64) {
	for i := max(count, t.count-keptFrames, 0); i < t.count; i++ {
		s := t.ring[i%keptFrames]
		frames = append(frames, float64(s.frame.Microseconds())/1000)
		draws = append(draws, float64(s.draw.Microseconds())/1000)
	}
	return frames, draws
}

// figures are means over the last few frames.
func (t *timing) figures() map[string]float64 {
	frames, draws := t.since(t.count - recentFrames)
	if frames == nil {
		return nil
	}
	frame := summarise(frames).Mean
	return map[string]float64{"fps": perSecond(frame), "frame_ms": frame, "draw_ms": summarise(draws).Mean}
}

type summary struct {
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Mean   float64 `json:"mean"`
	Median float64 `json:"median"`
}

// summarise needs at least one value.
func summarise(values []float64) summary {
	sorted, sum, n := slices.Sorted(slices.Values(values)), 0.0, len(values)
	for _, value := range sorted {
		sum += value
	}
	return summary{
		Min: sorted[0], Max: sorted[n-1], Mean: round(sum/float64(n), 3), Median: round((sorted[(n-1)/2]+sorted[n/2])/2, 3),
	}
}

func perSecond(milliseconds float64) float64 {
	return round(1000/max(milliseconds, 0.001), 1)
}

func round(value float64, decimals int) float64 {
	unit := math.Pow10(decimals)
	return math.Round(value*unit) / unit
}

type performance struct {
	Count    int       `json:"count"`
	FrameMS  summary   `json:"frame_ms"`
	FPS      summary   `json:"fps"`
	DrawMS   summary   `json:"draw_ms"`
	Hitching bool      `json:"hitching"`
	Samples  []float64 `json:"samples_ms,omitzero"`
}

func (a *App) getPerformance(ctx context.Context, _ *tool.Call, args wire.PerformanceArgs) (*tool.Result, error) {
	var frames, draws []float64
	// It waits until the window has a frame, so that there are always figures.
	err := a.await(ctx, &job{step: func(time.Time) (done bool, err error) {
		if args.Reset {
			a.timing.windowStart, args.Reset = a.timing.count, false
		}
		frames, draws = a.timing.since(a.timing.windowStart)
		return frames != nil, nil
	}})
	if err != nil {
		return nil, err
	}
	times := summarise(frames)
	report := performance{
		Count: len(frames), FrameMS: times, DrawMS: summarise(draws), Hitching: times.Mean > hitchRatio*times.Median,
		FPS: summary{Min: perSecond(times.Max), Max: perSecond(times.Min), Mean: perSecond(times.Mean), Median: perSecond(times.Median)},
	}
	if args.Samples {
		report.Samples = frames
	}
	return tool.JSON(report)
}
