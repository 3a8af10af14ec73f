package lockstep

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Backend is an engine with its sessions.
type Backend struct {
	engine    *Engine
	sessions  *sdk.Sessions[*session]
	snapshots *snapshotCache
	// searches counts those that are running.
	searches atomic.Int32
}

// New returns the backend of an engine.
func New(engine Engine) *Backend {
	b := &Backend{engine: &engine, snapshots: newSnapshotCache(snapshotBudget)}
	b.sessions = sdk.NewSessions(sdk.SessionConfig[*session]{
		Opener:   engine.Name + "_boot",
		Restore:  b.restore,
		Watch:    func(s *sdk.Session[*session]) { attached(s).showAll() },
		Keep:     func(ctx context.Context, s *sdk.Session[*session]) (string, error) { return attached(s).keep(ctx) },
		Close:    func(s *sdk.Session[*session], _ sdk.CloseReason) { s.State.close() },
		TakeOver: takeOver,
	})
	return b
}

// Plugin returns what [sdk.Serve] takes: the tools that the engine's features allow, and then its own.
func (b *Backend) Plugin(own ...*tool.Tool) *sdk.Backend {
	var tools []*tool.Tool
	for _, t := range []struct {
		needs   Features
		declare func() *tool.Tool
	}{
		{0, b.bootTool}, {0, b.stepTool}, {0, b.playTool}, {0, b.screenTool},
		{Expressions, b.readTool}, {RAM, b.peekTool},
		{0, b.resetTool}, {0, b.shutdownTool}, {0, b.sessionsTool}, {0, b.bootCheckTool},
		{Edits, b.evalTool},
		{0, b.seekTool}, {Expressions, b.traceTool}, {Writes, b.whyTool}, {Breakpoints, b.debugTool}, {Profiles, b.profileTool}, {0, b.reloadTool},
		{0, b.saveTool}, {0, b.exploreTool},
	} {
		if b.engine.has(t.needs) {
			tools = append(tools, t.declare())
		}
	}
	return &sdk.Backend{
		Name: b.engine.Name, Instructions: b.engine.Instructions, Tools: append(tools, own...), Sessions: b.sessions,
		Actions: append(b.pastActions(), b.openAction(), b.exportAction(), b.testAction()),
	}
}

// Inspect gives an engine's own tool the game of a session, which it must not change.
func (b *Backend) Inspect(ctx context.Context, call *tool.Call, id string, look func(Game) (*tool.Result, error)) (*tool.Result, error) {
	return b.do(ctx, call, id, func(s *session) (*tool.Result, error) { return look(s.game) })
}

func (b *Backend) do(ctx context.Context, call *tool.Call, id string, work func(*session) (*tool.Result, error)) (*tool.Result, error) {
	return b.sessions.Do(ctx, call, id, func(s *sdk.Session[*session]) (*tool.Result, error) {
		result, err := work(attached(s))
		if result != nil && !call.Action {
			s.State.reportPerson(result)
			if s.State.files.changedOnDisk() {
				result.Put(b.engine.Noun+"_changed", true)
			}
		}
		return result, err
	})
}

func (b *Backend) restore(ctx context.Context, open *sdk.Session[*session], entries [][]byte) (*session, error) {
	r, err := b.engine.restoreRun(ctx, entries, b.snapshots)
	if err != nil {
		return nil, err
	}
	open.State = &session{run: r, unreported: r.lastPlayedByPerson()}
	if err := open.State.regainStanding(ctx, entries); err != nil {
		r.close()
		return nil, err
	}
	attached(open).publish()
	return open.State, nil
}

// attached returns a session's state, which is made before it has an id and anywhere to send events.
func attached(open *sdk.Session[*session]) *session {
	open.State.id, open.State.events = open.ID, open.Emitter
	return open.State
}

func (e *Engine) has(features Features) bool { return e.Features&features == features }

// declare makes a tool with the engine's words and refinements. In its texts, GAME is the engine's
// noun and a tool's name follows TOOL_.
func declare[A any](e *Engine, spec tool.Spec, handler tool.Handler[A], refinements ...tool.Refinement) *tool.Tool {
	words := strings.NewReplacer("GAME", e.Noun, "TOOL_", e.Name+"_")
	spec.Description, spec.Doc = words.Replace(spec.Description), words.Replace(spec.Doc)
	return tool.New(spec, handler, append(refinements, e.Refinements[spec.Name]...)...)
}

// omitUnless takes arguments out of a tool when the engine lacks a feature.
func (e *Engine) omitUnless(feature Features, prefix string, names ...string) (refinements []tool.Refinement) {
	for _, name := range names {
		if !e.has(feature) {
			refinements = append(refinements, tool.Omit(prefix+name))
		}
	}
	return refinements
}
