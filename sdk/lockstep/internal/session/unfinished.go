package session

import (
	"encoding/json"
	"fmt"
)

// Work is something long that can go on after it has been cut short.
type Work interface{ Close() }

// unfinished is the work that a session's last long call left, if any.
type unfinished struct {
	key  string
	work Work
}

// Resume returns the work that was left for the same request at the same place, or else begins it. The
// caller ends it with [Session.DropUnfinished], unless it is cut short again.
func Resume[W Work](s *Session, request any, begin func() W) W {
	text, _ := json.Marshal(request) // plain data
	key := fmt.Sprintf("%T %s %d %d %s", *new(W), text, s.Branch.ID, s.Now.At, s.Pause)
	if s.unfinished.key != key {
		s.DropUnfinished()
		s.unfinished = unfinished{key, begin()}
	}
	return s.unfinished.work.(W)
}

// DropUnfinished closes the work, if there is any.
func (s *Session) DropUnfinished() {
	if s.unfinished.work != nil {
		s.unfinished.work.Close()
	}
	s.unfinished = unfinished{}
}
