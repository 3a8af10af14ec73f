package host

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const (
	restoreTime = 5 * time.Minute
	// maxStrikes gives up on a session whose restore keeps killing the plugin,
	// but not on one whose restore happened to meet another death.
	maxStrikes = 3
)

// restoreSessions brings the backend's sessions into a new process. They go
// one at a time, so that a crash can be laid at the door of one.
func (b *backend) restoreSessions(p *process) {
	h := b.host
	for !p.hasEnded() && h.ctx.Err() == nil {
		h.mu.Lock()
		s := b.nextToRestore(p)
		if s == nil {
			h.mu.Unlock()
			return
		}
		request := &pluginpb.RestoreRequest{SessionId: s.id, Open: s.open, Entries: s.entries}
		h.mu.Unlock()

		if p.description.Restores {
			b.restore(p, s, request)
		} else {
			b.lose(s, "this backend cannot restore sessions")
		}
	}
}

// nextToRestore picks a session that is not yet in p. The caller holds host.mu.
func (b *backend) nextToRestore(p *process) (next *session) {
	for _, s := range b.host.sessions {
		if s.backend != b || s.end != "" || s.process == p {
			continue
		}
		if next == nil || s.isMoreUrgentThan(next) {
			next = s
		}
	}
	return next
}

// isMoreUrgentThan puts the longest wait first, so that no session starves while the plugin keeps
// dying. Of those that no call waits for, the newest goes first.
func (s *session) isMoreUrgentThan(other *session) bool {
	if s.wanted.Equal(other.wanted) {
		return s.number > other.number
	}
	return other.wanted.IsZero() || !s.wanted.IsZero() && s.wanted.Before(other.wanted)
}

func (b *backend) restore(p *process, s *session, request *pluginpb.RestoreRequest) {
	h := b.host
	ctx, cancel := context.WithTimeout(h.ctx, restoreTime)
	defer cancel()
	p.inFlight.Add(1)
	_, err := p.api.Restore(ctx, request)
	p.inFlight.Add(-1)

	switch {
	case h.ctx.Err() != nil:
	case err == nil:
		h.mu.Lock()
		s.process, s.wanted, s.strikes, s.isResumed = p, time.Time{}, 0, false
		h.notify()
		h.mu.Unlock()
		h.tellWatching(s)
	case ctx.Err() != nil:
		b.lose(s, fmt.Sprintf("restoring it took over %v", restoreTime))
		p.kill("was frozen (restoring session " + s.id + " did not end)")
		<-p.ended
	case p.diedOf(err):
		if s.strikes++; s.strikes == maxStrikes {
			b.lose(s, fmt.Sprintf("each time it was restored, %v", p.death()))
		}
	default:
		b.lose(s, "restoring it failed: "+status.Convert(err).Message())
	}
}

func (b *backend) lose(s *session, reason string) {
	h := b.host
	h.mu.Lock()
	defer h.mu.Unlock()
	why := fmt.Sprintf("was lost when the %s plugin restarted (%s)", b.Name, reason)
	if s.isResumed {
		why = "could not be resumed (" + reason + ")"
	}
	if s.stored != nil && s.open.Live { // its app has gone
		go s.stored.Remove()
		s.stored = nil
	}
	h.endSession(s, why)
	h.broadcast(b, &pluginpb.Event{SessionId: s.id, Kind: &pluginpb.Event_Closed{Closed: &pluginpb.Closed{Reason: why}}})
}
