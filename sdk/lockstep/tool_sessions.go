package lockstep

import (
	"context"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func (b *Backend) sessionsTool() *tool.Tool {
	return declare(b.engine, tool.Spec{
		Name:        "sessions",
		Description: "List your sessions.",
		Doc:         "Returns `{sessions: [{session_id, GAME_path, frame, state}]}`, oldest first.",
		ReadOnly:    true,
	}, func(_ context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
		return b.listSessions(call)
	})
}

func (b *Backend) shutdownTool() *tool.Tool {
	return declare(b.engine, tool.Spec{
		Name:        "shutdown",
		Description: "Close a session.",
		Doc:         "Returns the sessions that are left, as `TOOL_sessions` does.",
		Destructive: true,
	}, func(ctx context.Context, call *tool.Call, a sdk.SessionArg) (*tool.Result, error) {
		s, err := b.sessions.Find(call, a.SessionID)
		if err == nil {
			err = s.Close(ctx)
		}
		if err != nil {
			return nil, err
		}
		return b.listSessions(call)
	})
}

func (b *Backend) listSessions(call *tool.Call) (*tool.Result, error) {
	list := []object{}
	for _, s := range b.sessions.List(call) {
		now := s.State.summary.Load()
		list = append(list, object{{"session_id", s.ID}, {b.engine.pathArgument(), now.path}, {"frame", now.frame}, {"state", now.state}})
	}
	return tool.JSON(object{{"sessions", list}})
}
