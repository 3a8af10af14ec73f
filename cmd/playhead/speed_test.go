package main

import (
	"cmp"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// startPlaying boots the cart in PLAYHEAD_BENCH_CART, or else the demo, on a real playhead process,
// and plays past its title.
func startPlaying(b *testing.B) *mcpAgent {
	a := startAgent(b)
	a.call("pico8_boot", arguments{"cart_path": cmp.Or(os.Getenv("PLAYHEAD_BENCH_CART"), "demo"), "seed": 1})
	a.call("pico8_play", arguments{"steps": []arguments{{"frames": 20}, {"buttons": []string{"x"}, "frames": 3}, {"frames": 120}}})
	return a
}

func (a *mcpAgent) timeOf(name string, args arguments) time.Duration {
	began := time.Now()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil || result.IsError {
		a.t.Fatalf("%s: %v, %v", name, result, err)
	}
	return time.Since(began)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkStepOverMCP sets a step of one frame against the cheapest call that reaches the plugin.
// The calls take turns, so that a busy machine slows them alike.
func BenchmarkStepOverMCP(b *testing.B) {
	a := startPlaying(b)
	var sessions, steps, screenshots []time.Duration
	for b.Loop() {
		sessions = append(sessions, a.timeOf("pico8_sessions", arguments{}))
		steps = append(steps, a.timeOf("pico8_step", arguments{"screenshot": false}))
		screenshots = append(screenshots, a.timeOf("pico8_step", arguments{}))
	}
	b.ReportMetric(median(sessions), "ns/op")
	b.ReportMetric(median(steps)/median(sessions), "step/sessions")
	b.ReportMetric(median(screenshots)/median(sessions), "screenshot/sessions")
}

// BenchmarkTenTimesTheFrames sets a step of 36,000 frames against one of 3,600, each in a new session.
func BenchmarkTenTimesTheFrames(b *testing.B) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, frames := range []int{3_600, 36_000} {
			a := startPlaying(b)
			times[i] = append(times[i], a.timeOf("pico8_step", arguments{"frames": frames, "screenshot": false}))
			_ = a.Close()
		}
	}
	b.ReportMetric(median(times[1])/36_000, "ns/op")
	b.ReportMetric(median(times[1])/median(times[0]), "times-as-long")
}
