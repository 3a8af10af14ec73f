package okinawa

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/demo"
	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

type connectArgs struct {
	URL string `json:"url" help:"a loopback URL or port, or demo; default OKINAWA_URL"`
}

type extraTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema any    `json:"inputSchema"`
}

func (b *backend) connectTool() *tool.Tool {
	return tool.New(tool.Spec{
		Name:        "connect",
		Description: "Attach to a running app, or start the demo app. Returns the app's own extra tools.",
		Doc: "Returns `{session_id, url, tools}`, where `tools` are the app's own, with their schemas. " +
			"Each call opens a session. Without it, the other tools use `OKINAWA_URL`.",
	}, func(ctx context.Context, call *tool.Call, args connectArgs) (result *tool.Result, err error) {
		var bundled *demo.App
		if strings.EqualFold(strings.TrimSpace(args.URL), "demo") {
			if bundled, err = demo.Start(); err != nil {
				return nil, err
			}
			args.URL = bundled.URL
			defer func() {
				if err != nil {
					bundled.Close()
				}
			}()
		}
		return b.connect(ctx, call, args.URL, bundled)
	})
}

func (b *backend) connect(ctx context.Context, call *tool.Call, url string, bundled *demo.App) (*tool.Result, error) {
	at, err := resolve(url, b.configured)
	if err != nil {
		return nil, err
	}
	a := b.newApp(at)
	a.demo = bundled
	v, err := a.visit(ctx, call)
	if err != nil {
		a.link.close()
		return nil, err
	}
	s, err := b.open(call, a)
	if err != nil {
		return nil, err
	}
	a.refresh() // an app lists its tools even while it is stalled
	extras := []extraTool{}
	for _, t := range v.extras() {
		extras = append(extras, extraTool{t.Name, t.Description, t.InputSchema})
	}
	return tool.JSON(struct {
		SessionID string      `json:"session_id"`
		URL       string      `json:"url"`
		Tools     []extraTool `json:"tools"`
	}{s.ID, at.String(), extras})
}

type callArgs struct {
	Tool      string          `json:"tool" required:"true"`
	Arguments json.RawMessage `json:"arguments" default:"{}"`
}

func (b *backend) callTool() *tool.Tool {
	return serve(b, wire.Tool[callArgs]{Spec: tool.Spec{
		Name:        "call",
		Description: "Call one of the app's own extra tools, as listed by okinawa_connect.",
		Doc:         "Returns the tool's JSON object, or its text as `{text}`, and any pictures.",
		Destructive: true,
	}}, func(v *visit, ctx context.Context, args callArgs) (*tool.Result, error) {
		if wire.IsStandard(args.Tool) {
			return nil, tool.BadArguments("tool must be one of the app's own; for %s, call okinawa_%[1]s", args.Tool)
		}
		if v.find(args.Tool) == nil {
			var names []string
			for _, t := range v.extras() {
				names = append(names, t.Name)
			}
			return nil, fmt.Errorf("the app has no tool %.80q; its own are: %s", args.Tool, cmp.Or(strings.Join(names, ", "), "none"))
		}
		r, err := v.ask(ctx, args.Tool, args.Arguments, tool.WorkTime)
		if err == nil && len(r.object) < len(r.text) {
			r.object = textObject(r.text) // here the words before any JSON may matter
		}
		return toResult(r, err)
	})
}

func (b *backend) disconnectTool() *tool.Tool {
	return tool.New(tool.Spec{
		Name:        "disconnect",
		Description: "End the session, and give back any input that it blocked. The app runs on.",
		Doc:         "Returns `{session_id, input_released}`, and a `warning` if a block could not be lifted.",
	}, func(ctx context.Context, call *tool.Call, args sdk.SessionArg) (*tool.Result, error) {
		s, found, err := b.existingSession(call, args.SessionID)
		if !found {
			return nil, errors.New("there is no session to end; okinawa_connect or any other tool opens one")
		}
		if err != nil {
			return nil, err
		}
		result := map[string]any{"session_id": s.ID}
		if result["input_released"], err = s.State.releaseOwnBlock(ctx); err != nil {
			result["warning"] = "the block was not lifted; it ends on its deadline, or with ctrl+shift+k: " + err.Error()
		}
		if err := s.Close(ctx); err != nil {
			return nil, err
		}
		answer, err := tool.JSON(result)
		if err == nil {
			s.State.reportPerson(answer)
		}
		return answer, err
	})
}

// keptDemos is how many demo apps run on after their sessions. One that is not
// used sleeps, but keeps its port and a few megabytes.
const keptDemos = 4

type demos struct {
	mu   sync.Mutex
	left []*demo.App
}

func (d *demos) keep(app *demo.App) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.left = append(d.left, app); len(d.left) > keptDemos {
		d.left[0].Close()
		d.left = slices.Delete(d.left, 0, 1)
	}
}
