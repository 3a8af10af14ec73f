package session

import (
	"context"
	"errors"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// personsDoings are what the agent has yet to be told of.
type personsDoings struct {
	played []playedFrames
	// movedTo is where they have last moved the session to, if anywhere.
	movedTo                          tool.Object
	hasPaused, hasChangedBreakpoints bool
}

// playedFrames follow each other on one branch.
type playedFrames struct {
	timeline.Frames
	Branch int `json:"branch"`
	// Error is that of the last of them, if it had one.
	Error *game.Error `json:"error,omitempty"`
}

// playForPerson runs new frames on the live cursor as theirs.
func (s *Session) playForPerson(ctx context.Context, batch game.Batch) (game.Ran, error) {
	ran, err := s.Run.Play(ctx, batch, true)
	if ran.Frames == 0 {
		return ran, err
	}
	now := playedFrames{timeline.Frames{From: s.Now.Frame - ran.Frames + 1, To: s.Now.Frame}, s.Branch.ID, ran.Status.Error}
	played := s.person.played
	if last := len(played) - 1; last >= 0 && played[last].Branch == now.Branch && played[last].To == now.From-1 && played[last].Error == nil {
		now.From, played = played[last].From, played[:last]
	}
	s.person.played = append(played, now)
	return ran, err
}

// Forward finishes a frame that is paused, or else replays some that lie ahead, or else plays one with nothing
// held. It stops at a breakpoint.
func (s *Session) Forward(ctx context.Context, frames int) error {
	probe := game.Probe{Breakpoints: s.Breakpoints}
	c, err := s.LiveFor(ctx, probe)
	switch {
	case err != nil:
	case c.Status.State == game.Break:
		_, err = s.Run.Play(ctx, game.Batch{Probe: probe}, true)
	case !c.Status.CanGoOn():
		err = errors.New("the game has stopped, so there is no next frame; go back to before that")
	case s.IsInThePast():
		err = s.Advance(ctx, s.Branch.PlaceOf(s.Now.Frame+frames), run.Look{Probe: probe})
	default:
		_, err = s.playForPerson(ctx, game.Batch{Spans: []game.Span{{Frames: 1}}, Probe: probe})
	}
	return err
}

// MoveForPerson is [Session.Move], but continuing goes on past the end of a paused frame, through all that was recorded.
func (s *Session) MoveForPerson(ctx context.Context, motion game.Motion) error {
	wasPaused := s.Pause != nil
	err := s.move(ctx, motion, true)
	if c := s.Current(); err == nil && wasPaused && motion == game.Continue && c != nil && c.Status.State == game.Ready && s.IsInThePast() {
		err = s.move(ctx, motion, true)
	}
	return err
}

// NoteMovedByPerson has the agent's next result say that a person has moved the session to where it is, and
// shows them what was held there.
func (s *Session) NoteMovedByPerson() {
	for span := range s.Branch.Between(max(s.Now.At-1, 0), s.Now.At) {
		s.ShowInput(span.Held())
	}
	s.person.movedTo = tool.Obj("frame", s.Now.Frame, "branch", s.Branch.ID)
}

// NoteBreakpointsByPerson has the agent's next result list the breakpoints, at which its steps stop too.
func (s *Session) NoteBreakpointsByPerson() { s.person.hasChangedBreakpoints = true }

// ReportPerson tells the agent what a person has done since its last result.
func (s *Session) ReportPerson(ctx context.Context, result *tool.Result) {
	if len(s.person.played) > 0 {
		s.Publish(ctx) // what an agent is told must outlive a crash
	}
	if s.ReportLastOfPerson(result); s.Events.TakenOver() {
		result.Put("taken_over", true)
	}
}

// ReportLastOfPerson is ReportPerson for a session that has closed.
func (s *Session) ReportLastOfPerson(result *tool.Result) {
	done := s.person
	if s.person = (personsDoings{}); len(done.played) > 0 {
		result.Put("person_played", done.played)
	}
	if done.movedTo != nil {
		result.Put("person_moved_to", done.movedTo)
	}
	if done.hasPaused {
		result.Put("person_paused", true)
	}
	if done.hasChangedBreakpoints {
		result.Put("person_set_breakpoints", append([]game.Breakpoint{}, s.Breakpoints...))
	}
}

// lastPlayedByPerson returns the frames that lead up to the present, if a person played them. After
// a restart, there is no knowing that the agent has heard of them.
func (s *Session) lastPlayedByPerson() []playedFrames {
	played := 0
	for span := range s.Branch.Between(0, s.Now.At) {
		if played += span.Frames; !span.Person {
			played = 0
		}
	}
	if played == 0 {
		return nil
	}
	return []playedFrames{{Frames: timeline.Frames{From: s.Now.Frame - played + 1, To: s.Now.Frame}, Branch: s.Branch.ID}}
}
