package lockstep

import (
	"context"
	"image"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// pastAnswer is a result in the making.
type pastAnswer struct {
	tool.Object
	pictures []image.Image
}

// askPast answers a question that needs a feature. ask adds to the result, which is marked incomplete if
// the time ran out.
func (b *Backend) askPast(
	ctx context.Context, call *tool.Call, id string, needs game.Features, ask func(*session.Session, *pastAnswer) error,
) (*tool.Result, error) {
	return b.do(ctx, call, id, func(s *session.Session) (*tool.Result, error) {
		if err := s.Need(ctx, needs); err != nil {
			return nil, err
		}
		result := pastAnswer{Object: tool.Object{}}
		err := session.Note(&result.Object, ask(s, &result))
		if game.IsRefusal(err) {
			err = tool.BadArguments("%v", err)
		}
		if err != nil {
			return nil, err
		}
		return tool.JSON(result.Object, result.pictures...)
	})
}

// framesOf checks a range against the current branch.
func framesOf(s *session.Session, a verbs.RangeArgs) (from, to int, err error) {
	if to = s.Now.Frame; a.To != nil {
		to = *a.To
	}
	if a.From > to || to > s.Branch.End.Frame {
		return 0, 0, tool.BadArguments("from %d to %d is not a range of the frames played, which are 0 to %d", a.From, to, s.Branch.End.Frame)
	}
	return a.From, to, nil
}

func (b *Backend) trace(ctx context.Context, call *tool.Call, a verbs.TraceArgs) (*tool.Result, error) {
	watch, err := run.Distinct("watch", a.Watch)
	if err != nil {
		return nil, err
	}
	if a.Plot && len(watch) > picture.MostCurves {
		return nil, tool.BadArguments("a plot has room for %d expressions, not %d", picture.MostCurves, len(watch))
	}
	return b.askPast(ctx, call, a.SessionID, game.Expressions, func(s *session.Session, result *pastAnswer) error {
		from, to, err := framesOf(s, a.RangeArgs)
		if err != nil {
			return err
		}
		curves, err := inquiry.Trace(ctx, s.Run, watch, from, to, progressOf(call), &result.Object)
		if a.Plot && err == nil && len(curves) == 0 {
			return tool.BadArguments("plot needs a number, and none of watch ever was one; leave it out")
		} else if a.Plot && err == nil {
			result.pictures = append(result.pictures, picture.Plot(curves, from, to))
		}
		return err
	})
}

func (b *Backend) profile(ctx context.Context, call *tool.Call, a verbs.ProfileArgs) (*tool.Result, error) {
	return b.askPast(ctx, call, a.SessionID, game.Profiles, func(s *session.Session, result *pastAnswer) error {
		from, to, err := framesOf(s, a.RangeArgs)
		if err != nil {
			return err
		}
		return inquiry.Profile(ctx, s.Run, from, to, progressOf(call), &result.Object)
	})
}

func (b *Backend) targetOf(can *game.Abilities, a verbs.WhyQuestion) (game.Target, error) {
	target := game.Target{Path: a.Value, Addr: a.Addr, ChangesOnly: a.ChangesOnly, Limit: a.Limit}
	if a.Pixel != nil {
		target.Pixel = &image.Point{X: a.Pixel[0], Y: a.Pixel[1]}
	}
	given := []bool{target.Path != "", target.Addr != nil, target.Pixel != nil}
	if first := slices.Index(given, true); first < 0 || slices.Contains(given[first+1:], true) {
		return target, tool.BadArguments("give exactly one of value, addr and pixel")
	}
	if a.Addr != nil {
		return target, b.checkAddress(can, *a.Addr)
	}
	return target, nil
}

func (b *Backend) why(ctx context.Context, call *tool.Call, a verbs.WhyArgs) (*tool.Result, error) {
	return b.askPast(ctx, call, a.SessionID, game.Writes, func(s *session.Session, result *pastAnswer) error {
		return b.findWrites(ctx, call, s, a.WhyQuestion, result)
	})
}

func (b *Backend) findWrites(ctx context.Context, call *tool.Call, s *session.Session, a verbs.WhyQuestion, result *pastAnswer) error {
	can, err := s.Can(ctx)
	if err != nil {
		return err
	}
	target, err := b.targetOf(can, a)
	if err != nil {
		return err
	}
	if target.Pixel != nil {
		if isAnswered, err := askPainters(ctx, s, target, &result.Object); isAnswered {
			return err
		}
	}
	if target.Path != "" {
		checked, err := s.CheckBreakpoint(ctx, game.Breakpoint{OnWrite: target.Path})
		if err != nil {
			return err
		}
		if target.Path = checked.OnWrite; target.Path != a.Value {
			result.Put("path", target.Path)
		}
	}
	search := session.Resume(s, target, func() *inquiry.WriteSearch { return inquiry.NewWriteSearch(s.Run, target) })
	if err = search.Run(ctx, progressOf(call)); !run.IsCutShort(err) {
		s.DropUnfinished()
	}
	result.Put("writes", search.Writes)
	result.Put("searched_from", search.From.Frame)
	return err
}

// askPainters answers for a pixel from the present alone, if the engine can.
func askPainters(ctx context.Context, s *session.Session, target game.Target, result *tool.Object) (isAnswered bool, err error) {
	c, err := s.Live(ctx)
	if err != nil || c.Can.Painters == nil {
		return err != nil, err
	}
	painters, err := run.Ask(ctx, c, func(ctx context.Context) ([]game.Write, error) {
		return c.Can.Painters(ctx, *target.Pixel, target.Limit)
	})
	writes := []game.FrameWrite{}
	for _, painter := range painters {
		writes = append(writes, game.FrameWrite{Frame: s.Now.Frame, Write: painter})
	}
	result.Merge(tool.Obj("writes", writes, "searched_from", s.Now.Frame))
	return true, err
}

func (b *Backend) debug(ctx context.Context, call *tool.Call, a verbs.DebugArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		r := session.Reply{PictureArgs: a.PictureArgs, ShowsPosition: true}
		_, err := liveWith(ctx, s, game.Breakpoints)
		switch {
		case err != nil:
		case a.Action == "break":
			err = s.AddBreakpoint(ctx, a.Breakpoint)
		case a.Action == "clear":
			err = s.ClearBreakpoint(ctx, a.Breakpoint)
		case a.Breakpoint != game.Breakpoint{}:
			err = tool.BadArguments("at, on_write and when go with the actions break and clear, not %s", a.Action)
		case a.Action != "stack":
			err = session.Note(&r.Extra, s.Move(ctx, game.Motion(a.Action)))
		}
		if err != nil {
			return nil, err
		}
		r.Extra.Put("breakpoints", append([]game.Breakpoint{}, s.Breakpoints...))
		return s.Answer(ctx, r)
	})
}
