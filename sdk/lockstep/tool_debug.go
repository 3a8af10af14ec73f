package lockstep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// MaxBreakpoints is how many a session may have.
const MaxBreakpoints = 16

func (b *Backend) debugTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		Action string `json:"action" required:"true" enum:"break,clear,continue,next,into,out,stack"`
		Breakpoint
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "debug",
		Description: "Set breakpoints, which pause later steps inside a frame; step by line; see the stack and locals, also after a crash.",
		Doc: "Returns the status with `breakpoints` and, at a break or a crash, `at: {file, line, source, stack, locals, upvalues, reason}`.\n\n" +
			"| action | does |\n|---|---|\n" +
			"| `break` | Adds a breakpoint, `at` a line or a function or `on_write` to a path. |\n" +
			"| `clear` | Removes that breakpoint or, given neither, all. |\n" +
			"| `continue` | Runs to the next break or the end of the frame. In the past, it replays what was recorded up to a break. |\n" +
			"| `next`, `into`, `out` | Run to the next line: over calls, into them, or out of this function. Between frames they start the next one. |\n" +
			"| `stack` | Changes nothing. |",
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			game, err := as[Debugger](s.run, "pause inside a frame")
			if err != nil {
				return nil, err
			}
			r := reply{pictureArgs: a.pictureArgs, showsPosition: true}
			switch {
			case a.Action == "break":
				err = s.addBreakpoint(game, a.Breakpoint)
			case a.Action == "clear":
				err = s.clearBreakpoint(game, a.Breakpoint)
			case a.Breakpoint != Breakpoint{}:
				err = tool.BadArguments("at, on_write and when go with the actions break and clear, not %s", a.Action)
			case a.Action != "stack":
				err = r.extra.note(s.move(ctx, game, Motion(a.Action)))
			}
			if s.publish(); err != nil {
				return nil, err
			}
			r.extra.put("breakpoints", append([]Breakpoint{}, s.breakpoints...))
			return s.answer(r)
		})
	}, tool.Default("screenshot", "false"))
}

func (s *session) addBreakpoint(game Debugger, point Breakpoint) error {
	if (point.At == "") == (point.OnWrite == "") {
		return tool.BadArguments("break takes one of at and on_write")
	}
	point, err := game.Check(point)
	if err != nil {
		return tool.BadArguments("%v", err)
	}
	others := slices.DeleteFunc(slices.Clone(s.breakpoints), point.isAt)
	if len(others) == MaxBreakpoints {
		return fmt.Errorf("there are already %d breakpoints; clear one first", MaxBreakpoints)
	}
	s.breakpoints = append(others, point)
	return nil
}

func (p Breakpoint) isAt(other Breakpoint) bool {
	return p.At == other.At && p.OnWrite == other.OnWrite
}

func (s *session) clearBreakpoint(game Debugger, point Breakpoint) error {
	if point == (Breakpoint{}) {
		s.breakpoints = nil
		return nil
	}
	if point.At == "" && point.OnWrite == "" {
		return tool.BadArguments("clear takes the at or on_write of a breakpoint, or nothing to remove all; when alone names none")
	}
	if checked, err := game.Check(point); err == nil && !slices.ContainsFunc(s.breakpoints, point.isAt) {
		point = checked
	}
	if !slices.ContainsFunc(s.breakpoints, point.isAt) {
		return tool.BadArguments("there is no breakpoint at %s; clear with no more arguments removes all", point.At+point.OnWrite)
	}
	s.breakpoints = slices.DeleteFunc(s.breakpoints, point.isAt)
	return nil
}

// move runs one motion.
func (s *session) move(ctx context.Context, game Debugger, motion Motion) error {
	defer game.Arm(ctx, s.breakpoints, motion)()
	switch inThePast := s.now != s.branch.end; {
	case s.isPaused():
		game.Resume()
	case !s.isReady():
		return errors.New("the game has stopped, so there is nothing to run; seek back to before that")
	case inThePast:
		last := s.branch.end.frame
		if motion != Continue {
			last = min(s.now.frame+1, last)
		}
		return s.replay(ctx, s.branch.placeOf(last), nil)
	case motion == Continue:
		return fmt.Errorf("the game is not at a break; play on to one with %s_step", s.engine.Name)
	default:
		s.step(Input{})
	}
	return nil
}

// armed does work that the session's breakpoints may pause.
func (s *session) armed(ctx context.Context, work func(Debugger)) {
	game, ok := s.game.(Debugger)
	if ok && len(s.breakpoints) > 0 {
		defer game.Arm(ctx, s.breakpoints, Continue)()
	}
	work(game)
}
