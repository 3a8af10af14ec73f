package okinawa

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// An app echoes any version, so this must be one that it really speaks.
	protocolVersion = "2025-06-18"
	maxReply        = 256 << 20
)

// link is an MCP client that dials when it has to. It is safe for concurrent use.
type link struct {
	address address
	client  *http.Client
	current atomic.Pointer[mcp.ClientSession]
}

func newLink(to address) *link {
	dialer := &net.Dialer{}
	if !to.trusted {
		dialer.Control = onlyLoopback
	}
	// With no proxy and no redirects, a request goes only where it was allowed to.
	// A connection that is kept would hold one of the engine's few threads, and
	// delay each reply, which it writes in two parts, until a late TCP acknowledgement.
	transport := &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
	return &link{address: to, client: &http.Client{
		Transport:     &appTransport{transport, "playhead/" + rand.Text()},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect },
	}}
}

var errRedirect = errors.New("it redirects, and redirects are not followed")

// onlyLoopback guards against a "localhost" that resolves to somewhere else.
func onlyLoopback(_, resolved string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(resolved); err != nil || !to.Addr().IsLoopback() {
		return fmt.Errorf("%s is not a loopback address", resolved)
	}
	return nil
}

type appTransport struct {
	next http.RoundTripper
	// userAgent is unique: all of an app's clients share one session id, so
	// nothing else tells whose call a cancellation is for.
	userAgent string
}

func (t *appTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// An app has no session to end, and one that hangs would hold up Close.
	if request.Method == http.MethodDelete {
		return nil, errors.ErrUnsupported
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", t.userAgent)
	response, err := t.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}

// list asks for the app's tools. That is safe to repeat, so it is here that a
// link finds out that it has gone stale.
func (l *link) list(ctx context.Context) (*mcp.ListToolsResult, error) {
	return send(ctx, l, func(error) bool { return true }, func(s *mcp.ClientSession) (*mcp.ListToolsResult, error) {
		return s.ListTools(ctx, nil)
	})
}

// call repeats a call only after a 404, which means that it was not run.
func (l *link) call(ctx context.Context, name string, arguments any) (*mcp.CallToolResult, error) {
	notRun := func(err error) bool { return errors.Is(err, mcp.ErrSessionMissing) }
	return send(ctx, l, notRun, func(s *mcp.ClientSession) (*mcp.CallToolResult, error) {
		return s.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	})
}

// send makes a request, and once more on a new connection if mayRepeat allows.
func send[R any](ctx context.Context, l *link, mayRepeat func(error) bool, request func(*mcp.ClientSession) (*R, error)) (*R, error) {
	if s := l.current.Load(); s != nil {
		result, err := request(s)
		if err == nil || ctx.Err() != nil || !mayRepeat(err) {
			return result, err
		}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "playhead"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	s, err := client.Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: l.address.url.String(), HTTPClient: l.client, MaxRetries: -1, DisableStandaloneSSE: true,
	}, &mcp.ClientSessionOptions{ProtocolVersion: protocolVersion})
	if err != nil {
		return nil, err
	}
	l.replace(s)
	return request(s)
}

func (l *link) replace(s *mcp.ClientSession) {
	if old := l.current.Swap(s); old != nil {
		go func() { _ = old.Close() }() // it waits for the calls that are still on it
	}
}

func (l *link) close() { l.replace(nil) }
