package host

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/host/door"
	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// shellPrefix starts the shell's name as a client. Its root follows.
	shellPrefix = "shell:"
	// mostShellSessions is how many the shell's host keeps awake.
	mostShellSessions = 16
	// PicturesFolder is the store's, for those of the shell's results. Each is kept for a day.
	PicturesFolder = "pictures"
)

// Shell makes a host the one that serves the shell in the background.
type Shell struct {
	// Socket is where it listens. Nothing else may be listening there.
	Socket string
	// Binary returns what tells the program, as it is on disk now, from its other versions.
	Binary func() string
	// IdleTime is how long it stays with no call and no one watching.
	IdleTime time.Duration
}

func isShell(client string) bool { return strings.HasPrefix(client, shellPrefix) }

// doorway is the host's private socket.
type doorway struct {
	listener net.Listener
	// binary is the Shell's, as the host started.
	binary string
	// done is closed once the socket is, and each of its requests has been answered.
	done chan struct{}

	mu       sync.Mutex
	requests int
	lastUse  time.Time
}

// listen opens the socket. A server can do without one: the shell then cannot reach its sessions.
func (h *Host) listen() error {
	d := &doorway{done: make(chan struct{}), lastUse: time.Now()}
	var socket string
	if shell := h.config.Shell; shell != nil {
		socket, d.binary = shell.Socket, shell.Binary()
		_ = os.Remove(socket) // that of a host that was killed
	} else if folder, err := door.Folder(h.store); err == nil {
		socket = filepath.Join(folder, rand.Text()[:12]+".sock")
	} else {
		return err
	}
	var err error
	if d.listener, err = new(net.ListenConfig).Listen(h.ctx, "unix", socket); err != nil {
		return err
	}
	h.socket, h.doorway = socket, d
	context.AfterFunc(h.ctx, func() { _ = d.listener.Close() })
	h.running.Go(func() {
		defer close(d.done)
		var answering sync.WaitGroup
		defer answering.Wait()
		for conn, err := d.listener.Accept(); err == nil; conn, err = d.listener.Accept() {
			d.count(1)
			answering.Go(func() {
				defer d.count(-1)
				door.Answer(h.ctx, conn, h.answer)
			})
		}
		if h.config.Shell == nil && !strings.HasPrefix(socket, h.store.Folder()) {
			_ = os.Remove(filepath.Dir(socket)) // unless another host is in it
		}
	})
	return nil
}

func (d *doorway) count(requests int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.requests, d.lastUse = d.requests+requests, time.Now()
}

// ServeShell returns once the shell's host is no longer wanted, and has answered all that it was asked:
// when it is idle, when its program has been replaced, or when ctx ends.
func (h *Host) ServeShell(ctx context.Context) {
	d, shell := h.doorway, h.config.Shell
	ticker := time.NewTicker(min(shell.IdleTime/4, time.Second))
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-d.done:
			return
		case <-ctx.Done():
			return
		}
		if h.IsWatched() {
			d.count(0)
		}
		d.mu.Lock()
		isIdle := d.requests == 0 && time.Since(d.lastUse) > shell.IdleTime
		d.mu.Unlock()
		if _, err := os.Stat(h.socket); isIdle || err != nil || shell.Binary() != d.binary {
			_ = d.listener.Close()
		}
	}
}

// IsWatched reports whether anyone is watching a session.
func (h *Host) IsWatched() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.sessions {
		if h.watchers[s.id] > 0 && s.end == "" {
			return true
		}
	}
	return false
}

func (h *Host) answer(ctx context.Context, request door.Request, onProgress func(door.Progress)) door.Reply {
	if d := h.doorway; h.config.Shell != nil && request.Binary != "" && request.Binary != d.binary {
		_ = d.listener.Close()
		return door.Reply{IsOutdated: true}
	}
	if request.Kind == door.Release {
		if err := h.sleep(ctx, request.Session); err != nil {
			return door.Reply{Result: tool.Refusal(err)}
		}
		return door.Reply{}
	}
	if request.Kind == door.Describe && request.Tool == "" {
		return door.Reply{Tools: h.describeAll()}
	}
	t, err := h.offerNamed(request.Tool)
	switch {
	case err != nil:
		return door.Reply{Result: tool.Refusal(err)}
	case request.Kind == door.Describe:
		schema, _ := json.Marshal(t.listing.InputSchema) // it has been listed as JSON
		return door.Reply{Tools: []door.Tool{{Name: t.listing.Name, Description: t.listing.Description, Schema: schema}}}
	case !t.onSession && !t.listing.Annotations.ReadOnlyHint:
		h.makeRoom()
	}
	return door.Reply{Result: h.call(ctx, t, request.Arguments, caller{
		client: shellPrefix + request.Root,
		root:   func(context.Context) (string, bool) { return request.Root, true },
		onProgress: func(p *pluginpb.Progress) {
			onProgress(door.Progress{Done: p.Done, Total: p.Total, Message: p.Message})
		},
	})}
}

// offerNamed takes a name with or without "game_" or "playhead_".
func (h *Host) offerNamed(name string) (offer, error) {
	var names []string
	for _, prefix := range []string{"", pluginpb.VerbPrefix, serverName + "_"} {
		for _, t := range h.offers {
			if t.listing.Name == prefix+strings.ReplaceAll(name, "-", "_") {
				return t, nil
			}
			names = append(names, strings.TrimPrefix(t.listing.Name, pluginpb.VerbPrefix))
		}
	}
	advice := ""
	if nearest := tool.Nearest(name, names); nearest != "" {
		advice = " the nearest is " + nearest + ", and"
	}
	return offer{}, fmt.Errorf("there is no tool %.40q;%s playhead call --help lists them", name, advice)
}

// describeAll leaves out the names that are only the game_* tools on one backend.
func (h *Host) describeAll() (tools []door.Tool) {
	for _, t := range h.offers {
		if t.backend == nil || !slices.Contains(t.backend.description.Verbs, t.name) {
			tools = append(tools, door.Tool{Name: t.listing.Name, Description: t.listing.Description})
		}
	}
	return tools
}

// forward has the server that holds a session answer the shell's call on it.
func forward(ctx context.Context, held *store.HeldError, in *invocation) *tool.Result {
	var arguments tool.Object
	_ = arguments.UnmarshalJSON(in.arguments) // there may be none
	arguments.Put("session_id", held.ID)
	text, _ := arguments.MarshalJSON() // they were JSON
	reply, err := door.Ask(ctx, held.Socket, door.Request{Kind: door.Call, Tool: in.label, Arguments: text, Root: in.root}, func(p door.Progress) {
		in.onProgress(&pluginpb.Progress{Done: p.Done, Total: p.Total, Message: p.Message})
	})
	if err != nil || reply.Result == nil {
		return tool.Refusal(fmt.Errorf("session %s is open in another Playhead server (process %d), which did not answer; try again", held.ID, held.PID))
	}
	return reply.Result
}

func askToRelease(ctx context.Context, held *store.HeldError) {
	_, _ = door.Ask(ctx, held.Socket, door.Request{Kind: door.Release, Session: held.ID}, nil) // the lock tells what came of it
}

func isListening(socket string) bool {
	conn, err := new(net.Dialer).Dial("unix", socket)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// pruneSockets removes what hosts that are long gone have left. Each file's name starts with its socket's.
func (h *Host) pruneSockets() {
	if h.socket == "" {
		return
	}
	folder := filepath.Dir(h.socket)
	entries, _ := os.ReadDir(folder) // it has just been listened in
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), ".")
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour && !isListening(filepath.Join(folder, name+".sock")) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
