package okinawa

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const instructions = "okinawa drives a live app, perhaps with a person at the same window. " +
	"Its tools reach the app at OKINAWA_URL unless you okinawa_connect elsewhere; url \"demo\" starts a sample. " +
	"Look with okinawa_view_frame and okinawa_get_state; act with okinawa_view, okinawa_press_key, okinawa_mouse and okinawa_console. " +
	"To measure, block the person with okinawa_input, compare okinawa_get_performance from one view, then give the input back."

type backend struct {
	// configured is the text of OKINAWA_URL.
	configured string
	sessions   *sdk.Sessions[*app]
	places     places
	demos      demos

	// opening keeps calls that are sent together from each opening a session.
	opening sync.Mutex
	// anonymous has the open sessions of clients without an identity, each
	// marked true if a call opened it without okinawa_connect.
	anonymous sync.Map
}

// Backend returns the okinawa backend.
func Backend() *sdk.Backend {
	b := &backend{configured: os.Getenv(urlVariable)}
	b.sessions = sdk.NewSessions(sdk.SessionConfig[*app]{
		Opener: "okinawa_connect", Restore: b.restore, Close: b.closeSession, TakeOver: takeOver,
		Watch: func(s *session) { s.State.refresh() },
	})
	return &sdk.Backend{
		Name: "okinawa", Instructions: instructions, Sessions: b.sessions,
		Tools: []*tool.Tool{
			b.connectTool(),
			serve(b, wire.ViewFrame, (*visit).viewFrame),
			serve(b, wire.Screenshot, (*visit).screenshot),
			serve(b, wire.PressKey, (*visit).pressKey),
			serve(b, wire.PressKeys, (*visit).pressKeys),
			serve(b, wire.Mouse, (*visit).mouse),
			forward(b, wire.View),
			forward(b, wire.SetItemVisible),
			serve(b, wire.Console, (*visit).console),
			forward(b, wire.Config),
			serve(b, wire.GetPerformance, (*visit).getPerformance),
			serve(b, wire.Input, (*visit).input),
			forward(b, wire.GetState),
			forward(b, wire.Quit),
			b.callTool(),
			b.disconnectTool(),
		},
		Actions: []*tool.Tool{b.releaseAction()},
	}
}

// onSession adds session_id to an app's own arguments.
type onSession[A any] struct {
	Args A `json:",inline"`
	sdk.SessionArg
}

// TimeLimit passes on a long hold's.
func (a onSession[A]) TimeLimit() time.Duration {
	if limiter, ok := any(a.Args).(tool.TimeLimiter); ok {
		return limiter.TimeLimit()
	}
	return 0
}

// serve declares a tool that works on the caller's app.
func serve[A any](b *backend, declared wire.Tool[A], work func(*visit, context.Context, A) (*tool.Result, error)) *tool.Tool {
	return tool.New(declared.Spec, func(ctx context.Context, call *tool.Call, args onSession[A]) (result *tool.Result, err error) {
		if err := declared.Check(args.Args); err != nil {
			return nil, err
		}
		s, err := b.sessionFor(ctx, call, args.SessionID)
		if err != nil {
			return nil, err
		}
		err = s.Do(ctx, func() (err error) {
			result, err = s.State.asAgent(ctx, call, func(ctx context.Context) (*tool.Result, error) {
				v, err := s.State.visit(ctx, call)
				if err != nil {
					return nil, err
				}
				result, err := work(v, ctx, args.Args)
				if err == nil && v.library {
					s.State.refresh()
				}
				return result, err
			})
			return err
		})
		return result, err
	})
}

// forward declares a tool that is the app's own, but for the form of its result.
func forward[A any](b *backend, declared wire.Tool[A]) *tool.Tool {
	return serve(b, declared, func(v *visit, ctx context.Context, args A) (*tool.Result, error) {
		if declared.ReadOnly {
			return toResult(v.ask(ctx, declared.Name, args, 0))
		}
		return toResult(v.change(ctx, declared.Name, args, 0))
	})
}
