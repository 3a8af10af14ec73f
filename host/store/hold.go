package store

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// Holder is the process that has a session open.
type Holder struct {
	PID int `json:"pid"`
	// Socket is where it takes calls. It is empty if it takes none.
	Socket string `json:"socket,omitempty"`
	// IsShell marks a host that only serves the shell, and gives a session up when it is asked to.
	IsShell bool `json:"shell,omitempty"`
}

// HeldError is for a session that another process has open.
type HeldError struct {
	ID string
	Holder
}

func (e *HeldError) Error() string {
	return fmt.Sprintf("session %s is open in another Playhead server (process %d); use it there or with playhead call, or close that server first", e.ID, e.PID)
}

// hold takes a session's lock, which ends with this process at the latest.
func (s *Store) hold(id string, holder Holder) (*Session, error) {
	session := &Session{ID: id, store: s}
	session.lock = flock.New(session.path("lock"))
	if isOurs, err := session.lock.TryLock(); err != nil {
		return nil, err
	} else if !isOurs {
		return nil, &HeldError{id, s.lastHolder(id)}
	}
	text, _ := json.Marshal(holder)                   // plain data
	_ = writeWhole(session.path("holder.json"), text) // without it, others only cannot say who holds it
	return session, nil
}

func (s *Store) lastHolder(id string) (holder Holder) {
	text, _ := os.ReadFile(s.path("sessions", id, "holder.json"))
	_ = json.Unmarshal(text, &holder) // it may be about to be written
	return holder
}

// HolderOf returns the process that has a session open, if one has.
func (s *Store) HolderOf(id string) (holder Holder, isHeld bool) {
	if Number(id) == 0 {
		return holder, false
	}
	probe := flock.New(s.path("sessions", id, "lock"), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	if isFree, err := probe.TryRLock(); err != nil || isFree {
		return holder, false
	}
	return s.lastHolder(id), true
}
