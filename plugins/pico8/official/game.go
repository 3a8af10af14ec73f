package official

import (
	"crypto/rand"
	"errors"
	"image"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// patience is how long PICO-8 may take before it is killed.
type patience struct {
	start time.Duration // to reach the harness
	boot  time.Duration // for a cart's first frame
	frame time.Duration // for any other, or to answer a question
}

// A call stops stepping after 20 s, and must answer 5 s later.
var defaultPatience = patience{start: 10 * time.Second, boot: 7 * time.Second, frame: 4 * time.Second}

// Game is one run on the binary. It is not safe for concurrent use.
type Game struct {
	binary   string
	config   console.Config
	patience patience
	// companion has the frame rules, and the part of RAM that was last fetched.
	companion *console.Companion
	storage   storage

	*launch
	// process is nil once it has ended.
	process *process
	wire    *wire
	alarm   alarm
	cartState

	state   console.State
	failure *console.Error
	// broken is set when the failure is not the cart's.
	broken error
	// booting is true until frame 0 ends.
	booting bool
	// paused means that the frame is over, and the harness waits for requests.
	paused bool

	screen        *image.Paletted
	isScreenFresh bool
	mirror        *lua.VM
}

// launch is a cart with what the one before it passed on.
type launch struct {
	program               *program
	parameter, breadcrumb string
	// previous is the cart that the breadcrumb leads back to.
	previous *launch
}

// Boot starts a cart on the binary and runs frame 0. config.Output is required. The error is for a
// file that is no cart, a cart that is [ErrTooLarge], or a binary that does not work: faults in the
// cart's code give a game that has failed. The caller closes the game.
func Boot(binary string, config console.Config) (*Game, error) {
	return boot(binary, config, defaultPatience)
}

func boot(binary string, config console.Config, patience patience) (*Game, error) {
	g := &Game{
		binary: binary, config: config, patience: patience, booting: true,
		storage:   storage{roms: map[string]*rom{}, cartData: map[string][]byte{}},
		companion: console.NewCompanion(config), screen: console.NewScreen(), mirror: lua.New(lua.Library{}),
	}
	read, err := cart.Read(config.Files, config.Path)
	if err != nil && read == nil {
		return nil, err
	}
	g.companion.Start(&read.ROM, "", "")
	g.launch = &launch{program: &program{Cart: read}}
	if bad, ok := errors.AsType[*cart.Error](err); ok {
		g.fail(&console.Error{Message: bad.Message, Location: bad.Location})
		return g, nil
	}
	if g.program, err = newProgram(read); err != nil {
		return nil, err
	}
	g.alarm.deadline = time.Now().Add(patience.start + patience.boot)
	if err := g.start(); err != nil {
		return nil, err
	}
	g.runFrame()
	g.booting = false
	return g, nil
}

// start runs the launch in a new process, up to the harness's greeting. A cart with a syntax error
// fails, which is no error here.
func (g *Game) start() (err error) {
	g.companion.Started(g.program.Cart, g.program.tokens)
	if bad := g.program.badSyntax; bad != nil && strings.HasPrefix(bad.Message, syntax.TooManyLocals) {
		// Inside the harness the cart has room for more, so PICO-8 cannot be asked.
		g.fail(g.program.syntaxError())
		return nil
	}
	mark := strings.ToLower(rand.Text()[:markLength])
	p8 := encodeP8(g.program.Version, g.program.instrumented(mark), g.storage.romOf(g.program.Cart))
	if g.process, err = startProcess(g.binary, p8); err != nil {
		return err
	}
	g.wire = newWire(g.process, mark)
	g.alarm.set(g.patience.start, g.process)
	greeting := g.wire.readList()
	if g.wire.err != nil {
		err := g.explainNoStart()
		if errors.Is(err, ErrTooLarge) && g.program.showsLocals {
			g.program.showsLocals = false
			return g.start()
		}
		return err
	}
	g.wire.log = func(line string) { g.config.Output.Log("", line) }
	g.alarm.set(g.patience.boot, g.process)
	g.greet(greeting[min(3, len(greeting)):])
	return nil
}

// Step runs one frame. It does nothing unless the game is ready.
func (g *Game) Step(input console.Input) {
	if g.state != console.Ready {
		return
	}
	g.alarm.deadline = time.Now().Add(g.patience.start + g.patience.boot)
	g.alarm.set(g.patience.frame, g.process)
	g.wire.set(regSeen)
	g.companion.Hold(input)
	g.beginFrame()
	if g.resetIn--; g.resetIn == 0 {
		g.run(nil)
	} else {
		g.reply()
	}
	g.runFrame()
}

// runFrame serves the cart's hooks until one ends the frame.
func (g *Game) runFrame() {
	g.paused, g.isScreenFresh = false, false
	for !g.paused && g.state == console.Ready && g.wire.err == nil {
		if call := g.wire.readList(); g.wire.err == nil {
			g.serve(call)
		}
	}
	g.settle(`the frame never ends: PICO-8 had not finished it after %v, and was stopped; engine: "builtin" can tell where`)
}

// settle follows any work with the process. If that has exited or been killed, the game fails.
// late is the message for a process that took too long.
func (g *Game) settle(late string) {
	if g.process == nil {
		return
	}
	if rang := g.alarm.cancel(); rang || g.wire.err != nil {
		wasPaused := g.paused && g.state == console.Ready
		if g.fail(g.explainExit(rang, late)); rang && wasPaused || strings.HasPrefix(g.failure.Message, "PICO-8 exited (signal") {
			g.broken = errors.New(g.failure.Message)
		}
	}
}

// Broken returns nil unless PICO-8 itself was killed, or froze while the cart was not running.
func (g *Game) Broken() error { return g.broken }

// fail keeps the first error.
func (g *Game) fail(failure *console.Error) {
	if g.state != console.Failed {
		g.state, g.failure = console.Failed, failure
	}
}

var errGone = errors.New("PICO-8 is no longer running, so nothing of it can be read; reset the session")

// look does work between frames.
func (g *Game) look(work func()) error {
	if g.process == nil {
		return errGone
	}
	g.alarm.deadline = time.Now().Add(g.patience.frame)
	g.alarm.set(g.patience.frame, g.process)
	work()
	if g.settle("PICO-8 did not answer for %v, and was stopped"); g.process == nil {
		return errGone
	}
	return nil
}

// Peek returns memory as the cart sees it.
func (g *Game) Peek(addr, length int) ([]byte, error) {
	data := make([]byte, length)
	return data, g.look(func() { g.wire.peek(addr, data) })
}

// Picture returns what the display shows or, once the process has gone, the last picture fetched.
func (g *Game) Picture() *image.Paletted {
	if !g.isScreenFresh && g.look(g.fetchScreen) == nil {
		g.companion.Picture(g.screen)
		g.isScreenFresh = true
	}
	return g.screen
}

func (g *Game) fetchScreen() {
	// A cart can move what 0x6000 means to it, but the display stays.
	const addrPages, homePages = 0x5f54, 0x6000
	w := g.wire
	g.fetch(addrDrawState, addrGPIO)
	pages := w.call(regKept, "peek2", integer(addrPages))
	w.call(regScratch, "poke2", integer(addrPages), integer(homePages))
	g.fetch(addrScreen, addrUpper)
	w.call(regScratch, "poke2", integer(addrPages), pages)
}

// fetch brings a part of the companion's RAM up to date.
func (g *Game) fetch(from, to int) { g.wire.peek(from, g.companion.RAM()[from:to]) }

// State says whether the cart can go on.
func (g *Game) State() console.State { return g.state }

// Failure returns the error of a game that has failed, and otherwise nil.
func (g *Game) Failure() *console.Error { return g.failure }

// FPS returns the frames in a second of the cart's time.
func (g *Game) FPS() int { return g.companion.FPS() }

// Tokens returns the size of the cart's own code.
func (g *Game) Tokens() int { return g.program.tokens }

// Budgets is as [console.Console.Budgets], but memory is looked at only now and then.
func (g *Game) Budgets() []console.Budget {
	_ = g.look(g.lookAtMemory) // a process that has gone leaves what was seen before
	return g.companion.Budgets()
}

func (g *Game) lookAtMemory() { g.companion.Held(g.wire.ask("stat", integer(0)).at(0).id) }

// Close ends the process and removes its folder.
func (g *Game) Close() { g.stopProcess() }

func (g *Game) stopProcess() (exit, stderr string) {
	p := g.process
	if p == nil {
		return "", ""
	}
	g.alarm.cancel()
	g.process = nil
	exit = p.stop()
	return exit, p.stderr.String()
}

// alarm kills a process that takes too long.
type alarm struct {
	// deadline bounds a frame that sets the alarm many times, by starting cart after cart.
	deadline time.Time
	after    time.Duration
	timer    *time.Timer
}

func (a *alarm) set(after time.Duration, p *process) {
	a.cancel()
	a.after = min(after, time.Until(a.deadline).Round(100*time.Millisecond))
	a.timer = time.AfterFunc(a.after, p.interrupt)
}

func (a *alarm) cancel() (rang bool) {
	rang = a.timer != nil && !a.timer.Stop()
	a.timer = nil
	return rang
}
