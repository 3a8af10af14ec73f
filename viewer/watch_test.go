package viewer

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// pictures returns what gives the number of each picture that has reached the host.
func (r *rig) pictures() func() []int {
	var mu sync.Mutex
	var frames []int
	r.t.Cleanup(r.host.Subscribe(func(_ string, event *pluginpb.Event) {
		mu.Lock()
		defer mu.Unlock()
		if frame := event.GetFrame(); frame != nil {
			frames = append(frames, int(frame.Frame))
		}
	}))
	return func() []int {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(frames)
	}
}

func TestNoPictureIsMadeUnlessATabShowsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "static", "pico8")
	pictures := r.pictures()
	r.call("static_open", nil)
	r.bootDemo()
	r.call("pico8_step", args{"frames": 300})
	if reads := r.call("static_show", nil).Reads; reads != 0 {
		t.Errorf("with no tab, %d pixels were read", reads)
	}

	tab := r.dial("")
	tab.send(watchFirst)
	eventually(t, "the session in view is watched", func() bool { return r.call("static_show", nil).Reads > 0 })
	r.call("pico8_step", args{"frames": 300})
	tab.expectFrame(0)
	must(t, tab.socket.Close())
	eventually(t, "closing the tab ends the watch", func() bool { return !r.call("static_show", nil).Watched })
	if frames := pictures(); slices.Max(frames) > 0 {
		t.Errorf("the cart was never in view, yet there were pictures of frames %v", frames)
	}
}

func TestALongStepPlaysAsAFilm(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{chunk: 20}, "pico8")
	pictures := r.pictures()
	r.bootCode("dots.p8", "function _update() pset(rnd(128),rnd(128),7) end")
	tab := r.dial("")
	tab.send(watchFirst)
	tab.expectFrame(0)
	r.call("pico8_step", args{"frames": 110, "buttons": []string{"right"}, "mouse": args{"x": 3, "y": 4}})
	tab.expectFrame(110)
	tab.expect(`"input":{"held":["right"],"pointer":{"x":3,"y":4,"buttons":0}}`)
	if got, want := pictures(), []int{0, 20, 40, 60, 80, 100, 110}; !slices.Equal(got, want) {
		t.Errorf("got pictures of frames %v, want %v", got, want)
	}

	// Far more than the reel holds: some are skipped, but never the last.
	r.call("pico8_step", args{"frames": 4001})
	tab.expectFrame(4111)
	if !slices.IsSorted(tab.frames) {
		t.Errorf("the film is out of order: %v", tab.frames)
	}
}

func TestWatchingNeverChangesARun(t *testing.T) {
	t.Parallel()
	// Its _draw changes the state, so a picture drawn once too often would show.
	const cart = `n=0 function _update() n+=rnd(2)+btn() end function _draw() n+=rnd(1) pset(rnd(128),rnd(128),n) printh(n) end`
	r := newRig(t, rigOptions{chunk: 1}, "pico8")
	r.bootCode("noise.p8", cart)
	r.bootCode("noise.p8", cart)
	tab := r.dial("")
	tab.send(watchFirst)
	tab.expectFrame(0)
	for _, frames := range []int{1, 7, 200} {
		step := func(id string) string {
			got := r.call("pico8_step", args{"session_id": id, "frames": frames, "buttons": []string{"x"}, "watch": []string{"n", "rnd()"}})
			return strings.Replace(got.Text, id, "", 1)
		}
		if watched, alone := step("s1"), step("s2"); watched != alone {
			t.Fatalf("watched: %s\nalone: %s", watched, alone)
		}
	}
	tab.expectFrame(208)
}

// It is not parallel, as it weighs the whole process.
func TestATabThatStopsReadingHoldsNothingUp(t *testing.T) {
	const megabytes = 200
	r := newRig(t, rigOptions{}, "static")
	r.call("static_open", nil)
	stalled := r.dial("")
	stalled.send(watchFirst)
	eventually(t, "the session is watched", func() bool { return r.call("static_show", nil).Watched })
	stalled.expectFrame(0)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools empty in two
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc) >> 20
	}
	before := heap()
	r.call("static_show", args{"megabytes": megabytes})
	grown := heap() - before

	healthy := r.dial("")
	healthy.send(watchFirst)
	healthy.expectFrame(megabytes)
	stalled.expectFrame(megabytes)
	t.Logf("the heap grew by %d MB, and the tab got %d pictures of %d", grown, len(stalled.frames), megabytes)
	if grown > 16 || len(stalled.frames) > megabytes/4 {
		t.Error("pictures queued up for the tab")
	}
}

func TestALateTabGetsTheRecentHistory(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("count.p8", `n=0 function _update() n+=1 printh("line "..n) if (n==5100) oops() end`)
	r.try("pico8_step", args{"frames": 5200})
	sent := r.dial("").expect(`"line 5100"`)
	for _, want := range []string{
		`"title":"count.p8"`, `"state":"error"`, `count.p8:4: attempt to call global 'oops'`, `"fps":30`,
		`"name":"pico8_boot","session":"s1"`, `"arguments":"{\"frames\":5200}","outcome":"error"`, `"line 5000"`,
	} {
		if !strings.Contains(sent, want) {
			t.Errorf("no %s in %.2000s", want, sent)
		}
	}
}
