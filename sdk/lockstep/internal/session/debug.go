package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// MaxBreakpoints is how many a session may have.
const MaxBreakpoints = 16

// CheckBreakpoint returns one as it would take effect at the present.
func (s *Session) CheckBreakpoint(ctx context.Context, point game.Breakpoint) (game.Breakpoint, error) {
	c, err := s.Live(ctx)
	if err != nil || c.Can.CheckBreakpoint == nil {
		return point, err
	}
	point, err = run.Ask(ctx, c, func(ctx context.Context) (game.Breakpoint, error) { return c.Can.CheckBreakpoint(ctx, point) })
	if game.IsRefusal(err) {
		err = tool.BadArguments("%v", err)
	}
	return point, err
}

// AddBreakpoint replaces any at the same place.
func (s *Session) AddBreakpoint(ctx context.Context, point game.Breakpoint) error {
	if (point.At == "") == (point.OnWrite == "") {
		return tool.BadArguments("break takes one of at and on_write")
	}
	point, err := s.CheckBreakpoint(ctx, point)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(s.Breakpoints), isAt(point))
	if len(others) == MaxBreakpoints {
		return fmt.Errorf("there are already %d breakpoints; clear one first", MaxBreakpoints)
	}
	s.Breakpoints = append(others, point)
	return nil
}

func isAt(p game.Breakpoint) func(game.Breakpoint) bool {
	return func(other game.Breakpoint) bool { return p.At == other.At && p.OnWrite == other.OnWrite }
}

// ClearBreakpoint removes one or, given the zero value, all.
func (s *Session) ClearBreakpoint(ctx context.Context, point game.Breakpoint) error {
	if point == (game.Breakpoint{}) {
		s.Breakpoints = nil
		return nil
	}
	if point.At == "" && point.OnWrite == "" {
		return tool.BadArguments("clear takes the at or on_write of a breakpoint, or nothing to remove all; when alone names none")
	}
	if checked, err := s.CheckBreakpoint(ctx, point); err == nil && !slices.ContainsFunc(s.Breakpoints, isAt(point)) {
		point = checked
	}
	return s.RemoveBreakpoint(point)
}

// RemoveBreakpoint takes one just as it is listed.
func (s *Session) RemoveBreakpoint(point game.Breakpoint) error {
	if !slices.ContainsFunc(s.Breakpoints, isAt(point)) {
		return tool.BadArguments("there is no breakpoint at %s; clear with no more arguments removes all", point.At+point.OnWrite)
	}
	s.Breakpoints = slices.DeleteFunc(slices.Clone(s.Breakpoints), isAt(point))
	return nil
}

// ErrNotAtBreak refuses to continue a game that is not paused.
var ErrNotAtBreak = errors.New("the game is not at a break; play on to one with TOOL_step")

// Move runs one motion.
func (s *Session) Move(ctx context.Context, motion game.Motion) error {
	return s.move(ctx, motion, false)
}

func (s *Session) move(ctx context.Context, motion game.Motion, byPerson bool) error {
	probe := game.Probe{Breakpoints: s.Breakpoints, Motion: motion}
	c, err := s.LiveFor(ctx, probe)
	switch {
	case err != nil:
	case c.Status.State == game.Break:
		_, err = s.Run.Play(ctx, game.Batch{Probe: probe}, false)
	case !c.Status.CanGoOn():
		err = errors.New("the game has stopped, so there is nothing to run; seek back to before that")
	case s.IsInThePast():
		last := s.Branch.End.Frame
		if motion != game.Continue {
			last = min(s.Now.Frame+1, last)
		}
		err = s.Advance(ctx, s.Branch.PlaceOf(last), run.Look{Probe: probe})
	case motion == game.Continue:
		err = ErrNotAtBreak
	default:
		batch := game.Batch{Spans: []game.Span{{Frames: 1}}, Probe: probe}
		if byPerson {
			_, err = s.playForPerson(ctx, batch)
		} else {
			_, err = s.Run.Play(ctx, batch, false)
		}
	}
	return err
}
