package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/pico8/official/officialtest"
)

// With this variable set the test binary is playhead. Every child inherits it,
// so a host that runs inside a test starts real plugins too.
const actAsPlayhead = "PLAYHEAD_TEST_MAIN"

func TestMain(m *testing.M) {
	officialtest.PlayIfAsked()
	if os.Getenv(actAsPlayhead) != "" {
		main()
		return
	}
	os.Setenv(actAsPlayhead, "1")
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	os.Setenv("PICO8_MCP_VIEWER_PORT", "0")
	for _, name := range []string{"PLAYHEAD_ROOT", "PLAYHEAD_BACKENDS", "PLAYHEAD_TOOLS", "PLAYHEAD_PLUGIN_DIR", "PICO8_BIN", "PICO8_MCP_VIEWER", "PICO8_MCP_VIEWER_CHUNK", host.TokenVariable} {
		os.Unsetenv(name)
	}
	hideInstalledPlugins()
	state, _ := os.MkdirTemp("", "state") // for a command that is given none of its own
	defer os.RemoveAll(state)
	os.Setenv("PLAYHEAD_STATE_DIR", state)
	os.Setenv("PLAYHEAD_CACHE_DIR", filepath.Join(state, "cache")) // so that Godot's demo is imported once
	m.Run()
}

// playhead is the command, with a config folder of its own.
func playhead(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd, home := exec.Command(self, args...), t.TempDir()
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "PLAYHEAD_STATE_DIR="+filepath.Join(home, "state"), "AppData="+home)
	return cmd
}

// serveOverHTTP starts playhead --http, and returns what its client entry says.
func serveOverHTTP(t *testing.T) (url, token string) {
	t.Helper()
	return startHTTP(t, playhead(t, "--http", ":0"))
}

// startHTTP stops the server at the end of the test, unless that has.
func startHTTP(t *testing.T, cmd *exec.Cmd) (url, token string) {
	t.Helper()
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.ProcessState != nil {
			return
		}
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
		if err := cmd.Wait(); err != nil && runtime.GOOS != "windows" {
			t.Errorf("after an interrupt: %v", err)
		}
	})
	var printed struct {
		MCPServers map[string]struct {
			URL     string
			Headers struct{ Authorization string }
		}
	}
	if err := json.NewDecoder(output).Decode(&printed); err != nil {
		t.Fatal(err)
	}
	entry := printed.MCPServers["playhead"]
	return entry.URL, strings.TrimPrefix(entry.Headers.Authorization, "Bearer ")
}

type withToken string

func (token withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestBothTransportsServeEveryBuiltin(t *testing.T) {
	url, token := serveOverHTTP(t)
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("with only a port, it serves %s", url)
	}
	for _, transport := range []mcp.Transport{
		&mcp.CommandTransport{Command: playhead(t)},
		&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken(token)}},
	} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "playhead_status"})
		if err != nil {
			t.Fatal(err)
		}
		if status := result.Content[0].(*mcp.TextContent).Text; result.IsError || strings.Count(status, `"running"`) != len(builtins()) {
			t.Errorf("%T: %s", transport, status)
		}
		if err := session.Close(); err != nil {
			t.Errorf("%T: closing: %v", transport, err)
		}
	}
}

func TestCommandLine(t *testing.T) {
	for args, want := range map[string]struct {
		ok   bool
		text string
	}{
		"version":                              {true, "playhead " + version()},
		"--version":                            {true, "playhead " + version()},
		"--root ~ --plugin-dir ~/ plugin list": {true, "running"},
		"--backends unheard":                   {false, `there is no backend named "unheard"`},
		"--root missing":                       {false, "the root missing is not a folder"},
		"--http nowhere":                       {false, "--http nowhere is not an address"},
	} {
		output, err := playhead(t, strings.Fields(args)...).CombinedOutput()
		if (err == nil) != want.ok || !bytes.Contains(output, []byte(want.text)) {
			t.Errorf("playhead %s: %v: %s", args, err, output)
		}
	}
}

func TestTokenIsMadeOnceAndKeptPrivate(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	tokens := make([]string, 8)
	var hosts sync.WaitGroup
	for i := range tokens {
		hosts.Go(func() { tokens[i], _ = httpToken() })
	}
	hosts.Wait()
	for _, token := range tokens {
		if len(token) < 20 || token != tokens[0] {
			t.Fatalf("hosts that started together got %q", tokens)
		}
	}
	config, _ := os.UserConfigDir()
	info, err := os.Stat(filepath.Join(config, "playhead", "token"))
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file: %v, %v", info, err)
	}
	t.Setenv(host.TokenVariable, "chosen")
	if token, err := httpToken(); token != "chosen" {
		t.Errorf("with the variable set: %q, %v", token, err)
	}
}

// needTime skips a test that keeps every core busy for long. CI runs those in a step of their own.
func needTime(t *testing.T) {
	if os.Getenv("PLAYHEAD_LONG_TESTS") == "" {
		t.Skip("set PLAYHEAD_LONG_TESTS=1 to run it")
	}
}
