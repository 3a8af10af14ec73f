package host

import (
	"maps"
	"slices"
	"sync"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

type subscriber struct {
	receive func(backend string, event *pluginpb.Event)
}

// Subscribe passes receive the opening and the status of every open session,
// and then each event as it comes, timeline entries apart. receive runs under
// the host's lock: it must not block, call the host, or change the event.
func (h *Host) Subscribe(receive func(backend string, event *pluginpb.Event)) (unsubscribe func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range slices.SortedFunc(maps.Values(h.sessions), func(a, b *session) int { return a.number - b.number }) {
		if s.end != "" {
			continue
		}
		receive(s.backend.Name, &pluginpb.Event{SessionId: s.id, Kind: &pluginpb.Event_Open{Open: s.open}})
		if s.status != nil {
			receive(s.backend.Name, &pluginpb.Event{SessionId: s.id, Kind: &pluginpb.Event_Status{Status: s.status}})
		}
	}
	key := &subscriber{receive}
	h.subscribers[key] = true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.subscribers, key)
	}
}

// Watch has a session send its frames and input until stop is called, also after it has slept.
func (h *Host) Watch(sessionID string) (stop func()) {
	add := func(watchers int) {
		h.mu.Lock()
		s := h.sessions[sessionID]
		if h.watchers[sessionID] += watchers; h.watchers[sessionID] == 0 {
			delete(h.watchers, sessionID)
		}
		h.mu.Unlock()
		if s != nil {
			h.tellWatching(s)
		}
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// tellWatching sends the plugin the latest word on whether s is watched.
func (h *Host) tellWatching(s *session) {
	s.telling.Lock()
	defer s.telling.Unlock()
	h.mu.Lock()
	p, watch := s.process, &pluginpb.Watch{SessionId: s.id, Watching: h.watchers[s.id] > 0, Chunk: h.config.ViewerChunk}
	h.mu.Unlock()
	if p != nil { // one that is being resumed is told when it has been
		p.control(&pluginpb.Control{Kind: &pluginpb.Control_Watch{Watch: watch}})
	}
}

func (h *Host) handleEvent(p *process, event *pluginpb.Event) {
	if open := event.GetOpen(); open != nil {
		h.grant(p, open)
		return
	}
	// The disk is written with no lock held, and before the result that follows this event can leave.
	switch stored := h.applyEvent(p, event); {
	case stored == nil:
	case event.GetTimeline() != nil:
		stored.Record(event.GetTimeline().Entries, event.GetTimeline().Replace)
	case event.GetStatus() != nil:
		stored.SetStatus(event.GetStatus().Frame, event.GetStatus().State)
	case event.GetClosed() != nil && event.GetClosed().Reason == "":
		stored.Remove()
	}
}

// applyEvent returns the event's session as the store has it, if it does.
func (h *Host) applyEvent(p *process, event *pluginpb.Event) *store.Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.sessions[event.SessionId]
	if s == nil || s.backend != p.backend || s.end != "" {
		return nil
	}
	switch kind := event.Kind.(type) {
	case nil: // of a kind that is newer than this host
		return nil
	case *pluginpb.Event_Timeline:
		if kind.Timeline.Replace {
			s.entries = nil
		}
		s.entries = append(s.entries, kind.Timeline.Entries...)
		return s.stored
	case *pluginpb.Event_Status:
		s.status = kind.Status
	case *pluginpb.Event_Closed:
		if kind.Closed.Reason == "" {
			delete(h.sessions, s.id)
			h.notify()
		} else {
			h.endSession(s, "was closed: "+kind.Closed.Reason)
		}
	}
	h.broadcast(p.backend, event)
	return s.stored
}

// grant allots an id, unless too many sessions are open.
func (h *Host) grant(p *process, open *pluginpb.Open) {
	answer := func(grant *pluginpb.Grant) { p.control(&pluginpb.Control{Kind: &pluginpb.Control_Grant{Grant: grant}}) }
	h.numbering.Lock()
	defer h.numbering.Unlock()
	h.mu.Lock()
	err, root, last := h.checkRoom(open), h.roots[open.Client], h.lastSession
	h.mu.Unlock()
	if err != nil {
		answer(&pluginpb.Grant{Refusal: err.Error()})
		return
	}
	number, stored, fault := h.storeSession(p.backend, open, root, last)
	h.mu.Lock()
	s := h.addSession(p.backend, number, open)
	s.process, s.stored, s.storeFault = p, stored, fault
	// The plugin must hear of the session before it hears of a watcher.
	s.telling.Lock()
	defer s.telling.Unlock()
	h.broadcast(p.backend, &pluginpb.Event{SessionId: s.id, Kind: &pluginpb.Event_Open{Open: open}})
	h.mu.Unlock()
	answer(&pluginpb.Grant{SessionId: s.id})
}

// broadcast gives an event to the subscribers. The caller holds mu.
func (h *Host) broadcast(b *backend, event *pluginpb.Event) {
	for subscriber := range h.subscribers {
		subscriber.receive(b.Name, event)
	}
}
