package godot

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func needGodot(t testing.TB) Binary {
	t.Helper()
	godot, err := Find(t.Context())
	if err == nil {
		err = CheckDisplay()
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return godot
}

// player calls the tools, as the host does.
type player struct {
	t      testing.TB
	plugin *sdk.Backend
	root   string
}

// result is a tool's answer.
type result map[string]any

func newPlayer(t testing.TB) *player {
	t.Helper()
	needGodot(t)
	root, _ := filepath.Abs("testdata/lab")
	p := &player{t, Backend(), root}
	t.Cleanup(func() {
		for len(p.call("sessions", `{}`)["sessions"].([]any)) > 0 {
			p.call("shutdown", `{}`)
		}
	})
	return p
}

// inScene boots one of the lab's.
func inScene(t testing.TB, scene string) *player {
	t.Helper()
	p := newPlayer(t)
	p.boot(`{"path":"%s.tscn","seed":1}`, scene)
	return p
}

// inCopy is for a test that edits the project.
func inCopy(t testing.TB, project string) *player {
	t.Helper()
	p := newPlayer(t)
	p.root = t.TempDir()
	if err := os.CopyFS(p.root, os.DirFS(project)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *player) edit(name, old, replacement string) {
	p.t.Helper()
	text, _ := os.ReadFile(filepath.Join(p.root, name))
	if !strings.Contains(string(text), old) {
		p.t.Fatalf("%s has no %q", name, old)
	}
	if err := writeFile(p.root, name, []byte(strings.Replace(string(text), old, replacement, 1))); err != nil {
		p.t.Fatal(err)
	}
}

func (p *player) attempt(name, format string, args ...any) string {
	return p.plugin.Tool(name).Run(context.Background(), p.newCall(name), fmt.Appendf(nil, format, args...)).Text
}

func (p *player) newCall(name string) *tool.Call {
	return &tool.Call{Name: "godot_" + name, Client: "test", Root: p.root}
}

func (p *player) call(name, format string, args ...any) (answer result) {
	p.t.Helper()
	if text := p.attempt(name, format, args...); json.Unmarshal([]byte(text), &answer) != nil || answer["drift"] != nil {
		p.t.Fatalf("%s: %s", name, text)
	}
	return answer
}

// boot waits for a first import.
func (p *player) boot(format string, args ...any) result {
	p.t.Helper()
	answer := p.call("boot", format, args...)
	for answer["state"] == "loading" {
		answer = p.call("screen", `{}`)
	}
	return answer
}

// read returns an expression's value as JSON.
func (p *player) read(expression string) string {
	p.t.Helper()
	return jsonOf(p.call("read", `{"globals":[%q],"depth":4}`, expression)["values"].(map[string]any)[expression])
}

func (p *player) expect(expression, want string) {
	p.t.Helper()
	if got := p.read(expression); got != want {
		p.t.Errorf("%s is %s, not %s", expression, got, want)
	}
}

// expectIn checks that a text, or a result as JSON, has each of some parts.
func expectIn(t testing.TB, got any, parts ...string) {
	t.Helper()
	text, isText := got.(string)
	if !isText {
		text = jsonOf(got)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %s in %s", part, text)
		}
	}
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
