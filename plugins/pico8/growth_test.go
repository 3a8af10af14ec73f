package pico8

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// fastest is the best of a few timings, which a busy machine spoils least.
func fastest(timed func() time.Duration) float64 {
	return float64(slices.Min([]time.Duration{timed(), timed(), timed()}))
}

func BenchmarkWhyGrowth(b *testing.B) {
	h := newHistorian(b)
	why := func(items int) float64 {
		h.cart = cartsWith(b, "a.p8", fmt.Sprintf("list={} function _update() for i=1,%d do add(list,i) end end", items/50))
		h.boot()
		h.call("step", map[string]any{"frames": 50})
		// Both sizes run for about as long, so that they are interrupted alike.
		calls := 60_000 / items
		return fastest(func() (total time.Duration) {
			for range calls {
				result, took := h.call("why", map[string]any{"value": "list"})
				if last := result["writes"].([]any)[0].(map[string]any)["new"]; last != fmt.Sprintf("[table of %d]", items) {
					b.Fatal(last)
				}
				total += took
			}
			return total
		}) / float64(calls)
	}
	for b.Loop() {
		b.ReportMetric(why(30_000)/why(3_000), "30000/3000-items")
	}
}

// BenchmarkReloadGrowth edits a cart so that one of its idle objects differs in the last frame.
func BenchmarkReloadGrowth(b *testing.B) {
	const frames = 18_000
	const code = "all={} for i=1,%d do all[i]={x=i,y=i} end n=0 function _update() n+=1 all[1].x=n if(n==%d)all[9].y=%d\nend"
	h := newHistorian(b)
	step := func() time.Duration {
		_, took := h.call("step", map[string]any{"frames": frames, "screenshot": false})
		return took
	}
	reload := func(objects int) float64 {
		return fastest(func() time.Duration {
			h.cart = cartsWith(b, "a.p8", fmt.Sprintf(code, objects, frames, 9))
			h.boot()
			step()
			if err := os.Rename(cartsWith(b, "a.p8", fmt.Sprintf(code, objects, frames, 0)), h.cart); err != nil {
				b.Fatal(err)
			}
			result, took := h.call("reload", map[string]any{"screenshot": false})
			if result["diverged_at"] != float64(frames) {
				b.Fatal(result)
			}
			h.call("shutdown", nil)
			return took
		})
	}
	for b.Loop() {
		large := reload(10_000)
		b.ReportMetric(large/reload(1_000), "10000/1000-objects")
		b.ReportMetric(large/1e6, "ms/10000-objects")
	}
}

// BenchmarkIncludeMemory gives all that the process has taken from the system, so run it alone.
func BenchmarkIncludeMemory(b *testing.B) {
	for b.Loop() {
		// The first is refused, and the others are as much as is not.
		for _, line := range []string{"x=1\n", "\n", "x=y --" + strings.Repeat(".", 44) + "\n"} {
			path := cartsWith(b, "a.p8", strings.Repeat("#include big.lua\n", 8))
			if err := os.WriteFile(filepath.Join(filepath.Dir(path), "big.lua"), []byte(strings.Repeat(line, 1<<20/len(line))), 0o600); err != nil {
				b.Fatal(err)
			}
			game, err := bootAlone(path)
			if err != nil || (game.Status().Error != nil) != (line == "x=1\n") {
				b.Fatal(err, game.Status().Error)
			}
			runtime.GC()
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "MB")
}
