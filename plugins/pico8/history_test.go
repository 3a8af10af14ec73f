package pico8

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	historyFrames = 36_000
	framesPerStep = 9
)

// historian plays a long run of the cart that BENCH_CART names, or else of the demo.
type historian struct {
	b      *testing.B
	plugin *sdk.Backend
	cart   string
	random *rand.Rand
}

func newHistorian(b *testing.B) *historian {
	h := &historian{b, Backend(), cmp.Or(os.Getenv("BENCH_CART"), "demo"), rand.New(rand.NewPCG(1, 1))}
	b.Cleanup(func() { h.plugin.Sessions.CloseAll(context.Background()) })
	return h
}

func (h *historian) call(name string, arguments map[string]any) (result map[string]any, took time.Duration) {
	text, _ := json.Marshal(arguments)
	began := time.Now()
	answer := h.plugin.Tool(name).Run(h.b.Context(), &tool.Call{Name: name, Client: "bench"}, text)
	took = time.Since(began)
	if err := json.Unmarshal([]byte(answer.Text), &result); err != nil || answer.IsError || result["incomplete"] != nil {
		h.b.Fatalf("%s: %s", name, answer.Text)
	}
	return result, took
}

// bootAlone boots a cart outside any session.
func bootAlone(path string) (lockstep.Game, error) {
	engine := Engine()
	if sample, ok := engine.Samples[path]; ok {
		path = sample.FileName
	} else {
		path, _ = filepath.Abs(path)
	}
	return bootBuiltin(lockstep.Launch{Path: path, Seed: 1, Options: &options{BtnpRepeat: true}}, engine.NewFiles(path), &lockstep.Output{})
}

func (h *historian) boot() {
	h.call("boot", map[string]any{"cart_path": h.cart, "seed": 1, "engine": builtinEngine})
}

// play holds random buttons, 200 steps to a call. each, unless it is nil, gets every call's inputs.
func (h *historian) play(frames int, each func([]lockstep.Input)) (took time.Duration) {
	for ; frames > 0; frames -= 200 * framesPerStep {
		var steps []any
		var inputs []lockstep.Input
		for range 200 {
			held, names := h.random.Uint32N(64), []string{}
			for i, name := range Engine().Buttons {
				if held>>i&1 != 0 {
					names = append(names, name)
				}
			}
			steps = append(steps, map[string]any{"buttons": names, "frames": framesPerStep})
			inputs = append(inputs, slices.Repeat([]lockstep.Input{{Buttons: [2]uint32{held}}}, framesPerStep)...)
		}
		_, call := h.call("play", map[string]any{"steps": steps, "screenshot": false})
		if took += call; each != nil {
			each(inputs)
		}
	}
	return took
}

// BenchmarkHistory gives each cost over that of stepping the same frames on a bare engine.
func BenchmarkHistory(b *testing.B) {
	h := newHistorian(b)
	for b.Loop() {
		h.boot()
		bare, err := bootAlone(h.cart)
		if err != nil {
			b.Fatal(err)
		}
		elapsed := []time.Duration{0} // by frame
		recorded := h.play(historyFrames, func(inputs []lockstep.Input) {
			for _, input := range inputs {
				began := time.Now()
				bare.Step(input)
				elapsed = append(elapsed, elapsed[len(elapsed)-1]+time.Since(began))
			}
		})
		b.ReportMetric(float64(recorded)/float64(elapsed[historyFrames]), "history/bare")

		// With one write wanted, why would search too few frames to time.
		for name, target := range map[string]map[string]any{
			"value": {"value": "deaths"}, "unwritten": {"value": "no.x"}, "addr": {"addr": 0x4300}, "pixel": {"pixel": []int{64, 64}},
		} {
			target["limit"] = 50
			var times []time.Duration
			var result map[string]any
			for range 3 {
				var took time.Duration
				result, took = h.call("why", target)
				times = append(times, took)
			}
			searched := elapsed[historyFrames] - elapsed[int(result["searched_from"].(float64))]
			b.ReportMetric(float64(slices.Min(times))/float64(searched), fmt.Sprintf("why-%s/bare", name))
		}

		worst := 0.0
		for range 100 {
			frame, best := 150+h.random.IntN(historyFrames-150), time.Hour
			for range 3 {
				h.call("seek", map[string]any{"frame": 0, "screenshot": false})
				_, took := h.call("seek", map[string]any{"frame": frame, "screenshot": false})
				best = min(best, took)
			}
			worst = max(worst, 150*float64(best)/float64(elapsed[frame]-elapsed[frame-150]))
		}
		b.ReportMetric(worst, "frames/worst-seek")
		h.call("shutdown", nil)
	}
}

// BenchmarkHistoryMemory gives all that the process has taken from the system, which never shrinks.
func BenchmarkHistoryMemory(b *testing.B) {
	for _, sessions := range []int{1, 10} {
		b.Run(fmt.Sprint(sessions, "_sessions"), func(b *testing.B) {
			h := newHistorian(b)
			for b.Loop() {
				for range sessions {
					h.boot()
					h.play(10*historyFrames/sessions, nil)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/(1<<20), "MB")
		})
	}
}
