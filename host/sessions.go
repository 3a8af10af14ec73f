package host

import (
	"fmt"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// MaxSessions is how many sessions may be open, over all backends and clients.
const MaxSessions = 128

// session is what the host knows of a plugin's session. It is guarded by
// Host.mu, which the callers of this file's functions hold.
type session struct {
	id      string
	number  int
	backend *backend
	open    *pluginpb.Open
	owner   *client  // nil for a client without an identity
	process *process // where it lives; an old one until it is restored
	entries [][]byte
	// stored is nil unless it is held in the store. storeFault is why it could not be put there.
	stored     *store.Session
	storeFault error
	// isResumed marks one from the store that has yet to be restored, and damage is what it has lost.
	isResumed bool
	damage    error
	status    *pluginpb.Status
	used      time.Time
	// lastTurn is closed when the latest call for it is over.
	lastTurn <-chan struct{}

	telling sync.Mutex // keeps what the plugin is told of it in order; taken before Host.mu
	wanted  time.Time  // since when a call has waited for its restore, if one has
	strikes int        // deaths of the plugin in a row while restoring it

	// end says why it is gone, if its client did not ask for that. Such a
	// session is remembered for a while, to explain itself.
	end string
	// passedOver stops an ended session from being its client's default.
	passedOver bool
	// canWake says that an ended session sleeps in the store.
	canWake bool
}

// checkRoom refuses a session when too many are open.
func (h *Host) checkRoom(open *pluginpb.Open) error {
	count := 0
	var stalest *session
	for _, s := range h.sessions {
		if s.end != "" {
			continue
		}
		count++
		// The advice names only the caller's own sessions and those of clients that have left.
		if mine := open.Client != "" && s.open.Client == open.Client; (mine || s.owner != nil && s.owner.left) &&
			(stalest == nil || s.used.Before(stalest.used)) {
			stalest = s
		}
	}
	if count >= MaxSessions {
		advice := "close one first"
		if stalest != nil {
			advice += fmt.Sprintf(", such as %s of %s", stalest.id, stalest.backend.Name)
		}
		return fmt.Errorf("%d sessions are open, which is the most; %s", MaxSessions, advice)
	}
	return nil
}

func (h *Host) addSession(b *backend, number int, open *pluginpb.Open) *session {
	s := &session{id: store.ID(number), number: number, backend: b, open: open, owner: h.clients[open.Client], used: h.config.Clock.Now()}
	h.sessions[s.id], h.lastSession = s, max(h.lastSession, number)
	h.notify()
	return s
}

// sessionFor is the session that an invocation names, else its client's newest.
func (h *Host) sessionFor(in *invocation) *session {
	if !in.onSession {
		return nil
	}
	if in.sessionID == "" {
		return h.newestSession(in.client, func(s *session) bool { return in.reaches(s.backend) && !s.passedOver })
	}
	if s := h.sessions[in.sessionID]; s != nil && in.reaches(s.backend) {
		return s
	}
	return nil
}

func (h *Host) newestSession(client string, counts func(*session) bool) (newest *session) {
	if client == "" {
		return nil
	}
	for _, s := range h.sessions {
		if s.open.Client == client && counts(s) && (newest == nil || s.number > newest.number) {
			newest = s
		}
	}
	return newest
}

// reportEnded is the refusal for a session that has ended. It stays the default
// while its client has others, so that no call meant for it reaches one of them.
func (h *Host) reportEnded(in *invocation, s *session) error {
	if s.canWake {
		return fmt.Errorf("session %s %s; it is still stored, so give its session_id to resume it, or start another", s.id, s.end)
	}
	if other := h.newestSession(s.open.Client, func(s *session) bool { return in.reaches(s.backend) && s.end == "" }); other != nil {
		return fmt.Errorf("session %s %s; start another, or give a session_id such as %s", s.id, s.end, other.id)
	}
	for _, other := range h.sessions {
		if in.reaches(other.backend) && other.open.Client == s.open.Client && other.end != "" {
			other.passedOver = true
		}
	}
	return fmt.Errorf("session %s %s; start another", s.id, s.end)
}

// endSession records that a session is gone. why completes "session s1 ...".
func (h *Host) endSession(s *session, why string) {
	s.end, s.entries, s.used = why, nil, h.config.Clock.Now()
	if s.stored != nil {
		go s.stored.Close()
		s.stored, s.canWake = nil, true
	}
	h.notify()
}
