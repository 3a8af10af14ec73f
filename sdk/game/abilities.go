package game

import (
	"context"
	"encoding/json"
	"image"
)

// Abilities are what one [Runner] can do besides running frames. A function that is nil is one that it
// lacks. Apart from Edit, Restore and Return, none may change what the game does. When one's ctx ends, it gives
// up with an error.
type Abilities struct {
	// Features has the [Devices] that it takes, [Audio], and the probes: [Writes], [Profiles], [Breakpoints]
	// and [Coverage]. The other features follow from the functions.
	Features Features
	// Buttons and PlayButtons, unless they are nil, replace the engine's.
	Buttons, PlayButtons []string
	// Footprint is about how many bytes of memory the runner takes.
	Footprint int
	// HasCostlyPictures leaves "screen" out of a result that has no picture.
	HasCostlyPictures bool
	// Size, unless it is zero, is that of the picture, which then need not be taken to find it out.
	Size image.Point
	// Screen returns the [Checksum] of the picture, where that costs less than the picture does.
	Screen func(context.Context) (uint32, error)
	// Views name the other ways to see the game, such as "map", and View draws one of them.
	Views []string
	View  func(ctx context.Context, name string) (image.Image, error)
	// Painters returns at most limit of the things that make a pixel of the picture, topmost first. It is
	// for an engine that draws a scene, where no line of the game writes a pixel, and is asked in place of a probe.
	Painters func(ctx context.Context, pixel image.Point, limit int) ([]Write, error)

	// Evaluate returns a value for each expression. It brings until, watch and pilot too.
	Evaluate func(context.Context, Question) ([]Value, error)
	// CheckNames refuses an expression with a name that is nowhere in the game, and offers the nearest.
	// It is for a language in which such a name has a value, such as nil.
	CheckNames func(ctx context.Context, expression string) error
	// Variables returns the game's own variables as one object, with depth levels of what they contain.
	Variables func(ctx context.Context, depth int) (json.RawMessage, error)
	// VariablesSum returns a checksum of Variables that is much quicker to get, or nil if it has none. Where
	// two runners' are the same, so are their variables.
	VariablesSum func(ctx context.Context, depth int) (*uint32, error)
	// Glance is Variables for a caller that asks at frame after frame, where that would cost too much. It may
	// be late to list a new variable, but two runs that are alike, and are asked alike, give the same.
	Glance func(ctx context.Context, depth int) (json.RawMessage, error)
	// Edit runs code and keeps its effects. Code that fails is refused.
	Edit func(ctx context.Context, code string, probe Probe) (Ran, error)
	// UndoesEdits means that code which fails, or runs inside a frame, leaves no effect. Otherwise the
	// runner is replaced after such code.
	UndoesEdits bool
	// Peek returns RAM, and fewer bytes than length at its end.
	Peek func(ctx context.Context, addr, length int) ([]byte, error)
	// Budgets returns the most that the game has used so far of each thing that its machine limits.
	Budgets func(context.Context) ([]Budget, error)
	// Hazards says, a line each, what the game has done that may keep it from repeating.
	Hazards func(context.Context) ([]string, error)

	// Save copies the game's state, and may use the memory of old unless that is nil. Restore returns to a
	// snapshot of any runner of the same boot. Without them, the past is had by replaying.
	Save    func(ctx context.Context, old Snapshot) (Snapshot, error)
	Restore func(context.Context, Snapshot) (Status, error)

	// Mark and Return spare a search the boots of a game that cannot save. Mark keeps the state inside this
	// runner, in a numbered slot, and Return goes back to that. Either may refuse. They may be inexact, as
	// each find is checked on a new runner.
	Mark, Return func(ctx context.Context, slot int) error

	// NeedsInspection reports whether a probe works only in a runner that was booted with
	// [Boot.IsInspected], as when the game's source must be rewritten for it. By default none does.
	NeedsInspection func(Probe) bool
	// CheckBreakpoint returns one as it would take effect, or refuses it. A path that starts at a local
	// of the paused function becomes one that means the same outside it.
	CheckBreakpoint func(context.Context, Breakpoint) (Breakpoint, error)
	// Position returns nil unless the state is [Break], or [Failed] inside the game's code.
	Position func(context.Context) (*Position, error)
	// Lines returns every line that can run, in order, of all the code that has been loaded.
	Lines func(context.Context) ([]Line, error)
	// Originals returns the text of each file that the running code was compiled from, by the name that a
	// [Line] has. Other source is shown as it was read.
	Originals func(context.Context) (map[string]string, error)
	// Differences returns at most limit of the variables that have another value in after. Without it,
	// the Variables of the two are compared.
	Differences func(ctx context.Context, after Runner, limit int) ([]Difference, error)

	// Survey appends the game's variables as a search tells states apart by them. Without it, a search
	// uses Variables, or else each byte of RAM.
	Survey func(ctx context.Context, into []Variable) ([]Variable, error)
	// PathsOf returns expressions for the X and the Y of a [Variable.Thing] of the last Survey.
	PathsOf func(thing uint32) (x, y string)
	// Fingerprint, with Save, returns a hash of all that can bear on later frames. ok is false if the frames
	// since the last call went by something that the hash leaves out, such as the time.
	Fingerprint func() (hash uint64, ok bool)
	// LimitFrames has the game decide that a frame never ends after that share of the usual work.
	LimitFrames func(share float64)
}

// Has reports whether the runner has all of some features.
func (a *Abilities) Has(features Features) bool {
	all := a.Features
	for _, f := range [...]struct {
		feature Features
		isThere bool
	}{{Expressions, a.Evaluate != nil}, {Edits, a.Edit != nil}, {RAM, a.Peek != nil}, {Snapshots, a.Save != nil}, {Views, len(a.Views) > 0}} {
		if f.isThere {
			all |= f.feature
		}
	}
	return all.Has(features)
}

// QuickVariables returns Glance if there is one, and otherwise Variables.
func (a *Abilities) QuickVariables() func(context.Context, int) (json.RawMessage, error) {
	if a.Glance != nil {
		return a.Glance
	}
	return a.Variables
}

// Question is expressions to evaluate.
type Question struct {
	Expressions []string
	// Depth is how many levels of what a value contains it comes with.
	Depth int
	// IsRough allows what makes it quicker: errors that do not say why, and one expression seeing the
	// side effects of another.
	IsRough bool
}

// Snapshot is a game's whole state.
type Snapshot interface {
	// Size is about how many bytes it holds.
	Size() int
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

// Difference is one thing that two runs disagree on.
type Difference struct {
	What   string          `json:"what"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

// Variable is something that a game holds, as a search sees it. Its numbers are hashes.
type Variable struct {
	// Name is the same for the items of one list, which Item tells apart.
	Name, Item, Value uint32
	// IsFlag marks a value of a kind that has few, such as true or 1. IsPlace marks a position.
	IsFlag, IsPlace bool
	// Thing, unless it is 0, says what sort of thing is at X and Y, wherever it is in its list.
	Thing uint32
	X, Y  float32
}
