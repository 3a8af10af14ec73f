package lockstep

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

func (b *Backend) step(ctx context.Context, call *tool.Call, a verbs.StepArgs) (*tool.Result, error) {
	return b.play(ctx, call, verbs.PlayArgs{
		SessionArg: a.SessionArg, Steps: []verbs.StepArg{a.StepArg}, ObserverArgs: a.ObserverArgs, PictureArgs: a.PictureArgs,
	})
}

func (b *Backend) play(ctx context.Context, call *tool.Call, a verbs.PlayArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		return s.Play(ctx, call, session.Play{Steps: a.Steps, Strip: a.Strip, ObserverArgs: a.ObserverArgs, PictureArgs: a.PictureArgs})
	})
}

func (b *Backend) eval(ctx context.Context, call *tool.Call, a verbs.EvalArgs) (*tool.Result, error) {
	if strings.TrimSpace(a.Code) == "" || len(a.Code) > replay.MaxEdit {
		return nil, tool.BadArguments("code must be 1 to %d bytes of text; it has %d", replay.MaxEdit, len(strings.TrimSpace(a.Code)))
	}
	reply := func(values []json.RawMessage) session.Reply {
		return session.Reply{PictureArgs: a.PictureArgs, Extra: tool.Obj("values", append([]json.RawMessage{}, values...))}
	}
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (result *tool.Result, err error) {
		c, err := liveWith(ctx, s, game.Edits)
		if err != nil {
			return nil, err
		}
		if a.Keep && !c.Status.IsInsideFrame() {
			var values []json.RawMessage
			if values, err = s.Edit(ctx, a.Code); err == nil {
				return s.Answer(ctx, reply(values))
			}
		} else {
			err = s.Try(ctx, a.Code, func(c *run.Cursor, values []json.RawMessage) (err error) {
				result, err = s.AnswerFrom(ctx, c, reply(values))
				return err
			})
		}
		if _, _ = s.CatchUp(ctx); game.IsRefusal(err) { // the next call goes on with that
			s.Transcript.Discard()
			return nil, tool.BadArguments("code fails, so nothing was changed: %v", err)
		} else if run.IsCutShort(err) {
			return s.Answer(ctx, session.Reply{Extra: tool.Obj("incomplete", true)})
		}
		return result, err
	})
}

// liveWith returns the cursor at a session's present, if its game has a feature.
func liveWith(ctx context.Context, s *session.Session, feature game.Features) (*run.Cursor, error) {
	c, err := s.Live(ctx)
	if err == nil {
		err = s.Need(ctx, feature)
	}
	return c, err
}
