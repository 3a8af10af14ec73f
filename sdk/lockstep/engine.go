package lockstep

import (
	"encoding/json"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Engine declares a kind of game. Name, Noun, Buttons and Boot are required.
type Engine struct {
	// Name is the backend's, and starts the name of each tool.
	Name string
	// Instructions teach an agent the workflow, in a few lines.
	Instructions string
	// Noun is what a game's file is called. With "cart", boot takes cart_path.
	Noun string
	// Buttons are one player's, at most 32.
	Buttons []string
	// Options is an example of the struct that holds the engine's own boot arguments, tagged as
	// package tool describes. It may be nil.
	Options any
	// Features decides which tools and arguments there are.
	Features Features
	// MemorySize is the number of addresses that a [Memory] has.
	MemorySize int
	// Advice ends the refusal for a game that lacks one of the Features: `; boot it with ...`.
	Advice string
	// Samples are the games that come with the engine, by the name that boots them.
	Samples map[string]Sample
	// Refinements adjust the arguments of the tools, by the tool's name.
	Refinements map[string][]tool.Refinement

	// Boot starts a game and runs its frame 0. Its error refuses the call: a game that starts and
	// then fails should be returned, in the state [Failed]. Boot may fill in defaults in the
	// launch's Options, and they are recorded as it leaves them.
	Boot func(Launch, *Files, *Output) (Game, error)
	// Disk returns the function through which a game at a path reads, and so decides what it may
	// read. By default that is any regular file of at most [MaxFileSize].
	Disk func(gamePath string) func(path string) ([]byte, error)
}

// Features is a set of things that an engine's games can do.
type Features uint

// The features.
const (
	Expressions Features = 1 << iota // its games are [Evaluator]s
	Edits                            // its games are [Editor]s
	RAM                              // its games are [Memory]s
	Writes                           // its games are [WriteFinder]s
	Profiles                         // its games are [Profiler]s
	Breakpoints                      // its games are [Debugger]s
	SecondPlayer
	Mouse
	Keyboard
)

// Sample is a game in one file.
type Sample struct {
	FileName string
	Data     []byte
}

// Launch is everything that a game starts from, apart from its files.
type Launch struct {
	Path string    `json:"path"`
	Seed int       `json:"seed"`
	Date time.Time `json:"date"`
	// Options points to a struct of the type of [Engine.Options].
	Options any `json:"options,omitempty"`
	// IsCheck means that the game gets no input and is never looked at: only its status and its
	// output count.
	IsCheck bool `json:"-"`
}

// Input is what is held during one frame.
type Input struct {
	// Buttons has a bit for each of [Engine.Buttons], for each player.
	Buttons [2]uint32 `json:"buttons"`
	// Pointer is nil to leave it where it is, with no button down.
	Pointer *Pointer `json:"pointer,omitempty"`
	Keys    []string `json:"keys,omitempty"`
}

// Pointer is a position in the game's pixels, and the buttons held there.
type Pointer struct {
	X       int `json:"x" required:"true" min:"-32768" max:"32767"`
	Y       int `json:"y" required:"true" min:"-32768" max:"32767"`
	Buttons int `json:"buttons" min:"0" max:"7" help:"1 left, 2 right, 4 middle"`
	Wheel   int `json:"wheel,omitempty" min:"-100" max:"100" doc:"Notches in each frame. Up is positive."`
}

// Game is one run. It must depend only on its launch, its files and its inputs. Its methods are
// called from one goroutine at a time.
type Game interface {
	// Step runs one frame. It is called only in the state [Ready].
	Step(Input)
	// Status is called after every frame, so it should be cheap.
	Status() Status
	// Picture returns what is on screen, which stays good until the next call of any method.
	Picture() image.Image
	Close()
}

// State says whether a game can go on.
type State string

// The states.
const (
	Ready  State = "ready"
	Break  State = "break" // paused inside a frame
	Ended  State = "ended"
	Failed State = "error"
)

// Status is how a game stands.
type Status struct {
	State State
	FPS   int
	// Error is set in the state [Failed].
	Error *GameError
	// Details is a struct or a map of what the result of booting adds. It may be nil.
	Details any
}

// GameError is a fault in a game's own code.
type GameError struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	// Line is as an editor shows that file.
	Line   int    `json:"line,omitempty"`
	Source string `json:"source,omitempty"`
	// Stack has a line of text for each call, innermost first.
	Stack []string `json:"stack"`
	// Unbuilt means that the code did not compile, so none of it ran.
	Unbuilt bool `json:"-"`
}

// Saver is a game that can be copied. Any other is rewound by booting again and replaying.
type Saver interface {
	// Save copies the game's state. It may use the memory of old, unless that is nil.
	Save(old Snapshot) Snapshot
	// Restore returns to a snapshot of any game with the same launch, and leaves it unchanged.
	Restore(Snapshot)
}

// Snapshot is a game's whole state.
type Snapshot interface {
	// Size is about how many bytes it holds.
	Size() int
}

// Evaluator is a game whose state can be asked about.
type Evaluator interface {
	// Evaluate returns an expression's value, with depth levels of what it contains. It must not
	// change the game. As a condition, a value holds unless it is null or false.
	Evaluate(expression string, depth int) (json.RawMessage, error)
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
