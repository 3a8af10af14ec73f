package inapp

import (
	"cmp"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// DefaultPort is where Playhead looks for an app unless it is told otherwise.
const DefaultPort = 8765

// Options are the choices for [New]. The zero value will do.
type Options struct {
	// Name is what the server calls itself.
	Name string
	// Keys are lower-case names that an agent may press besides the standard
	// ones, such as "shift" or "f1".
	Keys []string
	// Clock replaces the real one, for tests.
	Clock Clock
}

// Clock tells the time. It is used from several goroutines.
type Clock interface {
	Now() time.Time
	After(time.Duration) <-chan time.Time
}

type realClock struct{}

func (realClock) Now() time.Time                         { return time.Now() }
func (realClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

// App stands between a game and both those who drive it: the agent and the
// person. Call its methods on the game's thread; only [App.Close] may be called
// from any.
type App struct {
	game    Game
	options Options
	clock   Clock
	run     string // tells this start of the app from another

	queue    queue
	keyboard keyboard
	mouse    mouse
	injected injectedPointer
	gate     gate
	console  console
	settings map[string]setting
	timing   timing
	input    Input
	overlay  overlay

	toolsMu sync.Mutex
	tools   []*tool.Tool

	quitAsked bool
	// farewells counts the unanswered calls that may have asked to quit.
	farewells atomic.Int32
	closed    chan struct{}
	closing   sync.Once
	// stopServer is set by Listen.
	stopServer atomic.Pointer[func()]
}

// New returns an app for the game. Nothing is served until [App.Listen].
func New(game Game, options Options) *App {
	options.Name = cmp.Or(options.Name, "inapp")
	a := &App{
		game: game, options: options, clock: options.Clock, run: rand.Text(),
		settings: map[string]setting{}, closed: make(chan struct{}),
	}
	if a.clock == nil {
		a.clock = realClock{}
	}
	a.queue.wake, a.queue.lastWork = make(chan struct{}, 1), a.clock.Now()
	a.injected.turn = make(chan struct{}, 1)
	a.addBuiltinCommands()
	return a
}

// BeginFrame starts a frame. Call it after the window's events have been passed
// on. The input that it returns is good until the next call.
func (a *App) BeginFrame() *Input {
	now := a.clock.Now()
	a.timing.beginFrame(now)
	a.queue.dropAbandoned()
	a.gate.expire(now)
	a.readKeys()
	a.readPointer(now)
	return &a.input
}

// BeginDraw marks where drawing starts. Without it, draw_ms counts from
// [App.BeginFrame].
func (a *App) BeginDraw() {
	a.timing.drawBegan = a.clock.Now()
}

// EndFrame does the work that agents have asked for. Call it after drawing and
// before the buffer swap.
func (a *App) EndFrame() {
	now := a.clock.Now()
	a.timing.endDraw(now)
	a.queue.drain(now)
}

// Running is true until the app is closed, or an agent or the console has asked
// it to quit and has had its reply.
func (a *App) Running() bool {
	select {
	case <-a.closed:
		return false
	default:
		return !a.quitAsked || a.farewells.Load() > 0
	}
}

// Doze is for a game that has no window. If no agent has called for the given
// time, it waits until one does. Call it between frames; the wait is not
// counted as a slow frame.
func (a *App) Doze(after time.Duration) {
	if a.clock.Now().Sub(a.queue.lastWork) < after {
		return
	}
	for !a.queue.waiting.Load() && a.Running() {
		a.timing.frameBegan = time.Time{}
		select {
		case <-a.queue.wake:
		case <-a.closed:
		}
	}
}

// Close fails the calls that are waiting for a frame, and stops the server.
func (a *App) Close() {
	a.closing.Do(func() {
		close(a.closed)
		if stop := a.stopServer.Load(); stop != nil {
			(*stop)()
		}
	})
}
