package godot

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"
)

func TestChanceClocksThreadsAndSoundsRepeat(t *testing.T) {
	const all = "[seen, worked, Tally.born]"
	p := newPlayer(t)
	expectIn(t, []any{p.boot(`{"path":"chance.tscn","seed":1}`), p.call("step", `{"frames":60}`)}, `"sounds":["`)
	first := p.read(all)
	p.expect("[ended_at, saves, worked.size()]", "[29,0,12]")

	p.boot(`{"path":".","seed":1}`)
	for range 6 {
		p.call("step", `{"frames":10,"watch":["randf()","Time.get_ticks_usec()","[1,2].pick_random()"]}`)
		time.Sleep(20 * time.Millisecond)
	}
	p.expect(all, first)
	p.expect("saves", "0")

	p.boot(`{"path":".","seed":2}`)
	p.call("step", `{"frames":60}`)
	if p.read(all) == first {
		t.Error("another seed gave the same run")
	}
	for _, name := range []string{"save", ".godot", "chance.gd.uid"} {
		if _, err := os.Stat("testdata/lab/" + name); err == nil {
			t.Errorf("the project was given %s", name)
		}
	}
}

func TestSkippedDrawingCannotBeSeen(t *testing.T) {
	// These are the frames that Godot gives when it runs the scene by itself.
	const events = `["VisibleOnScreenNotifier2D in 8","VisibleOnScreenNotifier3D in 10","VisibleOnScreenNotifier3D out 39","VisibleOnScreenNotifier2D out 45"]`
	p := newPlayer(t)
	screens := map[any]bool{}
	for _, way := range []struct {
		draw   string
		frames int
	}{{"all", 50}, {"auto", 50}, {"auto", 5}} {
		p.boot(`{"path":"seen.tscn","seed":1,"options":{"draw":%q}}`, way.draw)
		for range 50 / way.frames {
			p.call("step", `{"frames":%d}`, way.frames)
			p.call("screen", `{"show":"collisions"}`)
		}
		p.expect("events", events)
		p.expect("drawn", "51")
		screens[p.call("screen", `{}`)["screen"]] = true
	}
	if len(screens) != 1 {
		t.Errorf("the pictures differ: %v", screens)
	}
}

func TestAPictureOfAnEditTellsNoNotifier(t *testing.T) {
	p := inScene(t, "seen")
	p.call("step", `{"frames":20}`)
	before := p.read("events")
	p.call("eval", `{"code":"$Carrier.position.x = 900\n_deep.position.x = 900"}`)
	p.expect("events", before)
}

func TestARequestIsSentOnce(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		defer packed.Close()
		_, _ = packed.Write(append(body, " pong"...))
	}))
	defer server.Close()
	p := inScene(t, "faults")
	p.call("step", `{}`)
	p.call("eval", `{"code":"fetch('%s')"}`, server.URL)
	p.call("step", `{"frames":5}`)
	p.call("seek", `{"frame":5}`)
	if p.expect("answer", `"ping pong"`); requests.Load() != 1 {
		t.Errorf("it was sent %d times", requests.Load())
	}
	p.call("eval", `{"code":"fetch('%s', 'user://no/such/folder')"}`, server.URL)
	p.call("step", `{"frames":5}`)
	p.expect("answer", `"result 10"`)
}
