package lockstep

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"testing"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/toy"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func toyEngine() Engine { return toy.Engine() }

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
