package demo

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

func (g *game) picture() []byte {
	g.draw()
	return g.Capture().(*image.RGBA).Pix
}

func TestAViewDecidesThePicture(t *testing.T) {
	g, random := newGame(), rand.New(rand.NewPCG(1, 2))
	about := func(size float64) float64 { return size * (2*random.Float64() - 1) }
	anywhere := func(size float64) inapp.View {
		camera := g.CameraNames()[random.IntN(2)]
		return inapp.View{
			Camera: camera, Orbit: camera == orbit, Avatar: inapp.Vector{X: about(size), Y: about(size / 4), Z: about(size)},
			Yaw: about(720), Pitch: about(100), Distance: size + about(size),
		}
	}
	for _, size := range []float64{1, 1, 5, 5, 5, 10, 10, 10, 30, 1e300} {
		g.SetView(anywhere(size))
		view, first := g.View(""), g.picture()
		g.SetView(anywhere(10))
		g.draw()
		if g.SetView(view); !bytes.Equal(g.picture(), first) {
			t.Errorf("%+v gave another picture the second time", view)
		}
	}
}

func TestEverythingNamedShows(t *testing.T) {
	g := newGame()
	whole := g.picture()
	for _, name := range g.ItemNames() {
		if g.SetItemVisible(name, false); bytes.Equal(g.picture(), whole) {
			t.Errorf("hiding %s changes nothing", name)
		}
		g.SetItemVisible(name, true)
	}
	if g.shadows = false; bytes.Equal(g.picture(), whole) {
		t.Error("turning shadows off changes nothing")
	}
}

func BenchmarkDraw(b *testing.B) {
	for name, shadows := range map[string]bool{"shadows": true, "plain": false} {
		b.Run(name, func(b *testing.B) {
			g := newGame()
			g.shadows = shadows
			for b.Loop() {
				g.draw()
			}
		})
	}
}
