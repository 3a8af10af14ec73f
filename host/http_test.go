package host

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func send(ctx context.Context, server *httptest.Server, method, body string, headers ...string) (status int) {
	request, _ := http.NewRequestWithContext(ctx, method, server.URL, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+testToken)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := server.Client().Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestHTTPGuards(t *testing.T) {
	t.Parallel()
	server := listen(t, startHost(t, Config{Plugins: []Plugin{}}))
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	for header, want := range map[string]int{
		"Origin: " + server.URL:        http.StatusOK,
		"Host: localhost:7865":         http.StatusOK,
		"Host: [::1]:7865":             http.StatusOK,
		"Host: Games.Example":          http.StatusOK,
		"Authorization: ":              http.StatusUnauthorized,
		"Authorization: Bearer wrong":  http.StatusUnauthorized,
		"Host: other.example":          http.StatusForbidden,
		"Host: 192.0.2.1":              http.StatusForbidden,
		"Origin: http://other.example": http.StatusForbidden,
		"Origin: null":                 http.StatusForbidden,
		"Mcp-Session-Id: unheard-of":   http.StatusNotFound,
	} {
		equal(t, header, send(t.Context(), server, http.MethodPost, list, header), want)
	}
	equal(t, "a foreign GET", send(t.Context(), server, http.MethodGet, "", "Origin: http://other.example"), http.StatusForbidden)
	equal(t, "foreign, without the token", send(t.Context(), server, http.MethodPost, list, "Host: other.example", "Authorization: "), http.StatusForbidden)
	equal(t, "too long", send(t.Context(), server, http.MethodPost, list+strings.Repeat(" ", maxMessage)), http.StatusRequestEntityTooLarge)
}

func TestVanishedClientsCallIsCancelled(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{Root: t.TempDir()})
	server := listen(t, h)
	for _, sessionID := range []string{"", dial(t, newClient(nil), over(server), withSessions).ID()} {
		started, stopped := filepath.Join(t.TempDir(), "started"), filepath.Join(t.TempDir(), "stopped")
		ctx, vanish := context.WithCancel(t.Context())
		go send(ctx, server, http.MethodPost, fmt.Sprintf(
			`{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"toy_wait","arguments":{"ask":60000,"started":%q,"stopped":%q}}}`,
			started, stopped), "Mcp-Session-Id: "+sessionID)
		eventually(t, "the handler starts", func() bool { return exists(started) })
		vanish()
		eventually(t, "the handler stops", func() bool { return exists(stopped) })
	}
}
