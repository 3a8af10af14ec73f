package game

import (
	"context"
	"encoding/json"
	"image"
)

// Game is one run in this process, a frame at a time. Its methods are called from one goroutine at a
// time. A panic in one of them counts as an engine that broke. What else it can do, it does by being one
// of the other interfaces in this file, of which only [Editor] and [Saver] may change what it does.
type Game interface {
	// Step runs one frame. It is called only when the game can go on.
	Step(FrameInput)
	// Status is called after every frame, so it should be cheap.
	Status() Status
	// Picture returns what is on screen, which stays good until the next call of any method.
	Picture() image.Image
	Close()
}

// maskSize is how many buttons a [FrameInput] has room for.
const maskSize = 32

// FrameInput is an [Input] as a [Game] takes it.
type FrameInput struct {
	// Buttons has a bit for each of the first 32 of [Engine.Buttons], for each player. Any later button is
	// refused: an engine with more needs a [Runner].
	Buttons [2]uint32 `json:"buttons"`
	// Pointer is nil to leave it where it is, with no button down.
	Pointer *Pointer `json:"pointer,omitempty"`
	// Keys are the everyday names of those that are held.
	Keys []string `json:"keys,omitempty"`
	// Text is typed in this frame, if the engine has [Typing].
	Text string `json:"text,omitempty"`
}

// Pointer is a position in the game's pixels, the buttons held there (1 left, 2 right, 4 middle), and the
// notches that the wheel turns up.
type Pointer struct {
	X, Y    int
	Buttons int
	Wheel   int
}

// Saver is a game that can be copied. Any other is rewound by booting again and replaying.
type Saver interface {
	// Save copies the game's state. It may use the memory of old, unless that is nil.
	Save(old Snapshot) Snapshot
	// Restore returns to a snapshot of any game with the same launch, and leaves it unchanged.
	Restore(Snapshot)
}

// Digester is a game that has a quicker or a fuller [Digest] than that of its picture and its RAM.
type Digester interface {
	Digest() uint32
}

// Evaluator is a game whose state can be asked about.
type Evaluator interface {
	// Evaluate returns an expression's value, with depth levels of what it contains. As a condition, a
	// value holds unless it is null or false.
	Evaluate(expression string, depth int) (json.RawMessage, error)
}

// BatchEvaluator is an [Evaluator] for which several expressions at once cost less.
type BatchEvaluator interface {
	// EvaluateEach sets each expression's value, which is nil if it fails.
	EvaluateEach(expressions []string, depth int, values []json.RawMessage)
}

// NameChecker is a game with [Abilities.CheckNames].
type NameChecker interface {
	CheckNames(expression string) error
}

// Lister is a game with [Abilities.Variables].
type Lister interface {
	List(depth int) json.RawMessage
}

// Editor is a game that can run code.
type Editor interface {
	// Edit runs code and returns its values. It keeps the effects, unless there is an error or the
	// game is inside a frame, in the state [Break] or [Failed].
	Edit(code string) ([]json.RawMessage, error)
}

// Memory is a game whose RAM can be read.
type Memory interface {
	Peek(addr, length int) ([]byte, error)
}

// Budgeter is a game with [Abilities.Budgets].
type Budgeter interface {
	Budgets() []Budget
}

// Comparer is a game whose variables can be set against those of another.
type Comparer interface {
	// Differences returns at most limit of the variables that have another value in after.
	Differences(after Game, limit int) []Difference
}

// Surveyor is a game that can list its variables, so that a search notices progress that neither the
// picture nor the code shows.
type Surveyor interface {
	// Variables appends them.
	Variables(into []Variable) []Variable
}

// Namer is a [Surveyor] that can say where it keeps a position, as [Abilities.PathsOf] does.
type Namer interface {
	PathsOf(thing uint32) (x, y string)
}

// Fingerprinter is a [Saver] whose states can be told apart for certain, as by [Abilities.Fingerprint].
type Fingerprinter interface {
	Fingerprint() (hash uint64, ok bool)
}

// FrameLimiter is a game that takes long to decide that a frame never ends.
type FrameLimiter interface {
	// Hurry has it fail after that share of the usual work, with the usual message.
	Hurry(share float64)
}

// Restarter is a game that can run its frame 0 again, under whatever now looks inside it. Given a
// context, the games below pause in the state [Break] once that ends, even inside a frame.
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

// WriteFinder is a game that can tell who writes what.
type WriteFinder interface {
	Restarter
	// FindWrites reports each write from now on. Most are never looked at, so each comes as a
	// function that describes it, which may be called at any later time.
	FindWrites(ctx context.Context, target Target, found func(describe func() Write)) (stop func(), err error)
}

// Profiler is a game that knows what its code would cost on its own hardware.
type Profiler interface {
	Restarter
	// Profile counts from now on.
	Profile(ctx context.Context) (stop func() Costs)
	// FrameCost returns the cost of the last frame.
	FrameCost() float64
}

// Debugger is a game that can pause inside a frame.
type Debugger interface {
	Restarter
	// Check is [Abilities.CheckBreakpoint].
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

// Viewer is a [Game] that can be seen in other ways than its picture. Its engine has the feature [Views].
type Viewer interface {
	// Views are their names, such as "map".
	Views() []string
	// View draws one of them.
	View(name string) image.Image
}
