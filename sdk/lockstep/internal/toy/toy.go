package toy

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"strconv"

	"github.com/playhead-dev/playhead/sdk/game"
)

// toy is a game whose whole past shows in one number. Button b while it is at x=3 is a crash.
type toy struct {
	toyState
	output *game.Output
}

type toyState struct {
	past    uint32
	x       int
	crashed bool
}

func (toyState) Size() int { return 1000 }

func (g *toy) Step(input game.FrameInput) {
	g.past = g.past*31 + input.Buttons[0] + 1
	g.x += int(input.Buttons[0] & 1)
	g.crashed = input.Buttons[0]&2 != 0 && g.x == 3
	if input.Buttons[0]&2 != 0 {
		g.output.Log(fmt.Sprint("b at ", g.x))
	}
}

func (g *toy) Status() game.Status {
	if g.crashed {
		return game.Status{State: game.Failed, FPS: 10, Error: &game.Error{Message: "crashed"}}
	}
	return game.Status{State: game.Ready, FPS: 10}
}

func (g *toy) Picture() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 40, 30))
	picture.SetRGBA(0, 0, color.RGBA{byte(g.past), byte(g.past >> 8), byte(g.past >> 16), 255})
	return picture
}

func (g *toy) Close() {}

// Evaluate knows past, x, x>N, and x<N! which fails once it is false.
func (g *toy) Evaluate(expression string, _ int) (json.RawMessage, error) {
	var n int
	if _, err := fmt.Sscanf(expression, "x>%d", &n); err == nil {
		return json.Marshal(g.x > n)
	}
	if _, err := fmt.Sscanf(expression, "x<%d!", &n); err == nil && g.x < n {
		return json.Marshal(false)
	}
	if value, ok := map[string]int{"past": int(g.past), "x": g.x}[expression]; ok {
		return json.Marshal(value)
	}
	return nil, errors.New("no such value")
}

// Edit adds a number to the past.
func (g *toy) Edit(code string) ([]json.RawMessage, error) {
	n, err := strconv.Atoi(code)
	if !g.crashed {
		g.past += uint32(n)
	}
	return nil, err
}

type savingToy struct{ toy }

func (g *savingToy) Save(game.Snapshot) game.Snapshot { return g.toyState }
func (g *savingToy) Restore(from game.Snapshot)       { g.toyState = from.(toyState) }

// Options are its boot arguments.
type Options struct {
	Saves bool `json:"saves" default:"true"`
}

// Engine declares the toy.
func Engine() game.Engine {
	return game.Engine{
		Name: "toy", Noun: "rom", Buttons: []string{"a", "b"}, Options: Options{}, Features: game.Expressions | game.Edits,
		Samples: map[string]game.Sample{"sample": {FileName: "sample.rom", Data: []byte("abc")}},
		Boot: func(launch game.Launch, files *game.Files, output *game.Output) (game.Game, error) {
			rom, err := files.ReadFile(launch.Path)
			g := toy{toyState{past: uint32(launch.Seed + len(rom))}, output}
			if launch.Options.(*Options).Saves {
				return &savingToy{g}, err
			}
			return &g, err
		},
	}
}
