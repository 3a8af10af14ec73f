package main

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

const keptDots = 2000

var (
	ground = image.NewUniform(color.RGBA{0x1b, 0x20, 0x33, 0xff})
	player = image.NewUniform(color.RGBA{0x3f, 0x7f, 0xe8, 0xff})
	paint  = image.NewUniform(color.RGBA{0xff, 0xd9, 0x7a, 0xff})
)

// point is in the window's points.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// game implements [inapp.Game] and [inapp.Reporter].
type game struct {
	window *glfw.Window
	frame  *image.RGBA

	player  point
	speed   float64
	dots    []point
	pointer inapp.Pointer
	// seen counts the frames in which each key was down.
	seen map[string]int
}

func newGame(window *glfw.Window) *game {
	return &game{window: window, frame: &image.RGBA{}, player: point{320, 200}, speed: 200, seen: map[string]int{}}
}

var directions = map[string]point{"w": {0, -1}, "a": {-1, 0}, "s": {0, 1}, "d": {1, 0}}

func (g *game) update(in *inapp.Input, seconds float64) {
	for _, key := range in.Keys {
		g.seen[key]++
		g.player.X += directions[key].X * g.speed * seconds
		g.player.Y += directions[key].Y * g.speed * seconds
	}
	if g.pointer = in.Pointer; g.pointer.Down.Has(inapp.Left) {
		g.dots = append(g.dots[max(0, len(g.dots)-keptDots):], point{g.pointer.X, g.pointer.Y})
	}
}

func (g *game) draw() {
	window := g.Window()
	if area := image.Rect(0, 0, window.Width, window.Height); g.frame.Rect != area {
		g.frame = image.NewRGBA(area)
	}
	square := func(at point, radius float64, colour image.Image) {
		centre := image.Pt(int(at.X*window.Scale), int(at.Y*window.Scale))
		draw.Draw(g.frame, image.Rectangle{centre, centre}.Inset(-int(radius*window.Scale)), colour, image.Point{}, draw.Src)
	}
	draw.Draw(g.frame, g.frame.Rect, ground, image.Point{}, draw.Src)
	for _, dot := range g.dots {
		square(dot, 3, paint)
	}
	square(g.player, 16, player)
}

func (g *game) Window() inapp.Window {
	width, height := g.window.GetFramebufferSize()
	points, _ := g.window.GetSize()
	return inapp.Window{Width: width, Height: height, Scale: float64(width) / float64(max(points, 1))}
}

func (g *game) Capture() image.Image { return readBack(g.frame.Rect) }

func (g *game) State() map[string]any {
	return map[string]any{
		"player": g.player, "keys_seen": g.seen,
		"pointer": map[string]any{"x": g.pointer.X, "y": g.pointer.Y, "injected": g.pointer.Injected},
	}
}
