package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host/door"
	"github.com/playhead-dev/playhead/host/store"
)

type object = map[string]any

// program is Playhead, with a store that is thrown away.
type program struct{ path, scratch string }

func (p program) state() string { return filepath.Join(p.scratch, "state") }

func (p program) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.path, append([]string{"--no-viewer"}, args...)...)
	cmd.Env = append(os.Environ(), "PLAYHEAD_STATE_DIR="+p.state())
	return cmd
}

// client calls tools in one way. A result that is not JSON is a refusal.
type client struct {
	call  func(ctx context.Context, tool string, args object) (string, error)
	close func()
}

func (p program) connect(ctx context.Context, way string) (*client, error) {
	if way == "shell" {
		return &client{p.callFromShell, p.stopShellHost}, nil
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "timing"}, nil).Connect(ctx, &mcp.CommandTransport{Command: p.command(ctx)}, nil)
	if err != nil {
		return nil, err
	}
	call := func(ctx context.Context, tool string, args object) (string, error) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			return "", err
		}
		return result.Content[0].(*mcp.TextContent).Text, nil
	}
	return &client{call, func() { _ = session.Close() }}, nil
}

func (p program) callFromShell(ctx context.Context, tool string, args object) (string, error) {
	text, _ := json.Marshal(args) // plain data
	said, err := p.command(ctx, "call", tool, string(text)).CombinedOutput()
	if len(said) == 0 {
		return "", fmt.Errorf("playhead call %s printed nothing: %w", tool, err)
	}
	return strings.TrimSpace(string(said)), nil
}

// stopShellHost relies on a host ending when it meets another version, and on the lock that it holds until then.
func (p program) stopShellHost() {
	folder, _ := door.Folder(store.At(p.state())) // without one, there is no host
	sockets, _ := filepath.Glob(filepath.Join(folder, "shell-*.sock"))
	for _, socket := range sockets {
		_, _ = door.Ask(context.Background(), socket, door.Request{Binary: "another"}, nil)
		lock := flock.New(socket + ".lock")
		_, _ = lock.Lock(), lock.Close()
	}
}
