package inapp

import (
	"context"
	"image"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// still is the least of games.
type still struct{ frame *image.RGBA }

func (g still) Window() Window { return Window{Width: g.frame.Rect.Dx(), Height: g.frame.Rect.Dy()} }

func (g still) Capture() image.Image {
	return &image.RGBA{Pix: slices.Clone(g.frame.Pix), Stride: g.frame.Stride, Rect: g.frame.Rect}
}

// idleFrame makes every call that a game does, with a person holding a key.
func idleFrame(t testing.TB) func() {
	game := still{image.NewRGBA(image.Rect(0, 0, 8, 8))}
	app := New(game, Options{})
	if _, err := app.Listen(0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(app.Close)
	app.KeyDown("w", 0)
	return func() {
		app.Running()
		app.BeginFrame().Down("w")
		app.BeginDraw()
		app.DrawOverlay(game.frame)
		app.EndFrame()
	}
}

func TestIdleFrameAllocatesNothing(t *testing.T) {
	if count := testing.AllocsPerRun(1000, idleFrame(t)); count != 0 {
		t.Errorf("%v allocations a frame", count)
	}
}

func BenchmarkIdleFrame(b *testing.B) {
	frame := idleFrame(b)
	b.ReportAllocs()
	for b.Loop() {
		frame()
	}
}

// BenchmarkViewFrame gives the share of a 1280x720 capture that the game's thread pays.
func BenchmarkViewFrame(b *testing.B) {
	game, random := still{image.NewRGBA(image.Rect(0, 0, 1280, 720))}, rand.New(rand.NewPCG(1, 1))
	for i := range game.frame.Pix {
		if game.frame.Pix[i] = byte(i/64 + random.IntN(4)); i%4 == 3 {
			game.frame.Pix[i] = 255
		}
	}
	app := New(game, Options{})
	var onThread time.Duration
	for b.Loop() {
		done := make(chan error)
		go func() {
			_, _, err := app.capture(context.Background())
			done <- err
		}()
		<-app.queue.wake
		began := time.Now()
		app.EndFrame()
		onThread += time.Since(began)
		if err := <-done; err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(onThread.Nanoseconds())/float64(b.N), "game-ns/op")
	b.ReportMetric(100*onThread.Seconds()/b.Elapsed().Seconds(), "%-on-game-thread")
}

func TestWhatAGameLinks(t *testing.T) {
	const project = "github.com/playhead-dev/playhead/"
	own := []string{project + "sdk/tool", project + "plugins/okinawa/inapp", project + "plugins/okinawa/inapp/wire"}
	for tags, serves := range map[string]bool{"": true, "nomcp": false} {
		output, err := exec.Command("go", "list", "-deps", "-tags="+tags).Output()
		if err != nil {
			t.Fatal(err)
		}
		packages := strings.Fields(string(output))
		if slices.Contains(packages, "net/http") != serves || slices.Contains(packages, "net") != serves {
			t.Errorf("with tags %q, want the network linked: %v", tags, serves)
		}
		for _, name := range packages {
			site, _, _ := strings.Cut(name, "/")
			library := strings.HasPrefix(name, "golang.org/x/image/") || strings.HasPrefix(name, "github.com/google/jsonschema-go/")
			if strings.Contains(site, ".") && !library && !slices.Contains(own, name) {
				t.Errorf("with tags %q, a game links %s", tags, name)
			}
		}
	}
}
