package host

import (
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/tool"
)

type callSubscriber struct {
	receive func(tool.Report)
}

// SubscribeCalls passes receive each call of a tool, as it begins and as it
// answers. receive is bound as that of [Host.Subscribe] is.
func (h *Host) SubscribeCalls(receive func(tool.Report)) (unsubscribe func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := &callSubscriber{receive}
	h.callSubscribers[key] = true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.callSubscribers, key)
	}
}

// logCall reports that a call begins. finish takes its result, or nil after a panic.
func (h *Host) logCall(name, sessionID string, arguments []byte) (finish func(*mcp.CallToolResult)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.callSubscribers) == 0 {
		return func(*mcp.CallToolResult) {}
	}
	h.lastCall++
	report := tool.Report{Number: h.lastCall, Name: name, Session: sessionID, Arguments: string(arguments), Began: time.Now()}
	h.broadcastCall(report)
	return func(result *mcp.CallToolResult) {
		report.Took, report.Result = time.Since(report.Began), fromMCP(result)
		if report.Session == "" {
			report.Session = namedSession([]byte(report.Result.Text))
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.broadcastCall(report)
	}
}

// broadcastCall gives a report to the subscribers. The caller holds mu.
func (h *Host) broadcastCall(report tool.Report) {
	for subscriber := range h.callSubscribers {
		subscriber.receive(report)
	}
}

// fromMCP undoes toMCP.
func fromMCP(result *mcp.CallToolResult) *tool.Result {
	if result == nil {
		return tool.Refusal(errors.New("internal error"))
	}
	plain := &tool.Result{IsError: result.IsError}
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			plain.Text = block.Text
		case *mcp.ImageContent:
			plain.Images = append(plain.Images, block.Data)
		}
	}
	return plain
}
