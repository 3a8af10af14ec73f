//go:build !nomcp

package inapp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const maxRequest = 4 << 20

// The codes of JSON-RPC.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
)

// rpcServer speaks MCP as an Okinawa app does: one plain JSON reply to each
// request, and no state between them. A general MCP server would answer
// differently, and add its dependencies to every game.
type rpcServer struct {
	tools *toolbox
	// calls maps each *runningCall to its cancel function.
	calls sync.Map
}

// runningCall is all that tells calls apart, as clients share one session id.
type runningCall struct{ userAgent, id string }

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		ProtocolVersion string          `json:"protocolVersion"`
		Name            string          `json:"name"`
		Arguments       json.RawMessage `json:"arguments"`
		RequestID       json.RawMessage `json:"requestId"`
	} `json:"params"`
}

type object = map[string]any

func (s *rpcServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Only once the body is read to its end does a dropped connection end r's context.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil {
		http.Error(w, "the request is cut off or over 4 MiB", http.StatusRequestEntityTooLarge)
		return
	}
	var message request
	err = json.Unmarshal(body, &message)
	fail := func(code int, text string) { send(w, message.ID, "error", object{"code": code, "message": text}) }
	succeed := func(result object) { send(w, message.ID, "result", result) }

	switch {
	case !json.Valid(body):
		fail(codeParse, "the request is not JSON")
	case err != nil:
		fail(codeInvalidRequest, "the request is not one JSON-RPC message")
	case message.ID == nil:
		if message.Method == "notifications/cancelled" {
			s.cancel(runningCall{r.UserAgent(), string(message.Params.RequestID)})
		}
		w.WriteHeader(http.StatusAccepted)
	case message.Method == "initialize":
		w.Header().Set("Mcp-Session-Id", "okinawa-mcp")
		succeed(object{
			"protocolVersion": message.Params.ProtocolVersion, "capabilities": object{"tools": object{}},
			"serverInfo": object{"name": s.tools.app.options.Name, "version": "1"},
		})
	case message.Method == "ping":
		succeed(object{})
	case message.Method == "tools/list":
		succeed(object{"tools": s.listing(), "_meta": object{wire.LibraryKey: true}})
	case message.Method == "tools/call":
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		key := &runningCall{r.UserAgent(), string(message.ID)}
		s.calls.Store(key, cancel)
		defer s.calls.Delete(key)
		s.tools.call(ctx, message.Params.Name, message.Params.Arguments, func(result *tool.Result) { succeed(toMCP(result)) })
	default:
		fail(codeNoMethod, "there is no method "+strconv.Quote(message.Method))
	}
}

func (s *rpcServer) cancel(call runningCall) {
	for key, cancel := range s.calls.Range {
		if *key.(*runningCall) == call {
			cancel.(context.CancelFunc)()
		}
	}
}

func (s *rpcServer) listing() (tools []object) {
	for _, t := range s.tools.list() {
		tools = append(tools, object{
			"name": t.Name, "description": t.Description, "inputSchema": t.Schema(),
			"annotations": object{"readOnlyHint": t.ReadOnly, "destructiveHint": t.Destructive},
		})
	}
	return tools
}

func toMCP(result *tool.Result) object {
	content := []object{}
	if result.Text != "" {
		content = append(content, object{"type": "text", "text": result.Text})
	}
	for _, file := range result.Images {
		content = append(content, object{"type": "image", "mimeType": "image/png", "data": file})
	}
	return object{"content": content, "isError": result.IsError}
}

// send returns once the whole reply has left, as the process may then exit.
func send(w http.ResponseWriter, id json.RawMessage, key string, value object) {
	body, err := json.Marshal(object{"jsonrpc": "2.0", "id": id, key: value})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	// A client that has gone needs no reply.
	_, _ = w.Write(body)
	_ = http.NewResponseController(w).Flush()
}
