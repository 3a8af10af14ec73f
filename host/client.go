package host

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const (
	idleTime      = 24 * time.Hour
	sweepInterval = 10 * time.Minute
)

// client is an MCP client that can be told from others.
type client struct {
	id      string // for plugins; an MCP session's own id is a secret
	session *mcp.ServerSession
	remote  bool

	// Guarded by Host.mu.
	heard time.Time
	left  bool

	// families are whose tools it was first shown.
	listing  sync.Once
	families []string

	rootMu    sync.Mutex
	root      string    // empty if it has none
	rootUntil time.Time // when to ask again
}

// clientOf is the client behind an MCP session, or nil if it has no identity.
func (e *endpoint) clientOf(session *mcp.ServerSession) *client {
	if e.remote && session.ID() == "" {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.bySession[session]
	if c == nil {
		e.lastClient++
		c = &client{id: "c" + strconv.Itoa(e.lastClient), session: session, remote: e.remote}
		e.bySession[session], e.clients[c.id] = c, c
		go func() {
			_ = session.Wait() // why it left makes no difference
			e.mu.Lock()
			defer e.mu.Unlock()
			c.left = true
			delete(e.bySession, session)
			delete(e.clients, c.id)
			delete(e.roots, c.id)
		}()
	}
	c.heard = e.config.Clock.Now()
	return c
}

// noteActivity lets any message, even a ping, count as hearing from a client.
func (e *endpoint) noteActivity(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		e.clientOf(request.GetSession().(*mcp.ServerSession))
		return next(ctx, method, request)
	}
}

// sweepIdle closes what silent clients have left, until the host closes.
func (h *Host) sweepIdle(ticker clockwork.Ticker) {
	defer ticker.Stop()
	for {
		select {
		case <-ticker.Chan():
		case <-h.ctx.Done():
			return
		}
		clients, sessions := h.findIdle()
		for _, c := range clients {
			_ = c.session.Close() // there is no one to tell
		}
		for _, s := range sessions {
			if result := h.Act(h.ctx, s.backend.Name, s.id, pluginpb.ActionAbandon, nil); result.IsError {
				h.log.Warn("could not close an abandoned session", "session", s.id, "error", result.Text)
			}
		}
	}
}

// findIdle also forgets the sessions that ended long ago.
func (h *Host) findIdle() (clients []*client, sessions []*session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	idle := func(since time.Time) bool { return h.config.Clock.Since(since) >= idleTime }
	for _, c := range h.clients {
		if c.remote && idle(c.heard) {
			clients = append(clients, c)
		}
	}
	for _, s := range h.sessions {
		switch owner := s.owner; {
		case !idle(s.used), owner != nil && (!idle(owner.heard) || !owner.remote && !owner.left):
			// Someone may still come back to it.
		case s.end != "":
			delete(h.sessions, s.id)
		default:
			sessions = append(sessions, s)
		}
	}
	return clients, sessions
}
