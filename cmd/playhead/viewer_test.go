package main

import (
	"bufio"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// viewerLink asks a server for its link.
func viewerLink(t *testing.T, transport mcp.Transport) *url.URL {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "playhead_status"})
	if err != nil {
		t.Fatal(err)
	}
	var status struct {
		Link string `json:"viewer_url"`
	}
	if err := json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &status); err != nil {
		t.Fatal(err)
	}
	link, _ := url.Parse(status.Link)
	return link
}

// viewerSays reads the socket behind a link until a text comes.
func viewerSays(t *testing.T, link *url.URL, want string) {
	t.Helper()
	socket, response, err := new(websocket.Dialer).Dial("ws://"+link.Host+"/socket?"+link.RawQuery, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	defer socket.Close()
	_ = socket.SetReadDeadline(time.Now().Add(20 * time.Second))
	for all := ""; !strings.Contains(all, want); {
		_, message, err := socket.ReadMessage()
		if all += string(message); err != nil {
			t.Fatalf("no %s in %s: %v", want, all, err)
		}
	}
}

func TestViewerSettings(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	start := func(variable string, args ...string) *url.URL {
		cmd := playhead(t, append(args, "--backends", "pico8")...)
		cmd.Env = append(cmd.Env, variable)
		return viewerLink(t, &mcp.CommandTransport{Command: cmd})
	}

	moved := start("PICO8_MCP_VIEWER_CHUNK=", "--viewer-port", port)
	if moved.Port() == port || moved.Hostname() != "127.0.0.1" {
		t.Fatalf("with port %s busy, the link is %s", port, moved)
	}
	viewerSays(t, moved, `"control":true`)
	_ = taken.Close()
	if asked := start("PICO8_MCP_VIEWER_PORT=" + port); asked.Port() != port || asked.RawQuery == moved.RawQuery {
		t.Errorf("with port %s free, the link is %s; the last was %s", port, asked, moved)
	}
	for _, off := range []*url.URL{start("PICO8_MCP_VIEWER=0"), start("PICO8_MCP_VIEWER=1", "--no-viewer")} {
		if off.String() != "" {
			t.Errorf("with no viewer, the link is %s", off)
		}
	}
}

func TestOverHTTPNeitherTokenOpensTheOthersDoor(t *testing.T) {
	t.Parallel()
	endpoint, token := serveOverHTTP(t)
	link := viewerLink(t, &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: withToken(token)}})
	if endpoint != "http://"+link.Host+"/mcp" {
		t.Fatalf("MCP is at %s and the viewer at %s", endpoint, link)
	}
	viewerSays(t, link, `{"type":"hello","control":true,"backends":`)
	viewerSays(t, &url.URL{Host: link.Host, RawQuery: "token=" + token}, `{"type":"hello","backends":`)

	for _, c := range []struct {
		url, host, origin string
		want              int
	}{
		{link.String(), link.Host, "", http.StatusOK},
		{link.String(), "evil.example", "", http.StatusForbidden},
		{link.String(), link.Host, "https://evil.example", http.StatusForbidden},
		{endpoint, link.Host, "", http.StatusUnauthorized},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url, nil)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := withToken(link.Query().Get("token")).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

func TestPlayOpensASession(t *testing.T) {
	t.Parallel()
	cmd := playhead(t, "play", "demo", "--no-browser")
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	line, _ := bufio.NewReader(output).ReadString('\n')
	link, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(line, "Play at ")))
	if err != nil || link.Query().Get("play") != "s1" {
		t.Fatalf("it printed %q", line)
	}
	viewerSays(t, link, `"title":"demo.p8"`)

	for args, want := range map[string]string{
		"play missing.p8 --no-browser": "missing.p8",
		"play demo --no-viewer":        "play needs the viewer",
		"--viewer-chunk 0":             "the viewer's chunk is 0",
		"--viewer-port 70000":          "the viewer's port is 70000",
	} {
		if output, err := playhead(t, strings.Fields(args)...).CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("playhead %s: %v: %s", args, err, output)
		}
	}
}
