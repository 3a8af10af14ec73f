package game

import (
	"cmp"
	"encoding/json"
	"image"
)

// Probe is what looks inside the frames of a batch, a boot or an edit. It must not change what the game
// does. A runner gets only the kinds that its [Abilities.Features] name. Under a probe, a runner whose
// ctx ends may stop inside a frame, in the state [Break].
type Probe struct {
	// Writes asks for [Findings.Writes].
	Writes *Target
	// Profile asks for [Findings.Costs] and [Findings.FrameCosts].
	Profile bool
	// Cover asks for [Findings.Reached]. Once it has been set, it is set for the rest of the runner's life.
	Cover bool
	// Breakpoints pause the game, and so does the end of a Motion.
	Breakpoints []Breakpoint
	Motion      Motion
	// PauseAt pauses the last frame exactly where the [Status.Pause] of another runner says.
	PauseAt json.RawMessage
}

// IsZero reports whether it looks at nothing.
func (p *Probe) IsZero() bool {
	return p.Writes == nil && !p.Profile && !p.Cover && len(p.Breakpoints) == 0 && p.Motion == "" && p.PauseAt == nil
}

// Findings are what a [Probe] found.
type Findings struct {
	// Writes are the last [Target.Limit] of them, oldest first.
	Writes []FrameWrite
	Costs  Costs
	// FrameCosts has the cost of each frame, or that of the boot.
	FrameCosts []float64
	// Reached are the lines that ran for the first time in the runner's life.
	Reached []Line
}

// Line is a line of a game's source.
type Line struct {
	File string `json:"file,omitempty"`
	// Line is as an editor shows that file.
	Line   int    `json:"line,omitempty"`
	Source string `json:"source,omitempty"`
}

// CompareLines puts lines in order: by file, by number, and the parts of a long one by their text.
func CompareLines(a, b Line) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Source, b.Source))
}

// Target is something that a game writes to. Exactly one of the first three fields is set.
type Target struct {
	Path  string
	Addr  *int
	Pixel *image.Point
	// ChangesOnly leaves out the writes of the value that was already there.
	ChangesOnly bool
	// Limit is how many of the last writes are wanted.
	Limit int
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

// FrameWrite is a write and the frame that made it.
type FrameWrite struct {
	Frame int `json:"frame"`
	Write
}

// Costs is what code would cost on the game's own hardware. A cost of 1 is all of one frame's time.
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
	Continue Motion = "continue" // it does not pause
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
