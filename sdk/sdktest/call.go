package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// request is one use of a tool or an action.
type request struct {
	name, sessionID string
	arguments       string
	isAction        bool
	// isVerb calls game_NAME.
	isVerb bool
	// time replaces [tool.WorkTime].
	time time.Duration
	// cancelAfter, unless it is zero, is when the host's side of the stream ends.
	cancelAfter time.Duration
}

func (c Call) on(sessionID string) request {
	r := request{name: c.Tool, sessionID: sessionID}
	if c.Arguments != nil {
		text, _ := json.Marshal(c.Arguments) // any other value makes a call without arguments
		r.arguments = string(text)
	}
	return r
}

func (r request) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %.60s", r.name, r.arguments))
}

// exchange returns the result of a request. Its error is for an answer that breaks the protocol.
func (p *process) exchange(r request) (*pluginpb.Result, error) {
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	r.time = cmp.Or(r.time, tool.WorkTime)
	grace := min(p.Patience, pluginpb.GraceTime)
	overdue := time.AfterFunc(cmp.Or(r.cancelAfter, r.time)+grace, cancel)
	defer overdue.Stop()

	open := p.api.Call
	if r.isAction {
		open = p.api.Act
	}
	stream, err := open(ctx)
	if err == nil {
		_ = stream.Send(&pluginpb.Request{ // Recv has the reason for a failure
			Name: r.name, Arguments: []byte(r.arguments), Client: "c1", Root: p.folder, SessionId: r.sessionID, TimeMs: uint32(r.time.Milliseconds()),
			Verb: r.isVerb,
		})
		if r.cancelAfter > 0 {
			defer time.AfterFunc(r.cancelAfter, func() { _ = stream.CloseSend() }).Stop()
		}
	}
	for err == nil {
		var reply *pluginpb.Reply
		if reply, err = stream.Recv(); reply.GetResult() != nil {
			return reply.GetResult(), p.examine(r, reply.GetResult())
		}
		switch more := time.Duration(reply.GetMoreTimeMs()) * time.Millisecond; {
		case more == 0 || r.cancelAfter > 0:
		case r.time == shortTime:
			_ = stream.CloseSend() // it has asked for longer, so there is no limit to wait for
		default:
			overdue.Reset(more + grace)
		}
	}
	switch {
	case ctx.Err() == nil || p.ctx.Err() != nil:
		return nil, fmt.Errorf("%v got no result: %w", r, p.explain(fmt.Errorf("it failed with %q; refuse a call with a result that has is_error", status.Convert(err).Message())))
	case r.cancelAfter > 0:
		return nil, fmt.Errorf("%v had not answered %v after it was cancelled; stop when the host ends its side of the stream, and send a result", r, grace)
	}
	return nil, fmt.Errorf("%v had not answered %v after its time was up; stop after time_ms, and send a result", r, grace)
}

// examine applies the rules for every result.
func (p *process) examine(r request, result *pluginpb.Result) error {
	isObject := strings.HasPrefix(result.Text, "{") && json.Valid([]byte(result.Text))
	switch {
	case len(result.Text) > tool.MaxText:
		return fmt.Errorf("%v gave %d bytes of text, and the most is %d", r, len(result.Text), tool.MaxText)
	case !result.IsError && !isObject:
		return fmt.Errorf("%v gave %.80q, which is not a JSON object", r, result.Text)
	case result.Text == "" || strings.Contains(result.Text, "\n"):
		return fmt.Errorf("%v gave %.80q, which is not one line", r, result.Text)
	case strings.HasPrefix(result.Text, "internal error"):
		return fmt.Errorf("%v met an %s", r, result.Text)
	}
	for _, file := range result.Images {
		if picture, err := png.Decode(bytes.NewReader(file)); err != nil {
			return fmt.Errorf("%v gave a picture that is not a PNG file: %w", r, err)
		} else if width := picture.Bounds().Dx(); width > tool.MaxWidth {
			return fmt.Errorf("%v gave a picture %d pixels wide, and the most is %d", r, width, tool.MaxWidth)
		}
	}
	if !p.events.await(p.Patience, func(events []*pluginpb.Event) bool { return uint64(len(events)) >= result.EventsSent }) {
		return fmt.Errorf("%v has events_sent %d, but only %d events came", r, result.EventsSent, len(p.events.all()))
	}
	return nil
}

// must is exchange for a request that has to succeed.
func (p *process) must(r request) (*pluginpb.Result, error) {
	result, err := p.exchange(r)
	if err == nil && result.IsError {
		err = fmt.Errorf("%v failed: %.300s", r, result.Text)
	}
	return result, err
}
