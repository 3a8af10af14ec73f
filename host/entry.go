package host

import (
	"context"
	"encoding/json"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// caller is where a call comes from: an MCP client, or the shell.
type caller struct {
	// client is empty for one that has no identity.
	client string
	// placed, unless it is nil, is called once the call has its place in line.
	placed func()
	// root returns where its relative paths start, unless the caller must first be asked for that.
	root       func(context.Context) (root string, known bool)
	onProgress func(*pluginpb.Progress)
}

// call is the one way in for a tool. Its result is nil if the caller's root is not known.
func (h *Host) call(ctx context.Context, t offer, arguments []byte, from caller) (result *tool.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = tool.Refusal(tool.Panicked(t.listing.Name, cause))
		}
	}()
	in := &invocation{
		backend: t.backend, verb: t.verb, name: t.name, label: t.listing.Name, arguments: arguments, onSession: t.onSession,
		client: from.client, onProgress: from.onProgress, began: time.Now(),
	}
	if t.own != nil {
		finish := h.logCall(in)
		defer func() { finish(result) }()
		return t.own.Run(ctx, &tool.Call{Name: in.label}, arguments)
	}
	var asleep error
	if t.onSession {
		in.sessionID = namedSession(arguments)
		asleep = h.prepareSession(ctx, in)
	}
	var opened string
	mayOpen := !t.onSession && !t.listing.Annotations.ReadOnlyHint
	turn := h.takeTurn(in, mayOpen)
	defer func() { turn.end(opened) }()
	if from.placed != nil {
		from.placed()
	}
	var known bool
	if in.root, known = from.root(ctx); !known {
		return nil
	}
	finish := h.logCall(in)
	defer func() { finish(result) }()
	if asleep != nil {
		return h.answerAsleep(ctx, in, asleep)
	}
	if err := turn.wait(ctx, h.lastStart(in)); err != nil {
		return tool.Refusal(err)
	}
	if result = h.invoke(ctx, in); !t.onSession {
		opened = namedSession([]byte(result.Text))
	}
	h.addStoreNews(in, opened, result)
	return result
}

// namedSession is the session_id argument. Bad arguments are the plugin's to refuse.
func namedSession(arguments []byte) string { return stringArgument(arguments, "session_id") }

// stringArgument takes any other value for its text, as a tool takes a number.
func stringArgument(arguments []byte, name string) (value string) {
	var named map[string]json.RawMessage
	if json.Unmarshal(arguments, &named) == nil && json.Unmarshal(named[name], &value) != nil {
		return string(named[name])
	}
	return value
}
