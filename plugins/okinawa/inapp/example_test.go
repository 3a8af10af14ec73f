package inapp_test

import (
	"image"
	"image/draw"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

type game struct{ frame *image.RGBA }

func (g *game) Window() inapp.Window { return inapp.Window{Width: 640, Height: 360} }

func (g *game) Capture() image.Image {
	picture := image.NewRGBA(g.frame.Rect)
	copy(picture.Pix, g.frame.Pix)
	return picture
}

func Example() {
	g, x, speed := &game{image.NewRGBA(image.Rect(0, 0, 640, 360))}, 0, 2
	app := inapp.New(g, inapp.Options{Name: "my game"})
	defer app.Close()
	app.AddInt("player.speed", &speed, 0, 10)
	if _, err := app.Listen(inapp.DefaultPort); err != nil {
		log.Print(err)
	}
	for app.Running() {
		// Pass on the window's events here: app.KeyDown, app.MouseMoved and so on.
		if app.BeginFrame().Down("d") {
			x += speed
		}
		app.BeginDraw()
		draw.Draw(g.frame, g.frame.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(g.frame, image.Rect(x, 170, x+20, 190), image.White, image.Point{}, draw.Src)
		app.DrawOverlay(g.frame)
		app.EndFrame()
		time.Sleep(time.Second / 60) // in place of the buffer swap
	}
}

func TestTheManualShowsTheExample(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	source := read("example_test.go")
	example := source[strings.Index(source, "type game"):strings.Index(source, "\nfunc Test")]
	if !strings.Contains(read("../../../docs/inapp.md"), strings.Replace(example, "Example()", "main()", 1)) {
		t.Error("the example in docs/inapp.md differs from the one in example_test.go")
	}
}
