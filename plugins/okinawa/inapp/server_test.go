//go:build !nomcp

package inapp

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func (s *stage) request(method, body string, header ...string) (status int, sessionID, text string) {
	request, _ := http.NewRequest(method, s.url, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		if request.Header.Set(header[i], header[i+1]); header[i] == "Host" {
			request.Host = header[i+1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err.Error()
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header.Get("Mcp-Session-Id"), string(reply)
}

func TestWire(t *testing.T) {
	s := newStage(t)
	for _, c := range []struct {
		method, body    string
		status          int
		sessionID, text string
	}{
		{"POST", `{"id":"a","method":"initialize","params":{"protocolVersion":"1999"}}`, 200, "okinawa-mcp", `"protocolVersion":"1999"`},
		{"POST", `{"method":"notifications/initialized"}`, 202, "", ""},
		{"POST", `{"id":2,"method":"resources/list"}`, 200, "", `"code":-32601`},
		{"POST", `{"id":`, 200, "", `"code":-32700`},
		{"POST", `[]`, 200, "", `"code":-32600`},
		{"GET", "", 404, "", ""},
		{"DELETE", "", 404, "", ""},
	} {
		if status, id, text := s.request(c.method, c.body); status != c.status || id != c.sessionID || !strings.Contains(text, c.text) {
			t.Errorf("%s %s: %d %q %s", c.method, c.body, status, id, text)
		}
	}
}

func TestForeignHostOrOriginIsRefused(t *testing.T) {
	s := newStage(t)
	for header, want := range map[[2]string]int{
		{"Host", "localhost:1"}: 200, {"Host", "[::1]:1"}: 200, {"Origin", strings.TrimSuffix(s.url, "/mcp")}: 200,
		{"Host", "games.example"}: 403, {"Host", "127.0.0.1.games.example"}: 403,
		{"Origin", "http://games.example"}: 403, {"Origin", "null"}: 403, {"Origin", "http://localhost:1"}: 403,
	} {
		if status, _, _ := s.request("POST", `{"id":1,"method":"ping"}`, header[:]...); status != want {
			t.Errorf("%s: got %d, want %d", header, status, want)
		}
	}
}

func TestCancellationReachesOnlyItsOwnClient(t *testing.T) {
	s := newStage(t)
	const cancel = `{"method":"notifications/cancelled","params":{"requestId":5}}`
	go s.request("POST", `{"id":5,"method":"tools/call","params":{"name":"press_key","arguments":{"key":"w"}}}`, "User-Agent", "a")
	s.eventually(s.queue.waiting.Load)
	s.frame()
	s.request("POST", cancel, "User-Agent", "b")
	equal(t, "keys", s.frame().Keys, []string{"w"})
	s.request("POST", cancel, "User-Agent", "a")
	s.eventually(s.abandoned)
	equal(t, "keys", len(s.frame().Keys), 0)
}

func TestCloseAnswersWaitingCalls(t *testing.T) {
	s := newStage(t)
	done := s.begin(t.Context(), "get_state", `{}`)
	s.Close()
	equal(t, "the answer", (<-done).text, "the app is closing")
	equal(t, "running", s.Running(), false)
}
