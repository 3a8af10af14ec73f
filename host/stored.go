package host

import (
	"os"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func (h *Host) holder() store.Holder {
	return store.Holder{PID: os.Getpid(), Socket: h.socket, IsShell: h.config.Shell != nil}
}

// storeSession gives a new session its number, which no other in the store has had. A session that
// cannot be stored still gets one. It is called with no lock, by one goroutine at a time.
func (h *Host) storeSession(b *backend, open *pluginpb.Open, root string, after int) (number int, stored *store.Session, fault error) {
	if h.store == nil {
		return after + 1, nil, nil
	}
	anyones := proto.CloneOf(open)
	anyones.Client = ""
	text, _ := protojson.Marshal(anyones) // it was received as such a message
	stored, fault = h.store.Create(after, store.About{Backend: b.Name, Root: root, Title: open.Title, Open: text}, h.holder())
	if fault != nil {
		return max(after, h.store.LastNumber()) + 1, nil, fault
	}
	if number = store.Number(stored.ID); !b.description.GetRestores() { // it was made only for its number
		stored.Remove()
		return number, nil, nil
	}
	if isShell(open.Client) {
		h.store.NoteOpenedByShell(root, stored.ID)
	}
	return number, stored, nil
}

// IsStored reports whether an open session is all in the store.
func (h *Host) IsStored(id string) bool {
	var stored *store.Session
	h.mu.Lock()
	if s := h.sessions[id]; s != nil {
		stored = s.stored
	}
	h.mu.Unlock()
	return stored != nil && stored.Fault() == nil
}

// prune clears out the store once the host has settled, and then daily.
func (h *Host) prune() {
	const settling = 5 * time.Second
	for wait := settling; ; wait = 24 * time.Hour {
		select {
		case <-time.After(wait):
		case <-h.ctx.Done():
			return
		}
		h.store.Prune(h.ctx, time.Now())
		h.store.PruneFiles(PicturesFolder, time.Now(), 24*time.Hour)
		h.pruneSockets()
	}
}
