package pico8

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// BenchmarkOnWrite gives the cost of stepping under a breakpoint that never stops, over that of a plain step.
func BenchmarkOnWrite(b *testing.B) {
	const frames = 2000
	const numbers, objects = "list={} for i=1,1000 do list[i]=i end ", "list={} for i=1,1000 do list[i]={x=i} end "
	for _, each := range []struct{ name, code, path, when string }{
		{"numbers", numbers + "function _update() for i=1,1000 do list[i]+=1 end end", "list", ""},
		{"objects", objects + "function _update() for e in all(list) do e.x+=1 end end", "list", ""},
		{"one-field", objects + "function _update() for e in all(list) do e.x+=1 end end", "list.500.x", "list[500].x<0"},
		{"queue", objects + "function _update() add(list,deli(list,1)) for e in all(list) do e.x+=1 end end", "list", "#list>1000"},
		{"queue-alone", objects + "function _update() for i=1,20 do add(list,deli(list,1)) end end", "list", "#list>1000"},
	} {
		b.Run(each.name, func(b *testing.B) {
			h := newHistorian(b)
			h.cart = cartsWith(b, "a.p8", each.code)
			step := func() time.Duration {
				result, took := h.call("step", map[string]any{"frames": frames, "screenshot": false})
				if result["state"] != "ready" {
					b.Fatal(result)
				}
				return took
			}
			for b.Loop() {
				h.boot()
				plain := fastest(step)
				h.call("debug", map[string]any{"action": "break", "on_write": each.path, "when": each.when})
				b.ReportMetric(fastest(step)/plain, "x-step")
				h.call("shutdown", nil)
			}
		})
	}
}

// BenchmarkQuestions gives the cost of each, over that of playing the same frames.
func BenchmarkQuestions(b *testing.B) {
	const frames, count = 3600, 64
	h := newHistorian(b)
	var paths, sums, variables []string
	for i := range count {
		paths, sums = append(paths, fmt.Sprintf("bench.v%d", i)), append(sums, fmt.Sprintf("flr(bench.v%d/2)+%d", i, i))
		variables = append(variables, fmt.Sprintf("v%d=%d", i, i))
	}
	// Every expression changes in every frame.
	counter := "bench={" + strings.Join(variables, ",") + "} local draw=_draw function _draw() draw() for k in pairs(bench) do bench[k]+=0.7 end end"
	for b.Loop() {
		plain := fastest(func() time.Duration {
			h.boot()
			h.call("eval", map[string]any{"code": counter})
			return h.play(frames, nil)
		})
		ask := func(name, verb string, arguments map[string]any) {
			b.ReportMetric(fastest(func() time.Duration {
				_, took := h.call(verb, arguments)
				return took
			})/plain, name+"/step")
		}
		ask("trace-paths", "trace", map[string]any{"watch": paths, "from": 1})
		ask("trace-sums", "trace", map[string]any{"watch": sums, "from": 1})
		ask("profile", "profile", map[string]any{"from": 1})
	}
}
