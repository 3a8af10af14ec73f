package host

import (
	"context"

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
	for _, t := range h.offers {
		e.server.AddTool(t.listing, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return e.callTool(ctx, t, request), nil
		})
	}
	return e
}

func (e *endpoint) callTool(ctx context.Context, t offer, request *mcp.CallToolRequest) *mcp.CallToolResult {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.requests.contextOf(request), cancel)()

	c := e.clientOf(request.Session)
	from := caller{placed: e.admitted, root: func(ctx context.Context) (string, bool) { return e.rootOf(ctx, c, request) }}
	if c != nil {
		from.client = c.id
	}
	if token := request.Params.GetProgressToken(); token != nil {
		from.onProgress = func(progress *pluginpb.Progress) {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // the call goes on without it
				ProgressToken: token, Progress: progress.Done, Total: progress.Total, Message: progress.Message,
			})
		}
	}
	result := e.call(ctx, t, request.Params.Arguments, from)
	if result == nil {
		return askForRoots()
	}
	return toMCP(result)
}

func toMCP(result *tool.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
	for _, image := range result.Images {
		content = append(content, &mcp.ImageContent{Data: image, MIMEType: "image/png"})
	}
	return &mcp.CallToolResult{Content: content, IsError: result.IsError}
}
