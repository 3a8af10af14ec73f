package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// service is a Backend as the protocol has it.
type service struct {
	pluginpb.UnimplementedBackendServer
	backend  *Backend
	sessions Registry
	actions  []*tool.Tool
	link     *eventLink
}

func newService(backend *Backend) *service {
	s := &service{backend: backend, sessions: backend.Sessions, link: newEventLink()}
	if s.sessions == nil {
		s.sessions = NewSessions(SessionConfig[struct{}]{})
	}
	s.sessions.attach(s.link)
	s.actions = slices.Concat(backend.Actions, s.sessions.actions())
	return s
}

func (s *service) Describe(context.Context, *pluginpb.DescribeRequest) (*pluginpb.Description, error) {
	description := &pluginpb.Description{
		Name: s.backend.Name, Version: s.backend.Version, Instructions: s.backend.Instructions,
		Restores: s.sessions.restores(), Claims: s.backend.Claims,
	}
	for _, verb := range s.backend.Verbs {
		description.Verbs = append(description.Verbs, verb.Name)
	}
	for _, action := range s.actions {
		description.Actions = append(description.Actions, action.Name)
	}
	for _, t := range s.backend.Tools {
		schema, err := json.Marshal(t.Schema())
		if err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", t.Name, err)
		}
		description.Tools = append(description.Tools, &pluginpb.Tool{
			Name: t.Name, Description: t.Description, InputSchema: string(schema),
			ReadOnly: t.ReadOnly, Destructive: t.Destructive,
		})
	}
	return description, nil
}

func (s *service) Events(stream pluginpb.Backend_EventsServer) error {
	return s.link.serve(stream, s.sessions.watch, s.backend.OnMemory)
}

func (s *service) Call(stream pluginpb.Backend_CallServer) error {
	return s.run(stream, s.backend.Tools, s.backend.Name+"_")
}

func (s *service) Act(stream pluginpb.Backend_ActServer) error {
	return s.run(stream, s.actions, "")
}

func (s *service) Restore(ctx context.Context, request *pluginpb.RestoreRequest) (*pluginpb.RestoreReply, error) {
	if !s.sessions.restores() {
		return nil, status.Error(codes.Unimplemented, "this backend does not restore sessions")
	}
	if err := s.sessions.restore(ctx, request); err != nil {
		return nil, status.Error(codes.FailedPrecondition, err.Error())
	}
	return &pluginpb.RestoreReply{}, nil
}

// run serves one call of a tool or an action.
func (s *service) run(stream pluginpb.Backend_CallServer, tools []*tool.Tool, prefix string) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	if request.Verb {
		tools, prefix = s.backend.Verbs, pluginpb.VerbPrefix
	}
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	go func() {
		_, _ = stream.Recv() // returns when the host ends its side, or the call is over
		cancel()
	}()

	var sending sync.Mutex
	send := func(reply *pluginpb.Reply) error {
		sending.Lock()
		defer sending.Unlock()
		return stream.Send(reply)
	}
	call := &tool.Call{
		Name: prefix + request.Name, Client: request.Client, Root: request.Root, Session: request.SessionId,
		Action: prefix == "", Time: time.Duration(request.TimeMs) * time.Millisecond,
		// If these fail to send, so will the result.
		OnProgress: func(done, total float64, message string) {
			progress := &pluginpb.Progress{Done: done, Total: total, Message: validText(message)}
			_ = send(&pluginpb.Reply{Kind: &pluginpb.Reply_Progress{Progress: progress}})
		},
		OnMoreTime: func(limit time.Duration) {
			_ = send(&pluginpb.Reply{Kind: &pluginpb.Reply_MoreTimeMs{MoreTimeMs: uint32(min(limit.Milliseconds(), 1<<32-1))}})
		},
	}

	var result *tool.Result
	if t := findTool(tools, request.Name); t != nil {
		result = t.Run(ctx, call, request.Arguments)
	} else {
		result = tool.Refusal(fmt.Errorf("%s does not offer %q", s.backend.Name, request.Name))
	}
	return send(&pluginpb.Reply{Kind: &pluginpb.Reply_Result{Result: &pluginpb.Result{
		Text: validText(result.Text), Images: result.Images, IsError: result.IsError, EventsSent: s.link.sent.Load(),
	}}})
}
