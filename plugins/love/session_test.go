package love

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

type args = map[string]any

// player calls the game_* tools on the real LÖVE.
type player struct {
	testing.TB
	backend *sdk.Backend
}

func needLove(t testing.TB) string {
	t.Helper()
	program, err := Manifest().FindProgram()
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return program
}

func newPlayer(t testing.TB) *player {
	needLove(t)
	p := &player{t, Backend()}
	t.Cleanup(func() {
		for !p.attempt("shutdown", nil).IsError {
		}
	})
	return p
}

// play boots a game that has only these files, and a main.lua first.
func play(t *testing.T, main string, others ...string) (p *player, folder string) {
	t.Parallel()
	p, folder = newPlayer(t), t.TempDir()
	files := fstest.MapFS{"main.lua": {Data: []byte(main)}}
	for pair := range slices.Chunk(others, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	p.attempt("boot", args{"path": folder, "seed": 1})
	return p, folder
}

func testdata(name string) string {
	path, _ := filepath.Abs(filepath.Join("testdata", name))
	return path
}

func (p *player) attempt(verb string, given args) *tool.Result {
	text, _ := json.Marshal(given)
	i := slices.IndexFunc(p.backend.Verbs, func(t *tool.Tool) bool { return t.Name == verb })
	return p.backend.Verbs[i].Run(context.Background(), &tool.Call{Name: "game_" + verb, Client: "test"}, text)
}

func (p *player) expect(isError bool, verb string, given args, parts []string) string {
	p.Helper()
	result := p.attempt(verb, given)
	if result.IsError != isError || strings.Contains(result.Text, `"drift"`) ||
		slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(result.Text, part) }) {
		p.Fatalf("%s %v gave %s\nwant %q", verb, given, result.Text, parts)
	}
	return result.Text
}

// call expects a result that has some parts, and fail an error that has.
func (p *player) call(verb string, given args, parts ...string) string {
	p.Helper()
	return p.expect(false, verb, given, parts)
}

func (p *player) fail(verb string, given args, parts ...string) string {
	p.Helper()
	return p.expect(true, verb, given, parts)
}

type status struct {
	Screen string
	Log    []string
}

func (p *player) status(verb string, given args) (s status) {
	p.Helper()
	if err := json.Unmarshal([]byte(p.call(verb, given)), &s); err != nil {
		p.Fatal(err)
	}
	return s
}
