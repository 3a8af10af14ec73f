package lockstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// restoreTime is how long a session that has been restored may hold up the others as it catches up.
const restoreTime = time.Second

// Backend is an engine with its sessions.
type Backend struct {
	engine   *game.Engine
	sessions *sdk.Sessions[*session.Session]
	pool     *run.Pool
	// own are the engine's extra tools.
	own []*tool.Tool
	// searches counts those that are running.
	searches atomic.Int32
}

type openSession = sdk.Session[*session.Session]

// New returns the backend of an engine.
func New(engine Engine) *Backend {
	b := &Backend{engine: &engine, pool: run.NewPool()}
	b.sessions = sdk.NewSessions(sdk.SessionConfig[*session.Session]{
		Opener:  engine.Name + "_boot",
		Restore: b.restore,
		Watch: func(open *openSession) {
			s := enter(open)
			defer leave(s)
			s.ShowAll(context.Background())
		},
		Keep:  func(ctx context.Context, open *openSession) (string, error) { return keep(ctx, enter(open)) },
		Close: func(open *openSession, _ sdk.CloseReason) { open.State.Close() },
		TakeOver: func(ctx context.Context, open *openSession, controls <-chan sdk.Controls) error {
			return session.TakeOver(ctx, controls, func(ctx context.Context, work func(*session.Session) error) error { return visit(ctx, open, work) })
		},
	})
	return b
}

// Plugin returns what [sdk.Serve] takes. It serves the game_* tools, and under the engine's own name those
// that its features allow, and then its own.
func (b *Backend) Plugin(own ...*tool.Tool) *sdk.Backend {
	b.own = own
	return &sdk.Backend{
		Name: b.engine.Name, Instructions: b.engine.Instructions, Claims: b.engine.Claims, Sessions: b.sessions,
		Tools: append(b.tools(true), own...), Verbs: b.tools(false), OnMemory: b.pool.SetMemory,
		Actions: append(append(b.timelineActions(), b.debuggerActions()...), b.openAction(), b.exportAction(), b.testAction(), b.runAction()),
	}
}

// Inspect gives an engine's own tool the game of a session, which it must not change. That is nil for a
// session whose runner plays no [Game].
func (b *Backend) Inspect(ctx context.Context, call *tool.Call, id string, look func(Game) (*tool.Result, error)) (*tool.Result, error) {
	return b.InspectRunner(ctx, call, id, func(r game.Runner) (*tool.Result, error) { return look(game.Of(r)) })
}

// InspectRunner is [Backend.Inspect] for the session's runner.
func (b *Backend) InspectRunner(ctx context.Context, call *tool.Call, id string, look func(game.Runner) (*tool.Result, error)) (*tool.Result, error) {
	return b.do(ctx, call, id, func(s *session.Session) (*tool.Result, error) {
		c, err := s.Live(ctx)
		if err != nil {
			return nil, err
		}
		return look(c.Runner())
	})
}

// do runs the body of a handler on its session. Work that fails has changed nothing, so when the engine
// broke under it, it is done once more on a new runner.
func (b *Backend) do(ctx context.Context, call *tool.Call, id string, work func(*session.Session) (*tool.Result, error)) (*tool.Result, error) {
	defer b.pool.Busy()()
	return b.sessions.Do(ctx, call, id, func(open *openSession) (*tool.Result, error) {
		s := enter(open)
		defer leave(s)
		result, err := work(s)
		if session.IsBroken(err) && ctx.Err() == nil {
			result, err = work(s)
		}
		if errors.Is(err, run.ErrLoading) && !call.Action {
			result, err = s.Loading(tool.Obj("incomplete", true))
		}
		if s.IsUnpublished() && (!call.Action || !open.TakenOver()) { // a person's play is published at its own pace
			s.Publish(ctx)
		}
		if call.Action { // what the agent has yet to hear stays for it
			return result, err
		}
		if drift := s.TakeDrift(); result != nil && drift != nil {
			result.Put("drift", inquiry.Drift{Frame: *drift})
		}
		if result != nil {
			if s.ReportPerson(ctx, result); s.Files.ChangedOnDisk() {
				result.Put(b.wordsOf(call).Noun+"_changed", true)
			}
		}
		return result, err
	})
}

// enter begins work on a session, whose state is made before it has an id and anywhere to send events.
func enter(open *openSession) *session.Session {
	s := open.State
	if s.ID == "" {
		s.ID, s.Events = open.ID, open.Emitter
		s.OnCaughtUp = func() {
			ctx := context.Background()
			_ = visit(ctx, open, func(s *session.Session) error { // the session may have closed
				_, err := s.CatchUp(ctx)
				if s.Publish(ctx); !run.IsCutShort(err) {
					s.StopCatchingUp() // if it failed, the next call finds out why
				}
				return nil
			})
		}
		s.OnUnwanted = func() {
			_ = open.Do(context.Background(), func() error { s.RestIfUnwanted(); return nil }) // the session may have closed
		}
	}
	s.Enter()
	return s
}

// leave is of the run that the session has by then.
func leave(s *session.Session) { s.Leave() }

// visit does work on a session that is no call's.
func visit(ctx context.Context, open *openSession, work func(*session.Session) error) error {
	return open.Do(ctx, func() error {
		s := enter(open)
		defer leave(s)
		return work(s)
	})
}

// restore does not go on catching up by itself. If that is what killed the plugin, only calls on this
// session should do so again.
func (b *Backend) restore(ctx context.Context, open *openSession, entries [][]byte) (_ *session.Session, err error) {
	if open.State, err = session.Restore(b.pool, b.engine, entries); err != nil {
		return nil, err
	}
	s := enter(open)
	ctx, cancel := context.WithTimeout(ctx, restoreTime)
	defer cancel()
	_, _ = s.Live(ctx) // its next call tries again, and says what is wrong
	s.Publish(ctx)
	s.LeaveUnused()
	return s, nil
}

// wordsOf returns those of the name by which a tool was called.
func (b *Backend) wordsOf(call *tool.Call) verbs.Words { return b.words(!isGeneric(call)) }

func isGeneric(call *tool.Call) bool { return strings.HasPrefix(call.Name, verbs.Generic.Prefix) }

func (b *Backend) words(isOwn bool) verbs.Words {
	if !isOwn {
		return verbs.Generic
	}
	return verbs.Words{Noun: cmp.Or(b.engine.Noun, verbs.Generic.Noun), Prefix: b.engine.Name + "_"}
}

// reword ends a refusal for what a game lacks with what to do instead, and names tools as the caller does.
func reword(err error, about verbs.About, words verbs.Words) error {
	if lack, ok := errors.AsType[*run.LackError](err); ok && lack.Advice == "" && lack.Feature == about.Needs {
		err = fmt.Errorf("%w; %s", err, about.Instead)
	}
	if err != nil && strings.Contains(err.Error(), "TOOL_") {
		return errors.New(strings.ReplaceAll(err.Error(), "TOOL_", words.Prefix))
	}
	return err
}

// progressOf passes reports on to a call's client.
func progressOf(call *tool.Call) inquiry.Progress {
	return func(done, total int) { call.Progress(float64(done), float64(total), "") }
}
