package pico8

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestVariablesAreFoundWhereverACartKeepsThem(t *testing.T) {
	for _, c := range []struct {
		code    string
		isPlace bool
	}{
		{"n=9 function _update() n+=1 end", false},
		{"local n=9 function _update() n+=1 end", false},
		{"do local n=9 function _update() n+=1 end end", false},
		{"t={{a={n=9}}} t[1].a.up=t function _update() t[1].a.n+=1 end", false},
		{"t={} function _update() add(t,cls) end", false},
		{"s='' function _update() s..='a' end", false},
		{"c=cocreate(function() for n=9,99 do yield() end end) function _update() coresume(c) end", false},
		{"function main() for n=9,99 do flip() end end main()", false},
		{"function _update() poke(0x4305,@0x4305+1) end", false},
		{"function _update() mset(1,1,mget(1,1)+1) end", false},
		{"hero={x=9,y=9} function _update() hero.y+=1 end", true},
		{"local px,py=9,9 function _update() py+=1 end", true},
		{"xpos,ypos=9,9 function _update() ypos+=1 end", true},
	} {
		path := filepath.Join(t.TempDir(), "a.p8")
		if err := os.WriteFile(path, []byte("pico-8 cartridge\nversion 43\n__lua__\n"+c.code), 0o600); err != nil {
			t.Fatal(err)
		}
		game, err := bootAlone(path)
		if err != nil {
			t.Fatal(err)
		}
		next := func() []lockstep.Variable {
			game.Step(lockstep.Input{})
			return slices.DeleteFunc(game.(lockstep.Surveyor).Variables(nil), func(v lockstep.Variable) bool { return v.IsPlace != c.isPlace })
		}
		if before, after := next(), next(); slices.Equal(before, after) || game.Status().State != lockstep.Ready {
			t.Errorf("%s: no change is seen; %v", c.code, game.Status().Error)
		}
	}
}

// BenchmarkExplore searches the demo for a goal that it does not have, with one worker and with two in
// turn. It reports the frames that each tries in a second, their ratio, and the most live memory.
func BenchmarkExplore(b *testing.B) {
	const seconds = 5
	for name, arguments := range map[string]string{
		"cells":    `{"goal":"coins<0","cells":["player.x\\8","player.y\\8"],"seconds":5}`,
		"no hints": `{"seconds":5}`,
	} {
		b.Run(name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
			backend, live, mostLive := Backend(), []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
			defer backend.Sessions.CloseAll(b.Context())
			run := func(name, arguments string) *tool.Result {
				return backend.Tool(name).Run(b.Context(), &tool.Call{Client: "benchmark", OnProgress: func(float64, float64, string) {
					metrics.Read(live)
					mostLive = max(mostLive, live[0].Value.Uint64())
				}}, []byte(arguments))
			}
			run("boot", `{"cart_path":"demo","seed":1,"engine":"builtin"}`)
			var frames [2]float64
			for b.Loop() {
				for i := range frames {
					runtime.GOMAXPROCS(i + 1)
					var result struct {
						Frames float64 `json:"frames_tried"`
					}
					if answer := run("explore", arguments); answer.IsError || json.Unmarshal([]byte(answer.Text), &result) != nil {
						b.Fatal(answer.Text)
					}
					frames[i] += result.Frames
				}
			}
			b.ReportMetric(frames[0]/seconds/float64(b.N), "frames/s-on-1")
			b.ReportMetric(frames[1]/seconds/float64(b.N), "frames/s-on-2")
			b.ReportMetric(frames[1]/frames[0], "ratio")
			b.ReportMetric(float64(mostLive>>20), "MB-live")
		})
	}
}
