package host

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	withSessions = "2025-11-25"
	testToken    = "open-sesame"
)

func startHost(t testing.TB, config Config) *Host {
	t.Helper()
	if config.Plugins == nil {
		config.Plugins = []Plugin{testPlugin("toy")}
	}
	config.Log = io.Discard
	h, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

func limitsWith(change func(*limits)) Config {
	config := Config{limits: defaultLimits}
	change(&config.limits)
	return config
}

// agent is a real MCP client.
type agent struct {
	*mcp.ClientSession
	t testing.TB
}

func newClient(options *mcp.ClientOptions) *mcp.Client {
	return mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
}

func dial(t testing.TB, client *mcp.Client, transport mcp.Transport, protocol string) agent {
	t.Helper()
	session, err := client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t}
}

func pipes(t testing.TB, h *Host) *mcp.IOTransport {
	fromClient, toHost := io.Pipe()
	fromHost, toClient := io.Pipe()
	go func() { _ = toClient.CloseWithError(h.ServeStdio(context.Background(), fromClient, toClient)) }()
	t.Cleanup(func() { _ = toHost.Close() })
	return &mcp.IOTransport{Reader: fromHost, Writer: toHost}
}

func stdioAgent(t testing.TB, h *Host) agent {
	return dial(t, newClient(nil), pipes(t, h), withSessions)
}

func listen(t testing.TB, h *Host) *httptest.Server {
	server := httptest.NewServer(h.Handler(testToken, "games.example"))
	t.Cleanup(server.Close)
	return server
}

type bearer struct{ http.RoundTripper }

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+testToken)
	return b.RoundTripper.RoundTrip(request)
}

func over(server *httptest.Server) mcp.Transport {
	return &mcp.StreamableClientTransport{
		Endpoint: server.URL, MaxRetries: -1, HTTPClient: &http.Client{Transport: bearer{server.Client().Transport}},
	}
}

// answer holds every field that a toy's result can have.
type answer struct {
	ID, Root, Token  string
	Sum, Pid, Listed int
	Incomplete       bool
}

type args = map[string]any

func (a agent) try(name string, arguments args) (text string, isError bool) {
	result, err := a.CallTool(context.Background(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return "protocol error: " + err.Error(), true
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (a agent) call(name string, arguments args) (got answer) {
	a.t.Helper()
	text, isError := a.try(name, arguments)
	if err := json.Unmarshal([]byte(text), &got); isError || err != nil {
		a.t.Fatalf("%s %v: %s", name, arguments, text)
	}
	return got
}

func (a agent) refused(name string, arguments args, want string) {
	a.t.Helper()
	if text, isError := a.try(name, arguments); !isError || !strings.Contains(text, want) || strings.Contains(text, "\n") {
		a.t.Errorf("%s %v:\n got %s\nwant one line with %s", name, arguments, text, want)
	}
}

// begin starts toy_wait, and returns once its handler runs. end waits for its text.
func (a agent) begin(arguments args) (end func() string) {
	a.t.Helper()
	started := filepath.Join(a.t.TempDir(), "started")
	arguments["started"] = started
	texts := make(chan string, 1)
	go func() {
		text, _ := a.try("toy_wait", arguments)
		texts <- text
	}()
	eventually(a.t, "the handler starts", func() bool { return exists(started) })
	return func() string { return <-texts }
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func contains(t testing.TB, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("got %s\nwant %s in it", text, want)
	}
}

func kill(t testing.TB, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
}

// restart kills the agent's plugin, and waits until the host has noticed.
func restart(a agent, h *Host, index int) {
	a.t.Helper()
	before := h.Status().Backends[index]
	kill(a.t, a.call(before.Name+"_info", nil).Pid)
	eventually(a.t, "the plugin restarts", func() bool { return h.Status().Backends[index].Restarts > before.Restarts })
}

func decodeAnswer(text string) (got answer) {
	_ = json.Unmarshal([]byte(text), &got)
	return got
}
