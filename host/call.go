package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// invocation is a call of a tool or an action, before it is routed.
type invocation struct {
	name   string // as the plugin knows it
	label  string // as the caller does
	action bool
	// backend is nil for one of the game_* tools, which verb then is.
	backend    *backend
	verb       *verbs.Declared
	arguments  []byte
	client     string
	root       string
	onSession  bool   // whether it acts on a session
	sessionID  string // the one that it names, if any
	began      time.Time
	onProgress func(*pluginpb.Progress)
}

// reaches reports whether the invocation could be for a backend.
func (in *invocation) reaches(b *backend) bool {
	return in.backend == b || in.verb != nil && b.servesVerbs()
}

// invoke takes an invocation to its plugin.
func (h *Host) invoke(ctx context.Context, in *invocation) *tool.Result {
	if in.verb != nil {
		return h.invokeVerb(ctx, in)
	}
	return in.backend.invoke(ctx, in)
}

// invoke takes an invocation to this backend's plugin. Every failure becomes a result.
func (b *backend) invoke(ctx context.Context, in *invocation) *tool.Result {
	for {
		p, sessionID, err := b.route(ctx, in)
		if err != nil {
			return tool.Refusal(err)
		}
		left := b.host.config.limits.work - time.Since(in.began)
		result, err := p.run(ctx, in, &pluginpb.Request{
			Name: in.name, Arguments: in.arguments, Client: in.client, Root: in.root,
			SessionId: sessionID, TimeMs: uint32(max(1, left.Milliseconds())), Verb: in.verb != nil,
		})
		if errors.Is(err, errNotSent) {
			continue
		}
		if err != nil {
			return tool.Refusal(err)
		}
		if !in.action { // the limit is for an agent's sake
			result.Text = tool.Shorten(result.Text)
		}
		return &tool.Result{Text: result.Text, Images: result.Images, IsError: result.IsError}
	}
}

// lastStart is when an invocation stops waiting, as too little time is left to work.
func (h *Host) lastStart(in *invocation) time.Time {
	return in.began.Add(h.config.limits.work * 9 / 10)
}

// route finds the process and the session for an invocation, waiting out a
// restart and that session's restore.
func (b *backend) route(ctx context.Context, in *invocation) (p *process, sessionID string, err error) {
	h := b.host
	deadline := h.lastStart(in)
	if !in.onSession {
		// It may list the sessions, so it waits for them all, but not for long.
		h.await(ctx, in.began.Add(h.config.limits.work/4), func() bool { return b.nextToRestore(b.live()) == nil })
	}
	h.await(ctx, deadline, func() bool {
		if p = b.live(); p == nil {
			err = fmt.Errorf("the %s plugin is not running, and is being restarted; try again later (last failure: %s)", b.Name, b.failure)
			return b.retryAt.After(deadline)
		}
		// The viewer has no identity either, and must not lend its root to such a client's boot.
		if sessionID, err = in.sessionID, nil; !in.action || !in.onSession {
			h.roots[in.client] = in.root
		}
		s := h.sessionFor(in)
		if s == nil {
			return true
		}
		sessionID, s.used = s.id, h.config.Clock.Now()
		if s.end != "" {
			err = h.reportEnded(in, s)
			return true
		}
		if s.process != p {
			s.wanted = cmp.Or(s.wanted, in.began)
			err = fmt.Errorf("session %s is still being restored after a restart of the %s plugin; try again shortly", s.id, b.Name)
			if s.isResumed {
				err = fmt.Errorf("session %s is still being resumed; try again shortly", s.id)
			}
		}
		return err == nil
	})
	return p, sessionID, err
}
