package sdk

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Backend is everything that a plugin offers. Making one must be cheap and
// start nothing: it is also made just to read its declarations.
type Backend struct {
	// Name is lower-case letters and digits. Clients see a tool as NAME_TOOL.
	Name    string
	Version string
	// Instructions teach an agent the workflow, in a few lines.
	Instructions string
	Tools        []*tool.Tool
	// Verbs serve the game_* tools of their names, and take those tools'
	// arguments. Package lockstep makes them.
	Verbs []*tool.Tool
	// Claims are the games that game_boot brings to this backend: a file's name,
	// as "*.p8"; a folder by a file in it, as "*/project.godot"; or "http://" for
	// a loopback URL. A backend with claims and verbs lists no tools of its own.
	Claims []string
	// Actions are declared like tools, but are for the viewer and the command
	// line: seeking, opening a game. Call.Session names their session.
	Actions []*tool.Tool
	// Sessions is the backend's [Sessions], or nil if it has none.
	Sessions Registry
	// OnMemory, unless it is nil, is told how many bytes the engines of a backend with
	// verbs may keep between calls, whenever that changes. It must not wait.
	OnMemory func(bytes int)
}

// The names of the [Backend.Actions] that the viewer and the command line know.
const (
	// ActionOpen takes {"path"}, opens a session for a person, and returns {"session_id"}.
	ActionOpen = pluginpb.ActionOpen
	// ActionTest runs a replay file for playhead test. See package lockstep/replay.
	ActionTest = pluginpb.ActionTest
	// ActionRun plays a game with no session, for playhead run. See package lockstep/replay.
	ActionRun = pluginpb.ActionRun
	// ActionExport takes {"kind"}, "replay" or "gif", and returns {"name"} with that file.
	ActionExport = pluginpb.ActionExport
	// ActionReleaseInput lifts the gate of [Emitter.ShowGate].
	ActionReleaseInput = pluginpb.ActionReleaseInput
)

// Tool returns the tool with that name, given without the prefix, or nil.
func (b *Backend) Tool(name string) *tool.Tool {
	return findTool(b.Tools, name)
}

func findTool(tools []*tool.Tool, name string) *tool.Tool {
	for _, t := range tools {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// Registry is a [Sessions] of any type of state.
type Registry interface {
	// CloseAll closes every session, and waits for them until ctx ends.
	CloseAll(ctx context.Context)

	attach(host hostLink)
	restores() bool
	restore(ctx context.Context, request *pluginpb.RestoreRequest) error
	watch(request *pluginpb.Watch)
	actions() []*tool.Tool
}

// SessionArg is the argument of every tool that acts on a session. Embed it.
type SessionArg struct {
	SessionID string `json:"session_id" doc:"Default: the caller's newest session."`
}
