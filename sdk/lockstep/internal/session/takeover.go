package session

import (
	"context"
	"errors"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// framesPerPublish is the most frames, all with one input, that a crash of the plugin loses of a
	// person's play. Publishing every frame would give the journal an entry for each.
	framesPerPublish = 15
	// mostUnpublished bounds that for a slow game too.
	mostUnpublished = 400 * time.Millisecond
	firstInputTime  = time.Second
)

// TakeOver plays a session at its true speed. do runs work on the session; each frame is a job of its
// own, so that an agent can read the game in between. For a person with the debugger open, it ends at a
// breakpoint or an error.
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
	var hasBreakpoints bool
	if err := do(lasting, func(s *Session) error { hasBreakpoints = len(s.Breakpoints) > 0; return nil }); err == nil && hasBreakpoints {
		person.await(ctx, firstInputTime) // it says whether the first frame is to stop at them
	}
	for clock := (pace{due: time.Now()}); ctx.Err() == nil || person.hasMore(); {
		var period, pictureTime time.Duration
		var isOver bool
		err := do(lasting, func(s *Session) error {
			waiting, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			probe := game.Probe{}
			if person.peek().Breaks {
				probe.Breakpoints = s.Breakpoints
			}
			c, err := s.LiveFor(waiting, probe)
			if errors.Is(err, run.ErrLoading) && ctx.Err() == nil {
				return nil
			} else if err != nil {
				return err
			}
			period = time.Second / time.Duration(c.Status.Rate())
			batch := game.Batch{Spans: []game.Span{{Input: person.next(), Frames: 1}}, Probe: probe}
			batch.IsHeard = person.held.Listens
			began := time.Now()
			err = s.StepForPerson(lasting, batch, !c.Can.HasCostlyPictures || clock.hasTimeForPicture(period))
			if c.Can.HasCostlyPictures {
				pictureTime = time.Since(began)
			}
			isOver = c.Status.State == game.Break || c.Status.State == game.Failed && person.held.Breaks
			return err
		})
		if err != nil || isOver {
			return err
		}
		clock.advance(period, pictureTime)
		select {
		case <-time.After(time.Until(clock.due)):
		case <-ctx.Done():
		}
	}
	return nil
}

// StepForPerson plays a batch of one frame on the live cursor.
func (s *Session) StepForPerson(ctx context.Context, batch game.Batch, isShown bool) error {
	ctx, cancel := context.WithTimeout(ctx, tool.WorkTime)
	defer cancel()
	c := s.Current()
	if !c.Status.CanGoOn() && c.Status.State != game.Break {
		return errors.New("the game has stopped, so there is nothing to play")
	}
	held, err := c.Controls.Settle(batch.Spans[0].Input)
	if err != nil {
		return err
	}
	batch.Spans[0].Input = held
	isChange := !held.Equal(&s.held)
	s.ShowInput(held)
	ran, err := s.playForPerson(ctx, batch)
	if failure := ran.Status.Error; failure != nil && ran.Status.CarriesOn { // the next frame takes it off the tile
		s.showLog()
		s.Events.ShowLog(failure.String())
	}
	s.Events.PlaySound(ran.Sound.Rate, ran.Sound.Samples)
	if isChange || s.Now.Frame%framesPerPublish == 0 || time.Since(s.published) > mostUnpublished || c.Status.State != game.Ready || err != nil {
		s.Publish(ctx)
	} else if isShown {
		s.show(ctx)
	}
	return err
}
