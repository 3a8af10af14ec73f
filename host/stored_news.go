package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

const (
	// mostListedStored is how many stored sessions a list shows, and mostOffered a refusal.
	mostListedStored = 50
	mostOffered      = 5
)

// addStoreNews adds to a result what its caller must know of the store. opened is the session that the
// call opened, if any.
func (h *Host) addStoreNews(in *invocation, opened string, result *tool.Result) {
	if h.store == nil {
		return
	}
	h.mu.Lock()
	s := h.sessions[cmp.Or(opened, in.sessionID)]
	var fault, damage error
	var stored *store.Session
	isObject := strings.HasPrefix(result.Text, "{")
	if s != nil && s.end == "" && isObject {
		stored, fault, damage, s.damage = s.stored, s.storeFault, s.damage, nil
	}
	h.mu.Unlock()
	if stored != nil {
		fault = stored.Fault()
	}
	if fault != nil {
		result.Put("not_stored", fmt.Sprintf("play goes on, but will be lost with this server: %v", fault))
	}
	if damage != nil {
		result.Put("store_damaged", damage.Error())
	}
	switch {
	case isObject && (in.name == verbs.Sessions.Name || in.name == verbs.Shutdown.Name):
		h.listStored(in, result)
	case in.onSession && s == nil && result.IsError && (strings.HasPrefix(result.Text, "there is no ") || strings.Contains(result.Text, "session_id is required")):
		result.Text += h.offerStored(in)
	}
}

// Stored returns the sessions of the host's own root that can be resumed, the last used first.
func (h *Host) Stored() []tool.StoredSession {
	sleeping, _, _ := h.storedFor(h.root(), mostListedStored, func(*backend) bool { return true })
	return sleeping
}

// storedFor returns at most limit of a root's, and how many more there are.
func (h *Host) storedFor(root string, limit int, reaches func(*backend) bool) (sleeping, held []tool.StoredSession, more int) {
	if h.store == nil {
		return nil, nil, 0
	}
	for _, l := range h.store.List(root) {
		if b := h.backendNamed(l.Backend); b == nil || !reaches(b) || h.isOpen(l.ID) {
			continue
		} else if len(sleeping)+len(held) == limit {
			more++
			continue
		}
		row := tool.StoredSession{ID: l.ID, Backend: l.Backend, Title: l.Title, Frame: l.Frame, State: l.State, LastUsed: l.LastUsed.Truncate(time.Second)}
		if holder, isHeld := h.store.HolderOf(l.ID); isHeld && !holder.IsShell {
			row.HeldBy = holder.PID
			held = append(held, row)
		} else {
			sleeping = append(sleeping, row)
		}
	}
	return sleeping, held, more
}

func (h *Host) isOpen(id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sessions[id] != nil && h.sessions[id].end == ""
}

func (h *Host) listStored(in *invocation, result *tool.Result) {
	sleeping, held, more := h.storedFor(in.root, mostListedStored, in.reaches)
	if len(sleeping) > 0 {
		result.Put("stored", sleeping)
	}
	if more > 0 {
		result.Put("stored_left_out", more)
	}
	if len(held) > 0 {
		result.Put("elsewhere", held)
	}
}

// offerStored ends the refusal of a call that has no session.
func (h *Host) offerStored(in *invocation) string {
	sleeping, held, _ := h.storedFor(in.root, mostListedStored, in.reaches)
	if isShell(in.client) {
		sleeping = slices.Concat(held, sleeping)
	}
	var offers []string
	for _, s := range sleeping[:min(len(sleeping), mostOffered)] {
		offers = append(offers, fmt.Sprintf("%s (%.60s, frame %d)", s.ID, s.Title, s.Frame))
	}
	if len(offers) == 0 {
		return ""
	}
	return ", or give the session_id of a stored one to resume it: " + strings.Join(offers, ", ")
}
