package host

import (
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const serverName = "playhead"

// endpoint is the host as one kind of transport serves it.
type endpoint struct {
	*Host
	server *mcp.Server
	// remote is for HTTP, where clients may have no identity, or fall silent.
	remote bool
	// admitted is called as each call takes its place in line.
	admitted func()
	// bySession is guarded by Host.mu.
	bySession map[*mcp.ServerSession]*client
	requests  openRequests
}

func (h *Host) newEndpoint(remote bool) *endpoint {
	e := &endpoint{Host: h, remote: remote, admitted: func() {}, bySession: map[*mcp.ServerSession]*client{}}
	e.server = mcp.NewServer(&mcp.Implementation{Name: serverName, Title: "Playhead", Version: h.config.Version}, &mcp.ServerOptions{
		Instructions:            h.instructions(),
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		RootsListChangedHandler: e.forgetRoot,
	})
	e.server.AddReceivingMiddleware(e.noteActivity, e.filterTools)
	for _, t := range h.Tools() {
		name := serverName + "_" + t.Name
		e.server.AddTool(listing(name, t.Description, t.Schema(), t.ReadOnly, t.Destructive),
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				finish := h.logCall(name, "", request.Params.Arguments)
				result := toMCP(t.Run(ctx, &tool.Call{Name: name}, request.Params.Arguments))
				finish(result)
				return result, nil
			})
	}
	add := func(b *backend, offers []offer) {
		for _, t := range offers {
			e.server.AddTool(t.listing, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return e.callTool(ctx, b, t, request), nil
			})
		}
	}
	add(nil, verbOffers())
	for _, b := range h.backends {
		add(b, b.tools)
	}
	return e
}

func (e *endpoint) callTool(ctx context.Context, b *backend, t offer, request *mcp.CallToolRequest) (result *mcp.CallToolResult) {
	// go-sdk lets a handler's panic end the process.
	defer func() {
		if cause := recover(); cause != nil {
			result = toMCP(tool.Refusal(tool.Panicked(t.listing.Name, cause)))
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.requests.contextOf(request), cancel)()

	in := &invocation{
		backend: b, verb: t.verb, name: t.name, label: t.listing.Name, arguments: request.Params.Arguments, onSession: t.onSession, began: time.Now(),
	}
	c := e.clientOf(request.Session)
	if c != nil {
		in.client = c.id
	}
	if t.onSession {
		in.sessionID = namedSession(in.arguments)
	}
	var opened string
	mayOpen := !t.onSession && !t.listing.Annotations.ReadOnlyHint
	turn := e.takeTurn(in, mayOpen)
	defer func() { turn.end(opened) }()
	e.admitted()

	var known bool
	if in.root, known = e.rootOf(ctx, c, request); !known {
		return askForRoots()
	}
	finish := e.logCall(in.label, in.sessionID, in.arguments)
	defer func() { finish(result) }()
	if err := turn.wait(ctx, e.lastStart(in)); err != nil {
		return toMCP(tool.Refusal(err))
	}
	if token := request.Params.GetProgressToken(); token != nil {
		in.onProgress = func(progress *pluginpb.Progress) {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // the call goes on without it
				ProgressToken: token, Progress: progress.Done, Total: progress.Total, Message: progress.Message,
			})
		}
	}
	answer := e.invoke(ctx, in)
	if mayOpen {
		opened = namedSession([]byte(answer.Text))
	}
	return toMCP(answer)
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

func toMCP(result *tool.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
	for _, image := range result.Images {
		content = append(content, &mcp.ImageContent{Data: image, MIMEType: "image/png"})
	}
	return &mcp.CallToolResult{Content: content, IsError: result.IsError}
}
