package console

import (
	"cmp"
	"io"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// Config is everything, input aside, that a run depends on.
type Config struct {
	// Files must give the same answer for a path each time.
	Files cart.Files
	Path  string
	Seed  fixed.Num
	// Date is what stat(80) to stat(95) tell, unless a loop without flip moves it on.
	Date time.Time
	// SinglePress stops btnp from repeating while a button is held.
	SinglePress bool
	// Output may be nil.
	Output Output
	// Stdio is the standard input and output of serial. A session leaves it nil: what a cart reads
	// there cannot be replayed.
	Stdio io.ReadWriter

	// For tests: see the fields of [lua.VM].
	collectAlways bool
	budget        int
}

// Output receives what a cart says to the world outside.
type Output interface {
	// Log is a line of printh. file is empty unless the cart aimed the line at one.
	Log(file, line string)
	// Unsupported is a call that this console cannot serve as PICO-8 would.
	Unsupported(call string)
	// Warn is something that a cart's author should know. The same line may come many times.
	Warn(line string)
	// Played is a sound that a call has started, as "sfx 3" or "music 0".
	Played(sound string)
}

type silence struct{}

func (silence) Log(string, string) {}
func (silence) Unsupported(string) {}
func (silence) Warn(string)        {}
func (silence) Played(string)      {}

// Console is one machine. It is not safe for concurrent use.
type Console struct {
	machine
	vm          *lua.VM
	config      Config
	output      Output
	programs    map[string]*program // by path: a cache of what Files gives
	first       *program
	scratch     Snapshot // for work that must leave no trace
	text        []byte
	expressions map[string]expression
	// lap is the state that a loop is being watched to come back to.
	lap Snapshot

	// These are nil unless a tool is looking on.
	asked    asked
	watch    *ramWatch
	debugger *debugger
	// synthesiser is nil unless someone listens.
	synthesiser *sound.Synthesiser
}

// machine is the console's state apart from Lua's. Assignment copies it: whatever it points to
// never changes.
type machine struct {
	gfx.Device
	sound   sound.Sequencer
	input   inputState
	storage storage
	// clipboard is the session's own, in P8SCII.
	clipboard string
	cartState
	// booting is true until frame 0 ends.
	booting bool
	// frame counts the steps.
	frame int
	// looped is the ticks that have passed in loops without flip. Only they move the date.
	looped int
	peaks  peaks
	// reason is why the cart is paused.
	reason string
}

// cartState is what each start of a cart sets anew.
type cartState struct {
	launch
	// next is a cart that takes over before the frame goes on.
	next *launch
	// ticks is the cart's time in sixtieths of a second.
	ticks int
	fps   int
	// waited is the ticks that have passed unseen in this frame.
	waited int
	// overshoot is the cycles of this frame that made it no later. See spend.
	overshoot int
	// ranLate is the ticks that have passed because this frame is late. See runLate.
	ranLate int
	// undrawn means that the main loop is about to run its first frame, as frame 1.
	undrawn    bool
	previewing bool
	stopped    bool
	// resetIn counts the frames until extcmd("reset") takes effect.
	resetIn int
	// dataID is the name last given to cartdata, and dataIDs all that it has been given.
	dataID  string
	dataIDs [maxDataIDs]string
	// isStarting is true in the cart's first frame until its main loop begins, and inMainLoop from then on.
	isStarting, inMainLoop bool
	loop                   loop
	menu                   menu
	// still is shown in place of the screen, unless it is nil.
	still *pixels
}

// Boot reads a cart and runs frame 0. The error is for a file that cannot be read as a cart:
// faults in its code give a console that has [Failed].
func Boot(config Config) (*Console, error) {
	config.budget = cmp.Or(config.budget, lua.DefaultBudget)
	c := &Console{config: config, output: config.Output, programs: map[string]*program{}}
	if c.output == nil {
		c.output = silence{}
	}
	var err error
	if c.first, err = c.compile(cart.Read(config.Files, config.Path)); err != nil {
		return nil, err
	}
	c.vm = lua.New(c.library())
	c.vm.CollectAlways, c.vm.OnInterrupt = config.collectAlways, c.interrupted
	c.Restart()
	return c, nil
}

// Restart forgets all that has happened, and runs frame 0.
func (c *Console) Restart() {
	c.machine = machine{booting: true, cartState: cartState{next: &launch{program: c.first}}}
	c.runFrame()
}

// State says whether the cart can go on.
type State uint8

// The states.
const (
	Ready State = iota
	Ended       // it stopped, or ran to its end without an _update or a _draw
	Failed
	Paused // inside a frame
)

// State says whether the cart can go on.
func (c *Console) State() State {
	switch {
	case c.program.failure != nil || c.vm.Status() == lua.Failed:
		return Failed
	case c.vm.Status() == lua.Paused:
		return Paused
	case c.stopped || c.vm.Status() == lua.Ended:
		return Ended
	default:
		return Ready
	}
}

// FPS returns the frames in a second of the cart's time.
func (c *Console) FPS() int { return c.fps }

// Tokens returns the size of the running cart's code, as PICO-8 counts it.
func (c *Console) Tokens() int { return c.program.tokens }

// Snapshot is a console's whole state. It can be restored any number of times, into any console
// with the same [Config].
type Snapshot struct {
	machine machine
	lua     lua.Snapshot
}

// Size returns about how many bytes the snapshot holds.
func (s *Snapshot) Size() int { return len(s.machine.RAM) + s.lua.Size() }

// Save copies the console's state into a snapshot, whose memory it uses again.
func (c *Console) Save(into *Snapshot) {
	into.machine = c.machine
	c.vm.Save(&into.lua)
}

// Restore returns the console to a snapshot.
func (c *Console) Restore(from *Snapshot) {
	c.machine = from.machine
	c.vm.Restore(&from.lua)
}

// observerBudget is how many instructions a look at the game may take. One call can ask for dozens.
const observerBudget = lua.DefaultBudget / 20

// aside does work on a throwaway copy of the console, which says nothing to the outside.
func (c *Console) aside(work func()) {
	c.Save(&c.scratch)
	output, synthesiser := c.output, c.synthesiser
	c.output, c.synthesiser = silence{}, nil
	defer func() {
		c.output, c.synthesiser, c.vm.Budget = output, synthesiser, c.config.budget
		c.Restore(&c.scratch)
	}()
	c.vm.Unseen(work)
}
