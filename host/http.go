package host

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/internal/hostname"
)

// Handler serves MCP over streamable HTTP to clients that give the token.
// names are the host names that it may be reached by, besides localhost and
// its own addresses.
func (h *Host) Handler(token string, names ...string) http.Handler {
	e := h.newEndpoint(true)
	server := func(*http.Request) *mcp.Server { return e.server }
	// The Host header is checked below, before the token and on every address.
	withSessions := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{DisableLocalhostProtection: true})
	without := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{DisableLocalhostProtection: true, Stateless: true})
	context.AfterFunc(h.ctx, func() {
		for session := range e.server.Sessions() {
			_ = session.Close() // the host is closing
		}
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkSource(r, names); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		if !hasToken(r, token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the header Authorization: Bearer TOKEN, with the token that playhead --http printed", http.StatusUnauthorized)
			return
		}
		defer e.requests.add(r)()
		if r.Header.Get("Mcp-Session-Id") != "" {
			withSessions.ServeHTTP(w, r)
			return
		}
		switch begins, err := beginsSession(w, r); {
		case err != nil:
			http.Error(w, fmt.Sprintf("the message is cut off or over %d bytes", maxMessage), http.StatusRequestEntityTooLarge)
		case begins:
			withSessions.ServeHTTP(w, r)
		default:
			without.ServeHTTP(w, r)
		}
	})
}

// checkSource refuses what a web page could send: a request from another
// origin, or one for a name that was pointed at this machine.
func checkSource(r *http.Request, names []string) error {
	if err := hostname.Check(r, names); err != nil {
		return err
	}
	// The library lets every GET pass, and a GET opens the stream of events.
	asPost := *r
	asPost.Method = http.MethodPost
	if new(http.CrossOriginProtection).Check(&asPost) != nil {
		return errors.New("requests from a page of another origin are refused")
	}
	return nil
}

func hasToken(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
}

// beginsSession reports whether the request is "initialize". Its body can be read again.
func beginsSession(w http.ResponseWriter, r *http.Request) (bool, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	r.Body = io.NopCloser(bytes.NewReader(body))
	var message struct{ Method string }
	_ = json.Unmarshal(body, &message) // go-sdk refuses a bad one
	return message.Method == "initialize", err
}

// openRequests ties a call to its HTTP request, so that the call is cancelled
// when its client vanishes. go-sdk passes on the headers but not the context.
type openRequests struct {
	last     atomic.Uint64
	contexts sync.Map
}

const requestHeader = "Playhead-Request"

func (o *openRequests) add(r *http.Request) (remove func()) {
	key := strconv.FormatUint(o.last.Add(1), 10)
	r.Header.Set(requestHeader, key)
	o.contexts.Store(key, r.Context())
	return func() { o.contexts.Delete(key) }
}

// contextOf ends when the call's answer can no longer be delivered.
func (o *openRequests) contextOf(request *mcp.CallToolRequest) context.Context {
	if request.Extra == nil || request.Extra.Header == nil {
		return context.Background()
	}
	if ctx, ok := o.contexts.Load(request.Extra.Header.Get(requestHeader)); ok {
		return ctx.(context.Context)
	}
	gone, cancel := context.WithCancel(context.Background())
	cancel()
	return gone
}
