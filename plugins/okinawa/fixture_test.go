package okinawa

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"net"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// With this variable set, the test binary is the plugin, and writes its process id there.
const pidFileVariable = "OKINAWA_TEST_PLUGIN"

func TestMain(m *testing.M) {
	if path := os.Getenv(pidFileVariable); path != "" {
		_ = os.WriteFile(path, []byte(strconv.Itoa(os.Getpid())), 0o600)
		sdk.Serve(Backend())
	}
	m.Run()
}

// agent is a real MCP client of a real host, with the plugin in its own process.
type agent struct {
	t             *testing.T
	host          *host.Host
	client        *mcp.ClientSession
	root, pidFile string

	mu     sync.Mutex
	events []*pluginpb.Event
}

// closedPort is an address of the test's own that nothing listens on.
func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// newAgent takes the value of OKINAWA_URL.
func newAgent(t *testing.T, url string) *agent {
	a := &agent{t: t, root: t.TempDir(), pidFile: t.TempDir() + "/pid"}
	self, _ := os.Executable()
	env := []string{pidFileVariable + "=" + a.pidFile, urlVariable + "=" + url, "GORACE=atexit_sleep_ms=0 halt_on_error=1"}
	var err error
	a.host, err = host.Start(host.Config{Root: a.root, Plugins: []host.Plugin{{Name: "okinawa", Path: self, Env: env}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.host.Close)
	a.host.Subscribe(func(_ string, event *pluginpb.Event) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.events = append(a.events, event)
	})
	fromClient, toHost := io.Pipe()
	fromHost, toClient := io.Pipe()
	go func() { _ = toClient.CloseWithError(a.host.ServeStdio(context.Background(), fromClient, toClient)) }()
	a.dial(&mcp.IOTransport{Reader: fromHost, Writer: toHost})
	return a
}

func (a *agent) dial(transport mcp.Transport) {
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { _ = client.Close() })
	a.client = client
}

type answer struct {
	text    string
	picture image.Image
	isError bool
}

func (a *agent) try(ctx context.Context, name, arguments string) answer {
	result, err := a.client.CallTool(ctx, &mcp.CallToolParams{Name: "okinawa_" + name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return answer{text: err.Error(), isError: true}
	}
	got := answer{text: result.Content[0].(*mcp.TextContent).Text, isError: result.IsError}
	if len(result.Content) > 1 {
		got.picture, _ = png.Decode(bytes.NewReader(result.Content[1].(*mcp.ImageContent).Data))
	}
	return got
}

func (a *agent) call(name, arguments string) answer {
	a.t.Helper()
	got := a.try(a.t.Context(), name, arguments)
	if got.isError {
		a.t.Fatalf("%s %s: %s", name, arguments, got.text)
	}
	return got
}

func (a *agent) answers(name, arguments, want string) {
	a.t.Helper()
	if got := a.call(name, arguments).text; !strings.Contains(got, want) {
		a.t.Errorf("%s %s:\n got %s\nwant %s", name, arguments, got, want)
	}
}

func (a *agent) refuses(name, arguments, want string) {
	a.t.Helper()
	if got := a.try(a.t.Context(), name, arguments); !got.isError || !strings.Contains(got.text, want) || strings.Contains(got.text, "\n") {
		a.t.Errorf("%s %s:\n got %s\nwant one line with %s", name, arguments, got.text, want)
	}
}

func decode[T any](got answer) (value T) {
	_ = json.Unmarshal([]byte(got.text), &value)
	return value
}

// count is the number of events so far for which holds is true.
func (a *agent) count(holds func(*pluginpb.Event) bool) (events int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, event := range a.events {
		if holds(event) {
			events++
		}
	}
	return events
}

func (a *agent) sees(what string, holds func(*pluginpb.Event) bool) {
	a.t.Helper()
	eventually(a.t, "the viewer gets "+what, func() bool { return a.count(holds) > 0 })
}

func (a *agent) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.events = nil
}

func isStalled(event *pluginpb.Event) bool { return event.GetStatus().GetState() == stateStalled }

func isFrame(event *pluginpb.Event) bool { return event.GetFrame() != nil }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
