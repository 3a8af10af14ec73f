package door

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// cancelTime is how long an answer is still waited for once its request has been cancelled.
const cancelTime = 5 * time.Second

// Kind is what a request asks for.
type Kind string

// The kinds.
const (
	Call     Kind = "call"
	Describe Kind = "describe" // one tool, or with no name all of them
	Release  Kind = "release"  // put a session to sleep
)

// Request is the first line on a connection. The asker cancels it by ending its side.
type Request struct {
	Kind      Kind            `json:"kind"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Root      string          `json:"root,omitempty"`
	Session   string          `json:"session,omitempty"`
	// Binary, unless it is empty, tells the asker's program from its other versions.
	Binary string `json:"binary,omitempty"`
}

// Reply is a line of the answer. Any with Progress come first, and then one more.
type Reply struct {
	Progress *Progress    `json:"progress,omitempty"`
	Result   *tool.Result `json:"result,omitempty"`
	Tools    []Tool       `json:"tools,omitempty"`
	// IsOutdated means that the host's program has been replaced. It has done nothing, and is exiting.
	IsOutdated bool `json:"outdated,omitempty"`
}

// Progress is how far a call has come. Total is 0 when unknown.
type Progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total"`
	Message string  `json:"message,omitempty"`
}

// Tool describes one.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema,omitempty"`
}

// ErrClosed means that no host took the request, so nothing was done.
var ErrClosed = errors.New("no host is listening")

// Ask sends a request to the host at a socket. onProgress may be nil.
func Ask(ctx context.Context, socket string, request Request, onProgress func(Progress)) (Reply, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return Reply{}, ErrClosed
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _, _ = conn.CloseWrite(), conn.SetDeadline(time.Now().Add(cancelTime)) })()
	// A host greets only a request that it will answer, so one that is closing has done nothing.
	reader := bufio.NewReader(conn)
	if err := json.NewEncoder(conn).Encode(request); err != nil {
		return Reply{}, ErrClosed
	} else if _, err := reader.ReadByte(); err != nil {
		return Reply{}, ErrClosed
	}
	for decoder := json.NewDecoder(reader); ; {
		var reply Reply
		if err := decoder.Decode(&reply); err != nil {
			return reply, fmt.Errorf("the host ended before it answered (%w); all that it had answered is stored, so try again", err)
		}
		if reply.Progress == nil {
			return reply, nil
		} else if onProgress != nil {
			onProgress(*reply.Progress)
		}
	}
}

// Handler answers a request. ctx ends if the asker cancels it or goes away.
type Handler func(ctx context.Context, request Request, onProgress func(Progress)) Reply

// Answer serves one connection.
func Answer(ctx context.Context, conn net.Conn, handle Handler) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	var request Request
	if json.NewDecoder(conn).Decode(&request) != nil {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	_, _ = io.WriteString(conn, "\n")
	encoder := json.NewEncoder(conn)
	reply := handle(ctx, request, func(progress Progress) { _ = encoder.Encode(Reply{Progress: &progress}) })
	_ = encoder.Encode(reply) // the asker may have gone
}
