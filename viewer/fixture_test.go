package viewer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"image"
	"image/color"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/godot"
	"github.com/playhead-dev/playhead/plugins/love"
	"github.com/playhead-dev/playhead/plugins/okinawa"
	"github.com/playhead-dev/playhead/plugins/pico8"
	"github.com/playhead-dev/playhead/plugins/web"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// With this variable set, the test binary is that backend's plugin.
const actAsPlugin = "VIEWER_TEST_PLUGIN"

func TestMain(m *testing.M) {
	backends := map[string]func() *sdk.Backend{
		"pico8": pico8.Backend, "okinawa": okinawa.Backend, "static": staticBackend,
		"web": web.Backend, "godot": godot.Backend, "love": love.Backend,
	}
	if newBackend := backends[os.Getenv(actAsPlugin)]; newBackend != nil {
		backend := newBackend()
		backend.Tools = append(backend.Tools, tool.New(tool.Spec{Name: "die"}, func(context.Context, *tool.Call, struct{}) (*tool.Result, error) {
			os.Exit(3)
			return nil, nil
		}))
		sdk.Serve(backend)
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	m.Run()
	stopBrowser()
}

// countedPicture counts the reads of its pixels.
type countedPicture struct{ reads *atomic.Int64 }

func (countedPicture) ColorModel() color.Model { return color.GrayModel }
func (countedPicture) Bounds() image.Rectangle { return image.Rect(0, 0, 4, 2) }
func (p countedPicture) At(int, int) color.Color {
	p.reads.Add(1)
	return color.White
}

// staticBackend is a stranger's: it offers no action, and shows large pictures on request.
func staticBackend() *sdk.Backend {
	var reads atomic.Int64
	sessions := sdk.NewSessions(sdk.SessionConfig[int]{})
	type showArgs struct {
		sdk.SessionArg
		Megabytes int `json:"megabytes"`
	}
	return &sdk.Backend{Name: "static", Sessions: sessions, Tools: []*tool.Tool{
		tool.New(tool.Spec{Name: "open"}, func(_ context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
			_, err := sessions.Open(call, sdk.SessionInfo{Title: "snow", Buttons: []string{"fire"}}, 0)
			return nil, err
		}),
		tool.New(tool.Spec{Name: "show"}, func(ctx context.Context, call *tool.Call, a showArgs) (*tool.Result, error) {
			return sessions.Do(ctx, call, a.SessionID, func(s *sdk.Session[int]) (*tool.Result, error) {
				for range a.Megabytes {
					s.State++
					s.ShowPNG(s.State, make([]byte, 1<<20))
					s.ShowLog(strings.Repeat("snow ", 10_000))
				}
				if a.Megabytes == 0 {
					s.ShowFrame(s.State, countedPicture{&reads})
				}
				return tool.JSON(map[string]any{"reads": reads.Load(), "watched": s.Watched()})
			})
		}),
	}}
}

// rig is a host with real plugins, a real MCP client, and its viewer on a port of its own.
type rig struct {
	t              testing.TB
	host           *host.Host
	viewer         *Viewer
	client         *mcp.ClientSession
	address, token string
	root           string
	stop           func()
}

type rigOptions struct {
	address string
	chunk   uint32
	silence time.Duration
	// root and store, unless they are empty, are folders that outlast the rig.
	root, store string
}

func newRig(t testing.TB, options rigOptions, backends ...string) *rig {
	t.Helper()
	if options.address == "" {
		options.address = "127.0.0.1:0"
	}
	listener, err := net.Listen("tcp", options.address)
	must(t, err)
	r := &rig{t: t, address: listener.Addr().String(), token: rand.Text(), root: cmp.Or(options.root, t.TempDir())}
	self, err := os.Executable()
	must(t, err)
	config := host.Config{Root: r.root, Log: io.Discard, ViewerURL: r.link(), ViewerChunk: options.chunk, StateDir: options.store}
	for _, name := range backends {
		config.Plugins = append(config.Plugins, host.Plugin{Name: name, Path: self, Env: []string{actAsPlugin + "=" + name, "OKINAWA_URL=http://" + r.address}})
	}
	r.host, err = host.Start(config)
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	r.viewer = New(ctx, r.host, Config{Token: r.token, Names: []string{"games.example"}, silence: cmp.Or(options.silence, time.Hour)})
	server := &http.Server{Handler: r.viewer}
	go func() { _ = server.Serve(listener) }()

	fromClient, toHost := io.Pipe()
	fromHost, toClient := io.Pipe()
	go func() { _ = toClient.CloseWithError(r.host.ServeStdio(context.Background(), fromClient, toClient)) }()
	r.client, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.IOTransport{Reader: fromHost, Writer: toHost}, nil)
	must(t, err)
	r.stop = sync.OnceFunc(func() {
		_ = r.client.Close()
		_ = server.Close()
		cancel()
		r.host.Close()
	})
	t.Cleanup(r.stop)
	return r
}

func (r *rig) link() string { return Link(r.address, r.token) }

type args = map[string]any

// answer has the parts of a result that the tests read.
type answer struct {
	Text    string `json:"-"`
	Picture []byte `json:"-"`
	Refused bool   `json:"-"`

	Frame        int
	Screen       string
	Log          []string
	Values       json.RawMessage
	Incomplete   bool
	TakenOver    bool            `json:"taken_over"`
	PersonPlayed json.RawMessage `json:"person_played"`
	Reads        int
	Watched      bool
}

func (r *rig) try(name string, arguments args) (got answer) {
	result, err := r.client.CallTool(context.Background(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return answer{Text: err.Error(), Refused: true}
	}
	got.Text, got.Refused = result.Content[0].(*mcp.TextContent).Text, result.IsError
	_ = json.Unmarshal([]byte(got.Text), &got)
	if len(result.Content) > 1 {
		got.Picture = result.Content[1].(*mcp.ImageContent).Data
	}
	return got
}

func (r *rig) call(name string, arguments args) answer {
	r.t.Helper()
	got := r.try(name, arguments)
	if got.Refused {
		r.t.Fatalf("%s %v: %s", name, arguments, got.Text)
	}
	return got
}

// holds evaluates a condition in the newest cart.
func (r *rig) holds(condition string) bool {
	r.t.Helper()
	return bytes.HasSuffix(r.call("pico8_read", args{"globals": []string{condition}}).Values, []byte(":true}"))
}

func (r *rig) bootDemo() { r.call("pico8_boot", args{"cart_path": "demo", "seed": 1}) }

func (r *rig) bootCode(name, code string) answer {
	r.t.Helper()
	must(r.t, os.WriteFile(filepath.Join(r.root, name), []byte("pico-8 cartridge // http://www.pico-8.com\nversion 42\n__lua__\n"+code+"\n"), 0o600))
	return r.try("pico8_boot", args{"cart_path": name, "seed": 1})
}

// wireTab speaks the page's protocol, without a browser.
type wireTab struct {
	t      testing.TB
	socket *websocket.Conn
	// text is every text message so far, and frames the number of every picture.
	text   string
	frames []int
	sounds int
}

func (r *rig) dial(token string) *wireTab {
	r.t.Helper()
	socket, response, err := new(websocket.Dialer).Dial("ws://"+r.address+"/socket?token="+token, nil)
	must(r.t, err)
	must(r.t, response.Body.Close())
	r.t.Cleanup(func() { _ = socket.Close() })
	return &wireTab{t: r.t, socket: socket}
}

func (w *wireTab) send(command string) {
	w.t.Helper()
	must(w.t, w.socket.WriteMessage(websocket.TextMessage, []byte(command)))
}

func (w *wireTab) readUntil(what string, done func() bool) {
	w.t.Helper()
	must(w.t, w.socket.SetReadDeadline(time.Now().Add(patience)))
	for !done() {
		kind, message, err := w.socket.ReadMessage()
		if err != nil {
			w.t.Fatalf("waiting for %s: %v\nframes %v\n%.3000s", what, err, w.frames, w.text)
		}
		if kind == websocket.TextMessage {
			w.text += string(message)
			continue
		}
		var head struct{ Frame, Rate int }
		must(w.t, json.NewDecoder(bytes.NewReader(message)).Decode(&head))
		if head.Rate > 0 {
			w.sounds++
		} else {
			w.frames = append(w.frames, head.Frame)
		}
	}
}

// expect reads until a text comes, and returns all that came since the last expect.
func (w *wireTab) expect(text string) (all string) {
	w.t.Helper()
	w.readUntil(text, func() bool { return strings.Contains(w.text, text) })
	all = w.text
	_, w.text, _ = strings.Cut(all, text)
	return all
}

func (w *wireTab) expectFrame(frame int) {
	w.t.Helper()
	w.readUntil("a picture", func() bool { return len(w.frames) > 0 && w.frames[len(w.frames)-1] == frame })
}

const (
	watchFirst    = `{"type":"watch","sessions":["s1"]}`
	takeOverFirst = `{"type":"take_over","session":"s1"}`
	youDrive      = `{"type":"driver","session":"s1","driver":"you"}`
	noOneDrives   = `{"type":"driver","session":"s1"}`
)

const patience = 30 * time.Second

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
