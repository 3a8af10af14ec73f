package lockstep

import (
	"context"
	"encoding/json"
	"image"
)

// The interfaces here let tools look inside a game's code. Each is optional. None may change what the
// game does. Given a context, a game pauses in the state [Break] once that ends, even inside a frame.

// Line is a line of a game's source.
type Line struct {
	File string `json:"file,omitempty"`
	// Line is as an editor shows that file.
	Line   int    `json:"line,omitempty"`
	Source string `json:"source,omitempty"`
}

// Restarter is a game that can run its frame 0 again, under whatever now looks inside it.
type Restarter interface {
	Restart()
}

// Coverer is a game that knows which of its lines run.
type Coverer interface {
	Restarter
	// Cover reports each line the first time that it runs from now on. After that it costs nothing.
	Cover(reached func(Line)) (stop func())
	// Lines returns every line that can run, in order, of all the code that has been loaded.
	Lines() []Line
}

// Target is something that a game writes to. Exactly one of the first three fields is set.
type Target struct {
	Path  string
	Addr  *int
	Pixel *image.Point
	// ChangesOnly leaves out the writes of the value that was already there.
	ChangesOnly bool
}

// Write is one write to a [Target].
type Write struct {
	Line
	Stack []string        `json:"stack"`
	Old   json.RawMessage `json:"old"`
	New   json.RawMessage `json:"new"`
	// Call is the built-in function that wrote, with its arguments, if one did.
	Call string `json:"call,omitempty"`
}

// WriteFinder is a game that can tell who writes what.
type WriteFinder interface {
	Restarter
	// FindWrites reports each write from now on. Most are never looked at, so each comes as a
	// function that describes it, which may be called at any later time.
	FindWrites(ctx context.Context, target Target, found func(describe func() Write)) (stop func(), err error)
}

// Profiler is a game that knows what its code would cost on its own hardware. A cost of 1 is all of
// one frame's time.
type Profiler interface {
	Restarter
	// Profile counts from now on.
	Profile(ctx context.Context) (stop func() Costs)
	// FrameCost returns the cost of the last frame.
	FrameCost() float64
}

// Costs is what a [Profiler] counted.
type Costs struct {
	Functions []FunctionCost
	// Lines holds every line that can run, in order.
	Lines []LineCost
}

// FunctionCost is the cost of a function's own lines, and that with all that it calls.
type FunctionCost struct {
	Name        string
	Line        Line
	Calls       int
	Self, Total float64
}

// LineCost is how often a line ran, and its cost with that of the built-in functions that it calls.
type LineCost struct {
	Line Line
	Runs int
	Cost float64
}

// Comparer is a game whose variables can be set against those of another.
type Comparer interface {
	// Differences returns at most limit of the variables that have another value in after.
	Differences(after Game, limit int) []Difference
}

// Difference is one thing that two runs disagree on.
type Difference struct {
	What   string          `json:"what"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

// Breakpoint has one of At and OnWrite.
type Breakpoint struct {
	At      string `json:"at,omitempty" help:"file:line, or a function"`
	OnWrite string `json:"on_write,omitempty" help:"a dotted path"`
	When    string `json:"when,omitempty" help:"break only if this expression holds"`
}

// Motion is how far a game runs before it pauses, breakpoints aside.
type Motion string

// The motions.
const (
	Continue Motion = "continue" // to the end of the frame
	Next     Motion = "next"     // to the next line that is not in a call made from this one
	Into     Motion = "into"     // to the next line
	Out      Motion = "out"      // until this function returns
)

// Position is where a game is paused, or has failed.
type Position struct {
	Line
	Stack    []string                   `json:"stack"`
	Locals   map[string]json.RawMessage `json:"locals"`
	Upvalues map[string]json.RawMessage `json:"upvalues,omitempty"`
	Reason   string                     `json:"reason,omitempty"`
}

// Debugger is a game that can pause inside a frame.
type Debugger interface {
	Restarter
	// Check returns a breakpoint as it would take effect, or says why it cannot. A path that starts at
	// a local of the paused function becomes one that means the same outside it.
	Check(Breakpoint) (Breakpoint, error)
	// Arm has the game pause at breakpoints, and at the end of a motion.
	Arm(context.Context, []Breakpoint, Motion) (disarm func())
	// PausedAt describes where in its frame a game in the state [Break] is.
	PausedAt() json.RawMessage
	// PauseAt has the game, in its next frame, pause exactly where another was paused in that frame.
	PauseAt(point json.RawMessage) (disarm func())
	// Resume goes on with a frame in the state [Break].
	Resume()
	// Position returns nil unless the state is [Break], or [Failed] inside the game's code.
	Position() *Position
}

// NameChecker is a game in whose language a misspelt name has a value, such as nil, and is no error.
type NameChecker interface {
	// CheckNames refuses an expression with a name that is nowhere in the game, and offers the nearest.
	CheckNames(expression string) error
}

// Budgeter is a game for a machine that has limits.
type Budgeter interface {
	// Budgets returns the most that the game has used so far of each thing that is limited.
	Budgets() []Budget
}

// Budget is one of a machine's limits, and the most that a game has used of it.
type Budget struct {
	Name  string  `json:"-"`
	Used  float64 `json:"used"`
	Limit float64 `json:"limit"`
	// Refusal is set when the real machine would not run the game, though this engine does. It gives the
	// figure and the limit, and fails a check or a test.
	Refusal string `json:"-"`
}
