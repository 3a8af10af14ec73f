package okinawa

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// answerTime lets an app that is not rendering say so itself, and gives up on
// one that is frozen altogether.
const answerTime = wire.RenderTimeout + 500*time.Millisecond

// visit is one call's dealings with an app, whose tools it has just listed.
type visit struct {
	*app
	call  *tool.Call
	tools []*mcp.Tool
	// library marks a game that is built on package inapp.
	library bool

	// seen is the last frame that this visit waited for.
	seen sighting
	// pace is the frame time, as measured when paced.
	pace  time.Duration
	paced time.Time
}

func (a *app) visit(ctx context.Context, call *tool.Call) (*visit, error) {
	limited, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	listed, err := a.link.list(limited)
	if err != nil {
		return nil, a.unreachable(ctx, err, "")
	}
	v := &visit{app: a, call: call, tools: listed.Tools, library: listed.Meta[wire.LibraryKey] == true}
	if !slices.ContainsFunc(v.tools, func(t *mcp.Tool) bool { return wire.IsStandard(t.Name) }) {
		return nil, a.failed(stateGone, fmt.Errorf("the MCP server at %s is not an Okinawa app: it has none of the tools; check the port", a.link.address))
	}
	return v, nil
}

// unreachable explains a request that got no answer. during is the tool that
// was called, if it got that far.
func (a *app) unreachable(ctx context.Context, err error, during string) error {
	at := a.link.address
	failure, isNetwork := errors.AsType[*net.OpError](err)
	refused := isNetwork && failure.Op == "dial"
	if refused && ctx.Err() == nil {
		a.place.setBlock(a, nil) // a block ends with its app
		a.place.album.forget()
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return a.failed(stateStalled, fmt.Errorf("timed out: the app at %s does not answer; is it frozen, or stopped in a debugger?", at))
	case refused && a.demo != nil:
		err = errors.New(`the demo app has quit, so no app is running for this session; start another with okinawa_connect {"url":"demo"}`)
	case refused:
		err = fmt.Errorf(`no app is running at %s (%w); start one and call again, or try okinawa_connect {"url":"demo"}`, at, failure.Err)
	case errors.Is(err, errRedirect):
		err = fmt.Errorf("the server at %s is not an Okinawa app: %w", at, errRedirect)
	case during != "":
		err = fmt.Errorf("the app at %s went away during %s, which may have run; call again when it is back", at, during)
	default:
		err = fmt.Errorf("no Okinawa app answers at %s (%.200s); check the port and the path, or call again if it is starting", at, err.Error())
	}
	return a.failed(stateGone, err)
}

// ask calls one of the app's tools, and allows it extra time on top of the
// usual. It refuses what this build would not obey.
func (v *visit) ask(ctx context.Context, name string, args any, extra time.Duration) (*reply, error) {
	encoded, err := json.Marshal(args)
	if err == nil && !wire.IsForViewer(name) {
		err = v.checkOffered(name, encoded)
	}
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, answerTime+extra)
	defer cancel()
	asked := time.Now()
	result, err := v.link.call(limited, name, json.RawMessage(encoded))
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && isStandardCode(refusal.Code) {
		return nil, fmt.Errorf("the app refused %s: %s", name, refusal.Message)
	}
	if err != nil {
		return nil, v.unreachable(ctx, err, name)
	}
	answer, err := readReply(result)
	switch {
	case err == nil:
	case timedOut.MatchString(err.Error()) && (wire.IsStandard(name) || wire.IsForViewer(name)):
		if !v.library {
			err = errors.New("timed out: the app is not rendering; is it minimised, loading, or stopped in a debugger?")
		}
		return nil, v.failed(stateStalled, err)
	case name == wire.ViewFrame.Name && time.Since(asked) >= wire.RenderTimeout:
		// The engine says only "capture failed".
		return nil, v.failed(stateStalled, errors.New("timed out: the app is not rendering, or takes over 5 s to encode a picture; for that, make its window smaller or optimise its build"))
	case v.isStalled():
		return nil, err // an app checks arguments without rendering
	}
	v.showStatus(stateRunning, "")
	return answer, err
}

// isStandardCode tells a server's error from go-sdk's own, which are of the same type.
func isStandardCode(code int64) bool {
	return jsonrpc.CodeInternalError <= code && code <= jsonrpc.CodeInvalidRequest
}

// checkOffered matters most for an older build, which would drop an unknown
// argument, make a different call of what is left, and report success.
func (v *visit) checkOffered(name string, arguments []byte) error {
	offered := v.find(name)
	if offered == nil {
		return fmt.Errorf("the app at %s has no %s tool, as it is an older build; rebuild it on a newer Okinawa", v.link.address, name)
	}
	// A server that describes no arguments at all leaves nothing to check against.
	if !slices.ContainsFunc(v.tools, func(t *mcp.Tool) bool { return argumentsOf(t) != nil }) {
		return nil
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(arguments, &given); err != nil {
		return err
	}
	takes := argumentsOf(offered)
	for _, argument := range slices.Sorted(maps.Keys(given)) {
		if slices.Contains(takes, argument) {
			continue
		}
		if wire.IsStandard(name) {
			name += " in this older build of the app"
		}
		if takes == nil {
			takes = []string{"no arguments"}
		}
		return fmt.Errorf("%s: no such argument: %.80s. It takes: %s", name, argument, strings.Join(takes, ", "))
	}
	return nil
}

func (v *visit) find(name string) *mcp.Tool {
	if i := slices.IndexFunc(v.tools, func(t *mcp.Tool) bool { return t.Name == name }); i >= 0 {
		return v.tools[i]
	}
	return nil
}

// extras are the app's own tools.
func (v *visit) extras() []*mcp.Tool {
	return slices.DeleteFunc(slices.Clone(v.tools), func(t *mcp.Tool) bool { return wire.IsStandard(t.Name) })
}

func argumentsOf(t *mcp.Tool) []string {
	schema, _ := t.InputSchema.(map[string]any)
	properties, _ := schema["properties"].(map[string]any)
	return slices.Sorted(maps.Keys(properties))
}
