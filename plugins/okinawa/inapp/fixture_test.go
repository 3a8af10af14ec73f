//go:build !nomcp

package inapp

import (
	"context"
	"encoding/json"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const tick = 10 * time.Millisecond

// toy is a game with every optional interface.
type toy struct {
	scale   float64
	views   map[string]View
	active  string
	hidden  []string
	picture image.Image
}

func (g *toy) Window() Window        { return Window{Width: 200, Height: 100, Scale: g.scale} }
func (g *toy) Capture() image.Image  { return g.picture }
func (g *toy) CameraNames() []string { return []string{"orbit", "map"} }
func (g *toy) Pose() Pose            { return Pose{Position: g.View("").Avatar} }
func (g *toy) ItemNames() []string   { return []string{"tree_1", "tree_2", "rock"} }
func (g *toy) State() map[string]any { return map[string]any{"score": 7, "fps": "mine"} }
func (g *toy) SetView(v View)        { g.views[v.Camera], g.active = v, v.Camera }

func (g *toy) View(camera string) View {
	if camera == "" {
		camera = g.active
	}
	view := g.views[camera]
	view.Avatar = g.views[g.active].Avatar
	return view
}

func (g *toy) SetItemVisible(name string, visible bool) {
	if !visible {
		g.hidden = append(g.hidden, name)
	}
}

// stage is an app with a real client. The test is the game's thread, and runs a
// frame only when it says so or a call needs one, so frames and time are exact.
type stage struct {
	*App
	t      *testing.T
	game   *toy
	clock  *clockwork.FakeClock
	url    string
	client *mcp.ClientSession
	// seen is what the game saw in each frame of the last call.
	seen []Input
}

func newStage(t *testing.T) *stage {
	s := &stage{t: t, clock: clockwork.NewFakeClock(), game: &toy{
		active: "orbit", picture: image.NewRGBA(image.Rect(0, 0, 200, 100)),
		views: map[string]View{"orbit": {Camera: "orbit", Orbit: true, Pitch: -20, Distance: 5}, "map": {Camera: "map", Distance: 50}},
	}}
	s.App = New(s.game, Options{Clock: s.clock, Keys: []string{"f1"}})
	var err error
	if s.url, err = s.Listen(0); err != nil {
		t.Fatal(err)
	}
	s.client, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.url, DisableStandaloneSSE: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.client.Close()
		s.Close()
	})
	return s
}

func (s *stage) frame() *Input {
	s.clock.Advance(tick)
	in := *s.BeginFrame()
	in.Keys, in.Text, in.pressed = slices.Clone(in.Keys), slices.Clone(in.Text), slices.Clone(in.pressed)
	s.seen = append(s.seen, in)
	s.EndFrame()
	return &in
}

type answer struct {
	text     string
	pictures [][]byte
	isError  bool
}

// begin sends a call, and returns once it waits for a frame or has been answered.
func (s *stage) begin(ctx context.Context, name, arguments string) chan answer {
	done := make(chan answer, 1)
	go func() {
		result, err := s.client.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		if err != nil {
			done <- answer{text: err.Error(), isError: true}
			return
		}
		got := answer{isError: result.IsError}
		for _, block := range result.Content {
			if text, ok := block.(*mcp.TextContent); ok {
				got.text += text.Text
			} else {
				got.pictures = append(got.pictures, block.(*mcp.ImageContent).Data)
			}
		}
		done <- got
	}()
	s.eventually(func() bool { return len(done) > 0 || s.queue.waiting.Load() })
	s.seen = nil
	return done
}

func (s *stage) finish(done chan answer) answer {
	for s.queue.waiting.Load() || len(s.queue.active) > 0 {
		s.frame()
	}
	return <-done
}

func (s *stage) call(name, arguments string) string {
	s.t.Helper()
	got := s.finish(s.begin(s.t.Context(), name, arguments))
	if got.isError {
		s.t.Fatalf("%s %s: %s", name, arguments, got.text)
	}
	return got.text
}

func (s *stage) answers(name, arguments, want string) {
	s.t.Helper()
	if got := s.call(name, arguments); !strings.Contains(got, want) {
		s.t.Errorf("%s %s:\n got %s\nwant %s", name, arguments, got, want)
	}
}

func (s *stage) refuses(name, arguments, want string) {
	s.t.Helper()
	got := s.finish(s.begin(s.t.Context(), name, arguments))
	if !got.isError || !strings.Contains(got.text, want) || strings.Contains(got.text, "\n") {
		s.t.Errorf("%s %s:\n got %s\nwant one line with %s", name, arguments, got.text, want)
	}
}

func (s *stage) eventually(holds func() bool) {
	s.t.Helper()
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(end) {
			s.t.Fatal("timed out")
		}
	}
}

// abandoned reports whether the server has given up on the job under way.
func (s *stage) abandoned() bool {
	j := s.queue.active[0]
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.over
}

// count is the number of seen frames for which holds is true.
func (s *stage) count(holds func(*Input) bool) (frames int) {
	for i := range s.seen {
		if holds(&s.seen[i]) {
			frames++
		}
	}
	return frames
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
