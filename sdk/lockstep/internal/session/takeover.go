package session

import (
	"context"
	"errors"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// framesPerPublish is the most frames, all with one input, that a crash of the plugin loses of a
	// person's play. Publishing every frame would give the journal an entry for each.
	framesPerPublish = 15
	// mostUnpublished bounds that for a slow game too.
	mostUnpublished = 400 * time.Millisecond
	// mostLateness is how far the game may fall behind the clock and still catch up.
	mostLateness = 100 * time.Millisecond
)

// TakeOver plays a session at its true speed. do runs work on the session; each frame is a job of its
// own, so that an agent can read the game in between.
func TakeOver(ctx context.Context, controls <-chan sdk.Controls, do func(context.Context, func(*Session) error) error) error {
	// What the person did must land, even as they hand back.
	lasting := context.WithoutCancel(ctx)
	defer func() {
		_ = do(lasting, func(s *Session) error { // the session may have closed
			s.ShowInput(game.Input{})
			s.Publish(lasting)
			return nil
		})
	}()

	person := inputQueue{changes: controls}
	for due := time.Now(); ctx.Err() == nil || person.hasMore(); {
		var period time.Duration
		err := do(lasting, func(s *Session) error {
			waiting, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			c, err := s.Live(waiting)
			if errors.Is(err, run.ErrLoading) && ctx.Err() == nil {
				return nil
			} else if err != nil {
				return err
			}
			period = time.Second / time.Duration(c.Status.Rate())
			// A game whose pictures are slow keeps its speed, and shows fewer of them.
			return s.StepForPerson(lasting, person.next(), !c.Can.HasCostlyPictures || time.Since(due) < period)
		})
		if err != nil {
			return err
		}
		if due = due.Add(period); time.Since(due) > mostLateness {
			due = time.Now()
		}
		select {
		case <-time.After(time.Until(due)):
		case <-ctx.Done():
		}
	}
	return nil
}

// StepForPerson plays one frame on the live cursor.
func (s *Session) StepForPerson(ctx context.Context, held game.Input, isShown bool) error {
	ctx, cancel := context.WithTimeout(ctx, tool.WorkTime)
	defer cancel()
	c := s.Current()
	if !c.Status.CanGoOn() && c.Status.State != game.Break {
		return errors.New("the game has stopped, so there is nothing to play")
	}
	held, err := c.Controls.Settle(held)
	if err != nil {
		return err
	}
	isChange := !held.Equal(&s.held)
	s.ShowInput(held)
	ran, err := s.Run.Play(ctx, game.Batch{Spans: []game.Span{{Input: held, Frames: 1}}}, true)
	if last := len(s.unreported) - 1; ran.Frames > 0 && last >= 0 && s.unreported[last].To == s.Now.Frame-1 {
		s.unreported[last].To++
	} else if ran.Frames > 0 {
		s.unreported = append(s.unreported, timeline.Frames{From: s.Now.Frame, To: s.Now.Frame})
	}
	if isChange || s.Now.Frame%framesPerPublish == 0 || time.Since(s.published) > mostUnpublished || c.Status.State != game.Ready || err != nil {
		s.Publish(ctx)
	} else if isShown {
		s.show(ctx)
	}
	return err
}

// NoteSoughtByPerson has the agent's next result say that a person has moved the session to where it is.
func (s *Session) NoteSoughtByPerson() {
	s.soughtByPerson = tool.Obj("frame", s.Now.Frame, "branch", s.Branch.ID)
}

// ReportPerson tells the agent what a person has done since its last result.
func (s *Session) ReportPerson(ctx context.Context, result *tool.Result) {
	if len(s.unreported) > 0 {
		s.Publish(ctx) // what an agent is told must outlive a crash
		result.Put("person_played", s.unreported)
		s.unreported = nil
	}
	if s.soughtByPerson != nil {
		result.Put("person_moved_to", s.soughtByPerson)
		s.soughtByPerson = nil
	}
	if s.Events.TakenOver() {
		result.Put("taken_over", true)
	}
}

// lastPlayedByPerson returns the frames that lead up to the present, if a person played them. After
// a restart, there is no knowing that the agent has heard of them.
func (s *Session) lastPlayedByPerson() []timeline.Frames {
	played := 0
	for span := range s.Branch.Between(0, s.Now.At) {
		if played += span.Frames; !span.Person {
			played = 0
		}
	}
	if played == 0 {
		return nil
	}
	return []timeline.Frames{{From: s.Now.Frame - played + 1, To: s.Now.Frame}}
}
