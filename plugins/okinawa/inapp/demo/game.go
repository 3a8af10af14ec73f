package demo

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The window, in points.
const (
	windowWidth  = 720
	windowHeight = 440
)

// game implements every interface of the inapp library.
type game struct {
	app *inapp.App
	rig
	world
	panel    panel
	renderer renderer
	frame    *image.RGBA

	shadows, vsync bool
	// scale is the setting; the frame follows it when it is next drawn.
	scale int
	speed float64
}

func newGame() *game {
	g := &game{rig: newRig(), world: newWorld(), shadows: true, vsync: true, scale: 1, speed: 4}
	g.panel = newPanel(g.ItemNames())
	g.app = inapp.New(g, inapp.Options{Name: "playhead-demo"})
	g.app.AddBool("shadows.enabled", &g.shadows)
	g.app.AddBool("render.vsync", &g.vsync)
	g.app.AddInt("window.scale", &g.scale, 1, 3)
	g.app.AddFloat("avatar.speed", &g.speed, 0, 20)
	g.app.AddCommand("time", "time [HOUR]: show or set the time of day, 7 to 19", g.timeCommand)
	g.app.AddCommand("items", "list the scene's items", func([]string) error {
		for _, item := range g.items {
			g.app.Printf("%-12s visible: %v", item.name, !item.hidden)
		}
		return nil
	})
	g.app.AddTool(tool.New(tool.Spec{Name: "plant_tree", Description: "Plant a tree on the island."}, g.plantTree))
	g.app.Printf("Playhead demo. Type help for the commands.")
	return g
}

func (g *game) update(in *inapp.Input, seconds float64) {
	g.steer(in, seconds, g.speed)
	if !g.panel.update(in.Pointer) {
		g.look(in.Pointer)
	}
}

func (g *game) draw() {
	if size := image.Pt(windowWidth, windowHeight).Mul(g.scale); g.frame == nil || g.frame.Rect.Max != size {
		g.frame = image.NewRGBA(image.Rectangle{Max: size})
	}
	scene := g.frame.SubImage(image.Rect(panelWidth*g.scale, 0, g.frame.Rect.Dx(), g.frame.Rect.Dy())).(*image.RGBA)
	g.renderer.begin(g.eye(), daylight(g.hour()), g.shadows)
	for _, item := range g.items {
		if !item.hidden {
			place := item.place
			if item.name == avatarName {
				place = g.avatarPlace()
			}
			g.renderer.add(item.mesh, place)
		}
	}
	g.renderer.finish(scene)
	g.panel.draw(g.frame, g.scale)
	g.app.DrawOverlay(g.frame)
}

func (g *game) Window() inapp.Window {
	size := g.frame.Rect.Size()
	return inapp.Window{Width: size.X, Height: size.Y, Scale: float64(size.X / windowWidth)}
}

func (g *game) Capture() image.Image {
	return &image.RGBA{Pix: slices.Clone(g.frame.Pix), Stride: g.frame.Stride, Rect: g.frame.Rect}
}

func (g *game) State() map[string]any {
	return map[string]any{"ui": g.panel.report(g.Window().Scale)}
}

// The slider runs from morning to evening.
const firstHour, lastHour = 7, 19

func (g *game) hour() float64 { return hourAt(g.panel.slider) }

func hourAt(slider float64) float64 { return firstHour + slider*(lastHour-firstHour) }

func clockText(hour float64) string {
	minutes := int(math.Round(hour * 60))
	return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
}

func (g *game) timeCommand(args []string) error {
	if len(args) > 0 {
		hour, err := strconv.ParseFloat(args[0], 64)
		if inRange := firstHour <= hour && hour <= lastHour; err != nil || !inRange {
			return errors.New("give an hour from 7 to 19")
		}
		g.panel.slider = (hour - firstHour) / (lastHour - firstHour)
	}
	g.app.Printf("it is %s", clockText(g.hour()))
	return nil
}

type plantArgs struct {
	X float64 `json:"x" required:"true" min:"-7" max:"7"`
	Z float64 `json:"z" required:"true" min:"-7" max:"7"`
}

func (g *game) plantTree(_ context.Context, _ *tool.Call, args plantArgs) (*tool.Result, error) {
	if len(g.items) == maxItems {
		return nil, fmt.Errorf("the island has %d items, which is the most", maxItems)
	}
	name := g.plant(pine, args.X, args.Z, 1)
	g.panel.rows = g.ItemNames()
	return tool.JSON(map[string]string{"name": name})
}
