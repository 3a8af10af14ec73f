package console

import (
	"image"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
)

// checkProbed plays a recording on two consoles, one of them under every kind of probe. They must not
// part, and the writes to a pixel must lead to the colour that it has.
func (r recording) checkProbed(t *testing.T, path string, pixel image.Point) {
	plain, _ := bootFile(t, path, r.Seed)
	probed, _ := bootFile(t, path, r.Seed)
	at := probed.RAM.SourceOf(pixel)
	colour := func() string { return strconv.Itoa(int(probed.RAM[addrScreen+at.Y*64+at.X/2] >> (at.X % 2 * 4) & 15)) }
	last := colour()
	if _, err := probed.WatchPixel(t.Context(), pixel, func(w Write) { last = string(w.New) }); err != nil {
		t.Fatal(err)
	}
	probed.Profile(t.Context())
	probed.Cover(func(cart.Location) {})
	probed.Arm(t.Context(), []Breakpoint{{At: "_draw", When: "rnd()>1"}, {OnWrite: "player.x", When: "false"}}, Continue)
	for i, input := range r.inputs()[:min(len(r.Screens), 200)] {
		plain.Step(input)
		probed.Step(input)
		if plain.RAM != probed.RAM || plain.CPU() != probed.CPU() || plain.State() != probed.State() {
			t.Fatalf("probes changed frame %d", i+1)
		}
		if last != colour() {
			t.Fatalf("at frame %d the pixel is %s, and its last write was %s", i+1, colour(), last)
		}
	}
}

func TestProbesSeeEveryWriteAndChangeNothing(t *testing.T) {
	const dir = "../../../testdata/probes"
	for name, r := range recordingsIn(t, dir) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r.checkProbed(t, filepath.Join(dir, r.Cart), image.Pt(21, 20))
		})
	}
}

func TestProbedGames(t *testing.T) {
	recordings, cartOf := games(t)
	for name, r := range recordings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r.checkProbed(t, cartOf(r), image.Pt(64, 65))
		})
	}
}
