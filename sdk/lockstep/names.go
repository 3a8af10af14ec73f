package lockstep

import (
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
)

// What an engine declares, and what its games are given. Package game describes each.
type (
	Engine   = game.Engine
	Features = game.Features
	Sample   = game.Sample
	Launch   = game.Launch
	Files    = game.Files
	Output   = game.Output
	Input    = game.FrameInput
	Pointer  = game.Pointer
)

// A game, and what else it may be.
type (
	Game           = game.Game
	Saver          = game.Saver
	Digester       = game.Digester
	Evaluator      = game.Evaluator
	BatchEvaluator = game.BatchEvaluator
	NameChecker    = game.NameChecker
	Lister         = game.Lister
	Editor         = game.Editor
	Memory         = game.Memory
	Budgeter       = game.Budgeter
	Comparer       = game.Comparer
	Surveyor       = game.Surveyor
	Hurrier        = game.FrameLimiter
	Restarter      = game.Restarter
	Coverer        = game.Coverer
	WriteFinder    = game.WriteFinder
	Profiler       = game.Profiler
	Debugger       = game.Debugger
	Speaker        = game.Speaker
)

// What those take and give.
type (
	Status       = game.Status
	State        = game.State
	GameError    = game.Error
	Snapshot     = game.Snapshot
	Malformed    = game.Malformed
	Budget       = game.Budget
	Difference   = game.Difference
	Variable     = game.Variable
	Line         = game.Line
	Target       = game.Target
	Write        = game.Write
	Costs        = game.Costs
	FunctionCost = game.FunctionCost
	LineCost     = game.LineCost
	Breakpoint   = game.Breakpoint
	Motion       = game.Motion
	Position     = game.Position
	Sound        = game.Sound
)

// The features, the states and the motions.
const (
	Expressions  = game.Expressions
	Edits        = game.Edits
	RAM          = game.RAM
	Writes       = game.Writes
	Profiles     = game.Profiles
	Breakpoints  = game.Breakpoints
	SecondPlayer = game.SecondPlayer
	Mouse        = game.Mouse
	Keyboard     = game.Keyboard
	Typing       = game.Typing
	Audio        = game.Audio

	Ready  = game.Ready
	Break  = game.Break
	Ended  = game.Ended
	Failed = game.Failed

	Continue = game.Continue
	Next     = game.Next
	Into     = game.Into
	Out      = game.Out
)

// The limits.
const (
	MaxFileSize    = game.MaxFileSize
	MaxBreakpoints = session.MaxBreakpoints
	MaxGIFFrames   = picture.MaxGIFFrames
)
