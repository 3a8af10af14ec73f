package lockstep

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
)

// standing is what a session holds besides its timeline, and must also have after its plugin dies.
type standing struct {
	Breakpoints []Breakpoint `json:"breakpoints,omitempty"`
	// Pause is where the current frame is paused, if it is.
	Pause     json.RawMessage `json:"pause,omitempty"`
	Shortfall shortfall       `json:"shortfall,omitzero"`
}

// noteStanding returns the entry for the journal, if the session's standing has changed.
func (s *session) noteStanding() (entries [][]byte) {
	now := standing{Breakpoints: slices.Clone(s.breakpoints), Shortfall: s.shortfall}
	if s.isPaused() {
		now.Pause = s.game.(Debugger).PausedAt()
	}
	if reflect.DeepEqual(now, s.journal.standing) {
		return nil
	}
	s.journal.standing = now
	text, _ := json.Marshal(entry{Standing: &now}) // it is plain data
	return [][]byte{text}
}

// regainStanding is for a session whose run was just restored from these entries.
func (s *session) regainStanding(ctx context.Context, entries [][]byte) error {
	var last struct{ Standing *standing }
	for i := len(entries) - 1; i >= 0 && last.Standing == nil; i-- {
		_ = json.Unmarshal(entries[i], &last) // restoring the run has read them all
	}
	if last.Standing == nil {
		return nil
	}
	s.breakpoints, s.shortfall = last.Standing.Breakpoints, last.Standing.Shortfall
	if last.Standing.Pause == nil {
		return nil
	}
	at := s.now.at
	if err := s.travel(ctx, s.branch, max(at-1, 0)); err != nil {
		return err
	}
	game := s.game.(Debugger)
	defer game.PauseAt(last.Standing.Pause)()
	defer s.output.discard()
	if at == 0 {
		game.Restart()
	}
	return s.replay(ctx, at, nil)
}
