package pico8

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const longCart = "pico-8 cartridge\nversion 43\n__lua__\nx=0 y=0 once=1\nfunction _update() x+=1 if (x>2000) y+=1\nend\nfunction _draw() cls() print(y) end\n"

// project is a session 3,000 frames in, with a replay and a GIF saved, whose cart has been edited since.
type project struct {
	t      *testing.T
	plugin *sdk.Backend
	root   string
}

func newProject(t *testing.T) *project {
	p := &project{t, Backend(), t.TempDir()}
	write := func(cart string) {
		if err := os.WriteFile(filepath.Join(p.root, "a.p8"), []byte(cart), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(longCart)
	p.call(t.Context(), "boot", `{"cart_path":"a.p8","seed":1,"engine":"builtin"}`)
	p.call(t.Context(), "step", `{"frames":10}`)
	p.call(t.Context(), "save", `{"path":"a.replay.json"}`)
	p.call(t.Context(), "save", `{"path":"a.gif"}`)
	p.call(t.Context(), "step", `{"frames":2990}`)
	write(strings.Replace(longCart, "y+=1", "y+=2", 1))
	return p
}

func (p *project) call(ctx context.Context, name, arguments string) *tool.Result {
	return p.plugin.Tool(name).Run(ctx, &tool.Call{Client: "test", Root: p.root}, []byte(arguments))
}

// state is all that can be seen of the sessions and the files.
func (p *project) state() string {
	ctx := p.t.Context()
	state := p.call(ctx, "sessions", `{}`).Text + p.call(ctx, "screen", `{"screenshot":false}`).Text + p.call(ctx, "read", `{"globals":["x","y"]}`).Text
	files, _ := os.ReadDir(p.root)
	for _, file := range files {
		content, _ := os.ReadFile(filepath.Join(p.root, file.Name()))
		state += fmt.Sprintln(file.Name(), len(content)) // a replay has the date
	}
	return strings.ReplaceAll(state, p.root, "")
}

func (p *project) close() { p.plugin.Sessions.CloseAll(context.Background()) }

func TestACancelledCallLeavesAllAsBeforeOrAsAfter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range [][2]string{
		{"reload", `{}`}, {"save", `{"path":"a.replay.json","expect":["y"]}`}, {"save", `{"path":"a.gif"}`}, {"save", `{"path":"a.wav"}`},
		{"seek", `{"frame":1999}`},
		{"trace", `{"watch":["y\\500"]}`}, {"why", `{"value":"once"}`}, {"profile", `{}`}, {"reset", `{}`}, {"boot", `{"cart_path":"a.replay.json"}`},
		{"eval", `{"code":"y=5","keep":false}`}, {"explore", `{"goal":"x>3300","seconds":100}`}, {"boot_check", `{"cart_path":"a.p8"}`},
	} {
		name, arguments := c[0], c[1]
		whole := newProject(t)
		before, began := whole.state(), time.Now()
		want := whole.call(t.Context(), name, arguments)
		took, after := time.Since(began), whole.state()
		if whole.close(); want.IsError {
			t.Fatalf("%s: %s", name, want.Text)
		}
		for range 4 {
			p, delay := newProject(t), time.Duration(random.Float64()*float64(min(took, time.Second/4)))
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(delay, cancel)
			got := p.call(ctx, name, arguments)
			isDone := !got.IsError && !strings.Contains(got.Text, `"incomplete":true`)
			if state := p.state(); isDone && state != after || !isDone && state != before {
				t.Errorf("%s, cancelled after %v, gave %s and left\n%s\nwhere it was\n%s\nand would be\n%s", name, delay, got.Text, state, before, after)
			}
			if !isDone {
				got = p.call(t.Context(), name, arguments)
			}
			if text := strings.ReplaceAll(got.Text, p.root, whole.root); text != want.Text && name != "explore" || p.state() != after {
				t.Errorf("%s, cancelled after %v, came to\n%s\nin place of\n%s", name, delay, text, want.Text)
			}
			p.close()
		}
	}
}
