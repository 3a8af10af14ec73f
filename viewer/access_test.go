package viewer

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestWhoMayWatch(t *testing.T) {
	r := newRig(t, rigOptions{})
	// No connection is behind these requests, so none is known to be the owner's.
	const here, away = "127.0.0.1:50000", "192.0.2.7:50000"
	for _, c := range []struct {
		name, peer, host, origin, token string
		want                            int
	}{
		{"another user", here, "127.0.0.1:1", "", "", http.StatusUnauthorized},
		{"another user, by the owner's link", here, "127.0.0.1:1", "", ownerToken(r.token), http.StatusUnauthorized},
		{"another user, by the link", "[::1]:50000", "localhost:1", "http://localhost:1", r.token, http.StatusOK},
		{"a rebound name", here, "evil.example:1", "http://evil.example:1", r.token, http.StatusForbidden},
		{"a foreign origin", here, "127.0.0.1:1", "https://evil.example", r.token, http.StatusForbidden},
		{"another local port", here, "127.0.0.1:1", "http://127.0.0.1:2", r.token, http.StatusForbidden},
		{"a sandboxed page", here, "127.0.0.1:1", "null", r.token, http.StatusForbidden},
		{"another machine", away, "games.example:1", "", "", http.StatusUnauthorized},
		{"another machine, guessing", away, "games.example:1", "", r.token[1:], http.StatusUnauthorized},
		{"another machine, by the link", away, "games.example:1", "", r.token, http.StatusOK},
	} {
		for _, path := range []string{"/", "/socket"} {
			request := httptest.NewRequest(http.MethodGet, path+"?token="+c.token, nil)
			request.RemoteAddr, request.Host = c.peer, c.host
			request.Header.Set("Origin", c.origin)
			want, response := c.want, httptest.NewRecorder()
			if path == "/socket" && want == http.StatusOK {
				want = http.StatusBadRequest // it is let in, and then is no WebSocket
			}
			if r.viewer.ServeHTTP(response, request); response.Code != want {
				t.Errorf("%s, %s: got %d, want %d", c.name, path, response.Code, want)
			}
		}
	}
}

func TestTheOwnersLinkGivesTheOwnerControl(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{})
	link, err := url.Parse(OwnerLink(PlayLink(r.link(), "s1")))
	must(t, err)
	if strings.Contains(link.String(), r.token) || link.Query().Get("play") != "s1" {
		t.Errorf("with the token %s, the link is %s", r.token, link)
	}
	r.dial(link.Query().Get("token")).expect(`"control":true`)
}

func TestControlNeedsTheToken(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	r.bootDemo()
	for _, token := range []string{"", "wrong"} {
		watcher := r.dial(token)
		watcher.expect(`{"type":"hello","backends"`)
		for _, command := range []string{takeOverFirst, `{"type":"input"}`, `{"type":"act","session":"s1","action":"release_input"}`} {
			watcher.send(command)
			watcher.expect("control needs the viewer's link")
		}
	}
	// Even the link opens only what a session offers.
	owner := r.dial(r.token)
	for _, action := range []string{"abandon", "open"} {
		owner.send(`{"type":"act","session":"s1","action":"` + action + `"}`)
		owner.expect("session s1 does not offer")
	}
	if got := r.call("pico8_step", nil); got.Frame != 1 {
		t.Errorf("the game was touched: %s", got.Text)
	}
}

func TestTheTokenNeverReachesThePage(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	if status := r.call("playhead_status", nil).Text; !strings.Contains(status, r.link()) {
		t.Fatalf("the agent does not get the link: %s", status)
	}
	r.bootCode(r.token+".p8", "function _update() end")
	r.try("pico8_step", args{"session_id": r.token})
	// Wherever a long argument is cut, the cut is inside a token.
	r.try("pico8_eval", args{"code": strings.Repeat(r.token, 2*mostText/len(r.token))})
	r.call("pico8_sessions", nil)

	sent := r.dial("").expect("pico8_sessions")
	if strings.Contains(sent, r.token[:6]) || !strings.Contains(sent, "token="+hiddenToken) {
		t.Errorf("with the token %s, a watcher got %s", r.token, sent)
	}
}
