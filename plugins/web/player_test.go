package web

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// sharedTabs serve all the tests, so each also shows that a tab is clean when it is used again.
var sharedTabs = &tabs{}

func TestMain(m *testing.M) {
	code := m.Run()
	sharedTabs.mu.Lock()
	sharedTabs.closeBrowser()
	os.Exit(code)
}

// need skips a test that lacks something, except in CI.
func need(t testing.TB, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

type files = map[string]string

// player calls the backend's tools.
type player struct {
	t       testing.TB
	backend *sdk.Backend
	root    string
}

func newPlayer(t testing.TB, game files) *player {
	t.Helper()
	_, err := chrome.Find()
	need(t, err)
	p := &player{t, lockstep.New(engine(sharedTabs)).Plugin(), t.TempDir()}
	t.Cleanup(func() { p.backend.Sessions.CloseAll(context.Background()) })
	p.write(game)
	return p
}

func (p *player) write(game files) {
	for name, text := range game {
		path := filepath.Join(p.root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			p.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			p.t.Fatal(err)
		}
	}
}

// play boots a game of 320 by 200. Without a page of its own, it gets one that runs game.js.
func play(t testing.TB, game files) *player {
	t.Helper()
	if game["index.html"] == "" {
		game["index.html"] = `<!doctype html><body style="margin:0"><script src="game.js"></script>`
	}
	p := newPlayer(t, game)
	p.booted(".")
	return p
}

func (p *player) booted(path string) result {
	p.t.Helper()
	return p.call("boot", `{"path":%q,"seed":1,"screenshot":false,"options":{"width":320,"height":200}}`, path)
}

type result struct {
	t testing.TB
	*tool.Result
}

func (p *player) attempt(name, format string, args ...any) result {
	call := &tool.Call{Name: "web_" + name, Client: "test", Root: p.root, Time: 2 * time.Minute}
	return result{p.t, p.backend.Tool(name).Run(p.t.Context(), call, fmt.Appendf(nil, format, args...))}
}

func (p *player) call(name, format string, args ...any) result {
	p.t.Helper()
	r := p.attempt(name, format, args...)
	if !json.Valid([]byte(r.Text)) {
		p.t.Fatalf("%s %s was refused: %s", name, fmt.Sprintf(format, args...), r.Text)
	}
	if strings.Contains(r.Text, `"drift"`) {
		p.t.Errorf("%s gave %s", name, r.Text)
	}
	return r
}

// step takes the members of its arguments.
func (p *player) step(format string, args ...any) result {
	p.t.Helper()
	return p.call("step", `{"screenshot":false,`+format+"}", args...)
}

func (p *player) refuses(name, arguments, want string) {
	p.t.Helper()
	if r := p.attempt(name, "%s", arguments); json.Valid([]byte(r.Text)) || !strings.Contains(r.Text, want) {
		p.t.Errorf("%s %s gave %s, want a refusal with %s", name, arguments, r.Text, want)
	}
}

// expect holds an expression's value against some JSON.
func (p *player) expect(expression, want string) {
	p.t.Helper()
	quoted, _ := json.Marshal(expression)
	var got struct{ Values map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(p.call("read", `{"globals":[%s],"depth":3}`, quoted).Text), &got)
	if string(got.Values[expression]) != want {
		p.t.Errorf("%s is %s, want %s", expression, got.Values[expression], want)
	}
}

// has looks for pieces of the result's text.
func (r result) has(pieces ...string) result {
	r.t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(r.Text, piece) {
			r.t.Errorf("there is no %s in %s", piece, r.Text)
		}
	}
	return r
}

func (r result) lacks(piece string) result {
	r.t.Helper()
	if strings.Contains(r.Text, piece) {
		r.t.Errorf("there is %s in %s", piece, r.Text)
	}
	return r
}

func (r result) field(name string) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(r.Text), &fields)
	return string(fields[name])
}

func (p *player) picture() image.Image {
	p.t.Helper()
	picture, err := png.Decode(bytes.NewReader(p.call("screen", `{"scale":1}`).Images[0]))
	if err != nil {
		p.t.Fatal(err)
	}
	return picture
}

func (p *player) expectPixel(x, y int, want string) {
	p.t.Helper()
	r, g, b, _ := p.picture().At(x, y).RGBA()
	if got := fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8); got != want {
		p.t.Errorf("the pixel at %d, %d is %s, want %s", x, y, got, want)
	}
}

// expectWrites takes those of a why as "FRAME FILE:LINE OLD>NEW", newest first.
func (p *player) expectWrites(question, want string) {
	p.t.Helper()
	var answer struct {
		Writes []struct {
			Frame, Line int
			File        string
			Old, New    json.RawMessage
		}
	}
	text := p.call("why", "{%s}", question).Text
	_ = json.Unmarshal([]byte(text), &answer)
	var all []string
	for _, w := range answer.Writes {
		all = append(all, fmt.Sprintf("%d %s:%d %s>%s", w.Frame, w.File, w.Line, w.Old, w.New))
	}
	if got := strings.Join(all, ", "); got != want {
		p.t.Errorf("why %s gives %s\nwant %s\nin %s", question, got, want, text)
	}
}

// redDot is a PNG file of one red pixel.
var redDot = func() string {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.RGBA{Pix: []byte{255, 0, 0, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
	return file.String()
}()
