package viewer

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkLongStep reports how long a step takes while it is watched, over how long it takes
// alone: medians, of runs that take turns. "socket" is a watcher that only reads, so it is
// Playhead's own cost. "chromium" adds a browser that draws without a GPU, on the same cores.
func BenchmarkLongStep(b *testing.B) {
	for _, cart := range []struct{ name, code string }{
		{"demo", ""},
		{"logging", "function _update() printh(t()) end function _draw() cls() for i=0,99 do circfill(i,i,9,i) end end"},
		{"one_pixel", "function _update() end function _draw() pset(rnd(128),rnd(128),rnd(16)) end"},
	} {
		b.Run(cart.name, func(b *testing.B) {
			r := newRig(b, rigOptions{}, "pico8")
			if cart.code == "" {
				r.bootDemo()
			} else {
				r.bootCode("cart.p8", cart.code)
			}
			const frames = 36000
			times := map[string][]time.Duration{}
			step := func(watcher string) {
				r.call("pico8_reset", nil)
				time.Sleep(time.Second) // for the browser to finish opening or closing
				began := time.Now()
				r.call("pico8_step", args{"frames": frames, "screenshot": false})
				times[watcher] = append(times[watcher], time.Since(began))
			}
			for b.Loop() {
				step("none")

				tab, read := r.dial(""), make(chan bool)
				tab.send(watchFirst)
				go func() {
					defer close(read)
					for err := error(nil); err == nil; {
						_, _, err = tab.socket.ReadMessage()
					}
				}()
				step("socket")
				must(b, tab.socket.Close())
				<-read

				p := openPage(b, r.link())
				p.waitFor(`$(".picture:not([hidden])")`)
				step("chromium")
				p.waitFor(`$(".frame").textContent === "36000"`)
				p.close()
			}
			median := func(watcher string) float64 {
				return slices.Sorted(slices.Values(times[watcher]))[len(times[watcher])/2].Seconds()
			}
			b.ReportMetric(median("socket")/median("none"), "socket/alone")
			b.ReportMetric(median("chromium")/median("none"), "chromium/alone")
			b.ReportMetric(median("none")*1e6/frames, "µs/frame")
			b.ReportMetric(0, "ns/op")
		})
	}
}
