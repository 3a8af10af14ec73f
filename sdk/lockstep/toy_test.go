package lockstep

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"strconv"
	"testing"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// toy is a game whose whole past shows in one number. Button b while it is at x=3 is a crash.
type toy struct {
	toyState
	output *Output
}

type toyState struct {
	past    uint32
	x       int
	crashed bool
}

func (toyState) Size() int { return 1000 }

func (g *toy) Step(input Input) {
	g.past = g.past*31 + input.Buttons[0] + 1
	g.x += int(input.Buttons[0] & 1)
	g.crashed = input.Buttons[0]&2 != 0 && g.x == 3
	if input.Buttons[0]&2 != 0 {
		g.output.Log(fmt.Sprint("b at ", g.x))
	}
}

func (g *toy) Status() Status {
	if g.crashed {
		return Status{State: Failed, FPS: 10, Error: &GameError{Message: "crashed"}}
	}
	return Status{State: Ready, FPS: 10}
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

func (g *savingToy) Save(Snapshot) Snapshot { return g.toyState }
func (g *savingToy) Restore(from Snapshot)  { g.toyState = from.(toyState) }

type toyOptions struct {
	Saves bool `json:"saves" default:"true"`
}

func toyEngine() Engine {
	return Engine{
		Name: "toy", Noun: "rom", Buttons: []string{"a", "b"}, Options: toyOptions{}, Features: Expressions | Edits,
		Samples: map[string]Sample{"sample": {"sample.rom", []byte("abc")}},
		Boot: func(launch Launch, files *Files, output *Output) (Game, error) {
			rom, err := files.ReadFile(launch.Path)
			game := toy{toyState{past: uint32(launch.Seed + len(rom))}, output}
			if launch.Options.(*toyOptions).Saves {
				return &savingToy{game}, err
			}
			return &game, err
		},
	}
}

// player calls a backend's tools without a host.
type player struct {
	t       testing.TB
	backend *Backend
	plugin  *sdk.Backend
	root    string
}

func newPlayer(t testing.TB) *player { return newPlayerOf(t, toyEngine()) }

func newPlayerOf(t testing.TB, engine Engine) *player {
	backend := New(engine)
	p := &player{t, backend, backend.Plugin(), t.TempDir()}
	t.Cleanup(func() { backend.sessions.CloseAll(context.Background()) })
	return p
}

func (p *player) attempt(ctx context.Context, name, arguments string) *tool.Result {
	return p.plugin.Tool(name).Run(ctx, p.newCall(name), []byte(arguments))
}

func (p *player) newCall(name string) *tool.Call {
	return &tool.Call{Name: "toy_" + name, Client: "test", Root: p.root}
}

func (p *player) call(name, format string, args ...any) (result map[string]any) {
	p.t.Helper()
	answer := p.attempt(p.t.Context(), name, fmt.Sprintf(format, args...))
	if json.Unmarshal([]byte(answer.Text), &result) != nil {
		p.t.Fatalf("%s: %s", name, answer.Text)
	}
	return result
}
