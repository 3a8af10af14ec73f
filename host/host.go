package host

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Plugin is a program that serves a backend.
type Plugin struct {
	// Name must be the name that the backend gives itself.
	Name string
	Path string
	Args []string
	// Env is added to the host's environment.
	Env []string
}

// Config is what a host is started with. Only Plugins is needed.
type Config struct {
	Version string
	Plugins []Plugin
	// Root is where relative paths start. When empty, that is the client's
	// first root, else the working folder.
	Root string
	// Tools names whose tools are listed: backends, and "game" for the game_* tools. By default those are,
	// with the tools of each backend that claims no games.
	Tools []string
	// Prefer, unless it is nil, may name a backend whose own tools are listed for a root in place of game_*.
	Prefer func(root string, stepped []Claimant) string
	// StateDir is the folder where sessions are stored. When empty, they last only as long as the host.
	StateDir string
	// Shell is nil unless this is the shell's background host, which needs a StateDir.
	Shell *Shell
	// Memory is the bytes that all the plugins' engines may keep between calls. Default: [DefaultMemory].
	Memory int
	// ViewerURL is what playhead_status gives as the viewer's link.
	ViewerURL string
	// ViewerChunk is the most frames that a watched session steps between two
	// pictures. Default: [pluginpb.DefaultChunk].
	ViewerChunk uint32
	// Log takes the host's warnings and the plugins' output. Default: os.Stderr.
	Log io.Writer
	// Clock tells how long clients have been silent. Default: the real one.
	Clock clockwork.Clock

	limits limits
}

// limits are the host's waits. Only tests change them.
type limits struct {
	start  time.Duration // for a plugin to start and describe itself
	lag    time.Duration // for the others to, once the first has
	work   time.Duration // for a call's work
	grace  time.Duration // after that, for its answer
	freeze time.Duration // without a sign of life, while a call waits
	roots  time.Duration // for a client to list its roots
}

var defaultLimits = limits{
	start: 15 * time.Second, lag: 5 * time.Second,
	work: tool.WorkTime, grace: pluginpb.GraceTime, freeze: 4 * time.Second, roots: 2 * time.Second,
}

// Host serves its plugins' tools to MCP clients. It is safe for concurrent use.
type Host struct {
	config     Config
	workingDir string
	log        *slog.Logger
	backends   []*backend
	offers     []offer
	// store is nil if sessions are not stored, and doorway if the host has no socket.
	store   *store.Store
	socket  string
	doorway *doorway
	// numbering is held while a new session gets its number.
	numbering sync.Mutex
	// families holds, by root, a function that says whose tools are listed there.
	families sync.Map

	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	running sync.WaitGroup

	// mu guards what follows, and the changing parts of backends, sessions and clients.
	mu sync.Mutex
	// changed is closed and replaced when a plugin comes or goes, or a restore ends.
	changed     chan struct{}
	sessions    map[string]*session
	lastSession int
	// watchers are counted by id, as a session that is resumed is made anew.
	watchers   map[string]int
	clients    map[string]*client
	lastClient int
	// roots has each client's latest, for the sessions that it opens.
	roots           map[string]string
	subscribers     map[*subscriber]bool
	callSubscribers map[*callSubscriber]bool
	lastCall        int
	// openings holds the last place in each line of calls that may open a session.
	openings map[line]*opening
}

// Start starts the plugins and learns their tools. A plugin that fails is
// reported by [Host.Status] and stops nothing else. Call [Host.Close] when done.
func Start(config Config) (*Host, error) {
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if config.Root != "" {
		if info, err := os.Stat(config.Root); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the root %s is not a folder; give one that exists", config.Root)
		}
		if config.Root, err = filepath.Abs(config.Root); err != nil {
			return nil, err
		}
	}
	config.Log = &lockedWriter{writer: cmp.Or[io.Writer](config.Log, os.Stderr)}
	config.Clock = cmp.Or(config.Clock, clockwork.NewRealClock())
	config.ViewerChunk = cmp.Or(config.ViewerChunk, pluginpb.DefaultChunk)
	config.Memory = cmp.Or(config.Memory, DefaultMemory)
	config.limits = cmp.Or(config.limits, defaultLimits)

	h := &Host{
		config: config, workingDir: workingDir, log: slog.New(slog.NewTextHandler(config.Log, nil)),
		changed: make(chan struct{}), sessions: map[string]*session{}, watchers: map[string]int{}, clients: map[string]*client{},
		subscribers: map[*subscriber]bool{}, callSubscribers: map[*callSubscriber]bool{}, openings: map[line]*opening{}, roots: map[string]string{},
	}
	h.ctx, h.cancel = context.WithCancel(context.Background())

	var usable []*backend
	taken := map[string]bool{serverName: true, verbFamily: true}
	for _, plugin := range config.Plugins {
		b := &backend{host: h, Plugin: plugin, toRestore: make(chan struct{}, 1)}
		h.backends = append(h.backends, b)
		switch {
		case taken[plugin.Name]:
			b.fail(fmt.Errorf("the name %s is in use, so %s is left out; remove it, or give it another name", plugin.Name, plugin.Path))
		case !pluginpb.IsBackendName(plugin.Name):
			b.fail(fmt.Errorf("the %s plugin cannot have that name; remove %s, or name it with lower-case letters and digits", plugin.Name, plugin.Path))
		default:
			taken[plugin.Name] = true
			usable = append(usable, b)
		}
	}
	if err := h.checkTools(); err != nil {
		h.cancel()
		return nil, err
	}
	h.startAll(usable)
	h.offers = h.allOffers()
	if err := h.openStore(); err != nil {
		h.Close()
		return nil, err
	}
	h.running.Go(h.shareMemory)
	sweeps := config.Clock.NewTicker(sweepInterval)
	h.running.Go(func() { h.sweepIdle(sweeps) })
	return h, nil
}

func (h *Host) openStore() error {
	if h.config.StateDir == "" {
		return nil
	}
	h.store = store.At(h.config.StateDir)
	if err := h.listen(); err != nil && h.config.Shell != nil {
		return err
	} else if err != nil {
		h.log.Warn("playhead call cannot reach this server", "error", err)
	}
	h.running.Go(h.prune)
	return nil
}

// Close stops the plugins, and returns when their processes have ended. Stored sessions go to sleep.
func (h *Host) Close() {
	h.cancel()
	h.running.Wait()
	h.mu.Lock()
	defer h.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range h.sessions {
		if s.stored != nil {
			closing.Go(s.stored.Close)
		}
	}
	closing.Wait()
}

// root is where relative paths start for a caller that has no root of its own.
func (h *Host) root() string { return cmp.Or(h.config.Root, h.workingDir) }

// notify wakes everyone in [Host.await]. The caller holds mu.
func (h *Host) notify() {
	close(h.changed)
	h.changed = make(chan struct{})
}

// await waits until ready, which runs with mu held, returns true. It reports
// false if the deadline comes, or ctx or the host ends, before that.
func (h *Host) await(ctx context.Context, deadline time.Time, ready func() bool) bool {
	for {
		h.mu.Lock()
		done, changed := ready(), h.changed
		h.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-time.After(time.Until(deadline)):
			return false
		case <-ctx.Done():
			return false
		case <-h.ctx.Done():
			return false
		}
	}
}

type lockedWriter struct {
	mu     sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writer.Write(data)
}
