package game

import (
	"context"
	"io/fs"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Engine declares a kind of game. Name and one of Boot and Start are required.
type Engine struct {
	// Name is the backend's, and starts the name of each of its own tools.
	Name string
	// Instructions teach an agent this engine's expressions and options, in a few lines.
	Instructions string
	// Language is that of its expressions, such as "Lua".
	Language string
	// CountsFromZero says how that language numbers the items of a list, for the paths in results.
	CountsFromZero bool
	// Claims are the games that game_boot brings here: a file's name, as "*.p8"; a folder by a file in
	// it, as "*/project.godot"; or "http://" for a loopback URL. Without any, the engine's tools are
	// listed under its own name.
	Claims []string
	// Noun is what a game's file is called. With "cart", NAME_boot takes cart_path and each option as an
	// argument of its own. Without a noun it takes what game_boot does.
	Noun string
	// Buttons are one player's, for a game that names none of its own.
	Buttons []string
	// MapsKeys means that a game binds keys to its buttons itself, so the viewer binds none.
	MapsKeys bool
	// PlayButtons are the buttons and keys that a search presses. Default: the game's buttons.
	PlayButtons []string
	// Options is an example of the struct that holds the engine's own boot arguments, tagged as
	// package tool describes. It may be nil.
	Options any
	// Features are the most that its games can do. They decide which tools and arguments there are
	// under the engine's own name. What one game can do is asked of that game.
	Features Features
	// MemorySize is the number of addresses that can be peeked. Without it, each game says where its RAM ends.
	MemorySize int
	// Footprint is about how many bytes its runners share, as a browser's, besides those of [Abilities].
	Footprint int
	// Advice ends the refusal for a game that lacks one of the Features: `; boot it with ...`.
	Advice string
	// RunsAsUser means that a game can do all that the user can, and so can an expression or an edit. A
	// replay that has any is then opened only from the game's own project, or if this user saved it.
	RunsAsUser bool
	// Project returns the folder of the project that a game is in, for that rule, or "" for a game that is
	// a file on its own. Default: [FolderOf].
	Project func(gamePath string) string
	// Samples are the games that come with the engine, by the name that boots them.
	Samples map[string]Sample
	// Refinements adjust the arguments of the tools under the engine's own name, by the tool's name.
	Refinements map[string][]tool.Refinement

	// Boot starts a game in this process and runs its frame 0. Its error refuses the call: a game that
	// starts and then fails should be returned, in the state [Failed]. Boot may fill in defaults in the
	// launch's Options, and they are recorded as it leaves them.
	Boot func(Launch, *Files, *Output) (Game, error)
	// Start is Boot for a [Runner], and is used in its place. It returns what frame 0 came to. It may
	// take as long as it needs: ctx ends only once the runner is no longer wanted, and does not bound
	// the runner's life. Several may run at once.
	Start func(context.Context, Boot) (Runner, Ran, error)
	// Disk returns the function through which a game at a path reads, and so decides what it may
	// read. By default that is any regular file of at most [MaxFileSize].
	Disk func(gamePath string) func(path string) ([]byte, error)
	// SourceOf, unless it is nil, returns the text of a file that holds code in another form, and any other as it is.
	SourceOf func(name string, data []byte) []byte
	// Exports make the game into a new file, by its extension in lower case, such as ".p8".
	Exports map[string]func(Launch, *Files) ([]byte, error)
}

// StartRunner starts a game by whichever of Start and Boot the engine has.
func (e *Engine) StartRunner(ctx context.Context, boot Boot) (Runner, Ran, error) {
	if e.Start != nil {
		return e.Start(ctx, boot)
	}
	return e.FrameByFrame(ctx, boot, e.Boot)
}

// Features is a set of things that games can do.
type Features uint

// The features.
const (
	Expressions Features = 1 << iota
	Edits
	RAM
	Writes
	Profiles
	Breakpoints
	SecondPlayer
	Mouse
	Keyboard
	Coverage
	Snapshots
	Typing       // text can be typed
	MouseTargets // the mouse can be put on a thing by its name
	MouseCapture // the mouse can move by a distance, as a captured pointer does
	Touch
	Sticks
	Views // it can be seen in other ways than its picture
	Audio // its sound can be had

	// Devices are the features that are kinds of input.
	Devices = SecondPlayer | Mouse | Keyboard | Typing | MouseTargets | MouseCapture | Touch | Sticks
)

// Has reports whether the set holds all of some features.
func (f Features) Has(features Features) bool { return f&features == features }

// Sample is a game that comes with its engine.
type Sample struct {
	// FileName is the path of its launch, which is the only kind of path that is relative.
	FileName string
	// Data is the file. A game of several files has them in FS instead, FileName among them.
	Data []byte
	FS   fs.FS
}

// Launch is everything that a game starts from, apart from its files.
type Launch struct {
	// Path is a file's or a folder's whole path, a loopback URL, or a sample's FileName.
	Path string    `json:"path"`
	Seed int       `json:"seed"`
	Date time.Time `json:"date"`
	// Options points to a struct of the type of [Engine.Options].
	Options any `json:"options,omitempty"`
	// IsCheck means that the game gets no input and is never looked at: only its status and its
	// output count.
	IsCheck bool `json:"-"`
}

// Boot is what a [Runner] starts from.
type Boot struct {
	Launch
	Files  *Files
	Output *Output
	// Probe looks inside frame 0.
	Probe Probe
	// IsInspected means that this runner will be given probes. See [Abilities.NeedsInspection].
	IsInspected bool
	// IsFirst means that no runner has booted these files before. See [Batch.IsFirst].
	IsFirst bool
}
