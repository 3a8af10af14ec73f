package lockstep

import (
	"context"
	"fmt"
	"strings"

	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

func (b *Backend) shutdown(ctx context.Context, call *tool.Call, a verbs.SessionArg) (*tool.Result, error) {
	s, err := b.sessions.Find(call, a.SessionID)
	if err == nil {
		err = s.Close(ctx)
	}
	if err != nil {
		return nil, err
	}
	result, err := b.listSessions(ctx, call, struct{}{})
	if err == nil {
		s.State.ReportLastOfPerson(result)
	}
	return result, err
}

func (b *Backend) listSessions(_ context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
	list := []tool.Object{}
	for _, s := range b.sessions.List(call) {
		now := s.State.Summary()
		row := tool.Obj("session_id", s.ID, b.pathArgument(call), now.Path, "frame", now.Frame, "state", now.State)
		if isGeneric(call) {
			row.Put("backend", b.engine.Name)
		}
		list = append(list, row)
	}
	return tool.JSON(tool.Obj("sessions", list))
}

// callOwn runs one of the engine's extra tools.
func (b *Backend) callOwn(ctx context.Context, call *tool.Call, a verbs.CallArgs) (*tool.Result, error) {
	name := strings.TrimPrefix(a.Tool, b.engine.Name+"_")
	for _, t := range b.own {
		if t.Name != name {
			continue
		}
		if a.SessionID != "" {
			call.Session = a.SessionID
		}
		call.Name = verbs.Generic.Prefix + verbs.Call.Name + " " + name
		return t.Run(ctx, call, a.Arguments), nil
	}
	if len(b.own) == 0 {
		return nil, fmt.Errorf("%s has no extra tools; the game_* tools are all that it has", b.engine.Name)
	}
	var tools []string
	for _, t := range b.own {
		tools = append(tools, t.Name+": "+t.Description)
	}
	return nil, tool.BadArguments("%s has no tool %.40q. It has %s", b.engine.Name, a.Tool, strings.Join(tools, " "))
}

func (b *Backend) ownNames() (names []string) {
	for _, t := range b.own {
		names = append(names, t.Name)
	}
	return names
}
