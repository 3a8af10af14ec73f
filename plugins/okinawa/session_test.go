package okinawa

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// Nothing is dialled here.
func TestWhichURLsAreAllowed(t *testing.T) {
	const configured = "http://me:secret@devkit.example:9000/mcp"
	for given, want := range map[string]string{
		"": "http://me:xxxxx@devkit.example:9000/mcp", configured: "http://me:xxxxx@devkit.example:9000/mcp",
		"9001": "http://127.0.0.1:9001/mcp", "LocalHost:9001": "http://LocalHost:9001/mcp", "http://[::1]:9001/": "http://[::1]:9001/mcp",
		"devkit.example:9001": "", "http://192.0.2.1/mcp": "", "http://127.0.0.1.example/mcp": "", "http://127.0.0.1@games.example/": "",
		"http://me@127.0.0.1:1": "", "http://0.0.0.0:1": "", "file:///etc/hosts": "", "70000": "", "-1": "",
	} {
		at, err := resolve(given, configured)
		if (err != nil) != (want == "") || err == nil && at.String() != want {
			t.Errorf("%q: got %v, %v; want %q", given, at.url, err, want)
		}
	}
	if at, _ := resolve("", ""); at.String() != "http://127.0.0.1:8765/mcp" {
		t.Errorf("the default is %s", at)
	}
	if _, err := resolve("", "ftp://x"); err == nil || !strings.Contains(err.Error(), urlVariable) {
		t.Errorf("a wrong %s: %v", urlVariable, err)
	}
	if onlyLoopback("tcp", "192.0.2.1:80", nil) == nil || onlyLoopback("tcp", "[::1]:80", nil) != nil {
		t.Error("a name is not checked once it is resolved")
	}
}

func TestRequestsStayOnTheirAddress(t *testing.T) {
	t.Parallel()
	var strays atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer elsewhere.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()
	website := httptest.NewServer(http.NotFoundHandler())
	defer website.Close()

	a := newAgent(t, redirecting.URL)
	a.refuses("get_state", `{}`, "redirects are not followed")
	a.refuses("connect", `{"url":"`+website.URL+`"}`, "no Okinawa app answers at")
	equal(t, "requests elsewhere", strays.Load(), 0)

	// Go never sends a loopback request to a proxy, so only the setting can be checked.
	at, _ := resolve("", "devkit.example")
	if newLink(at).client.Transport.(*appTransport).next.(*http.Transport).Proxy != nil {
		t.Error("requests may go through a proxy")
	}
}

func TestSeveralAppsAreSeveralSessions(t *testing.T) {
	a, first := withEngine(t)
	second := startEngine(t)
	a.refuses("disconnect", `{}`, "there is no session to end")
	var together sync.WaitGroup
	for range 4 {
		together.Go(func() { a.answers("console", `{"line":"a"}`, "done") })
	}
	together.Wait()
	a.answers("connect", `{"url":"`+second.address+`"}`, `"session_id":"s2"`)
	a.call("console", `{"line":"b"}`)
	a.call("console", `{"line":"c","session_id":"s1"}`)
	a.call("disconnect", `{}`)
	a.refuses("console", `{"line":"d","session_id":"s2"}`, `there is no open session "s2"`)
	equal(t, "lines", []int{len(first.received("console")), len(second.received("console"))}, []int{5, 1})
}

func TestDisconnectLiftsOnlyItsOwnBlock(t *testing.T) {
	a, e := withEngine(t)
	for range 3 {
		a.call("connect", `{}`)
		a.call("input", `{"enabled":false}`)
	}
	a.answers("disconnect", `{"session_id":"s1"}`, `"input_released":false`)
	equal(t, "calls so far", len(e.received("input")), 3)
	a.answers("disconnect", `{}`, `"input_released":true`)
	equal(t, "the last call", e.received("input")[3:], []string{`{"enabled":true}`})

	a.call("input", `{"enabled":false}`)
	e.stop()
	equal(t, "with the app gone", a.call("disconnect", `{}`).text, `{"input_released":false,"session_id":"s2"}`)
}

func TestSessionsOutliveThePluginAndEndWithTheHost(t *testing.T) {
	t.Parallel()
	a, e := newAgent(t, closedPort(t)), startEngine(t)
	a.call("connect", `{"url":"demo"}`)
	a.call("connect", `{"url":"`+e.address+`"}`)
	a.call("input", `{"enabled":false,"seconds":0}`)

	text, _ := os.ReadFile(a.pidFile)
	pid, _ := strconv.Atoi(string(text))
	plugin, _ := os.FindProcess(pid)
	if err := plugin.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the plugin restarts", func() bool { return a.host.Status().Backends[0].Restarts > 0 })
	a.answers("get_state", `{}`, "orbit")
	a.refuses("get_state", `{"session_id":"s1"}`, "the demo app ran in the plugin")
	a.host.Close()
	equal(t, "the last call", e.received("input")[1:], []string{`{"enabled":true}`})
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestClientWithoutAnIdentity(t *testing.T) {
	a, _ := withEngine(t)
	server := httptest.NewServer(a.host.Handler("token"))
	t.Cleanup(server.Close)
	a.dial(&mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: bearer("token")}})
	a.call("get_state", `{}`)
	a.call("get_state", `{}`)
	equal(t, "sessions", a.count(func(e *pluginpb.Event) bool { return e.GetOpen() != nil }), 1)

	a.call("connect", fmt.Sprintf(`{"url":%q}`, startEngine(t).address))
	a.refuses("quit", `{}`, "session_id is required")
	a.call("disconnect", `{"session_id":"s2"}`)
	a.call("get_state", `{}`)
}
