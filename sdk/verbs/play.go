package verbs

import (
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// MaxSteps is how many steps [Play] takes.
const MaxSteps = 200

// StepArg is frames with one input.
type StepArg struct {
	game.Input
	Frames int    `json:"frames" default:"1" min:"1" max:"36000"`
	Pilot  string `json:"pilot,omitempty" help:"expression giving each frame's buttons or input" doc:"It runs before each frame. The timeline keeps the inputs that it gave."`
}

// ObserverArgs say when to stop and what to report.
type ObserverArgs struct {
	Until string   `json:"until" help:"expression: stop early, after the first frame where it holds"`
	Watch []string `json:"watch" max:"64" help:"expressions to report at the end"`
}

const playDoc = "Returns the status, with `reached` for `until` and `values` for `watch`. " +
	"A button held in two steps in a row is one press. " +
	"An expression that fails refuses the call, and the frames are taken back. After an error in the GAME itself, it has `\"[error: ...]\"` instead."

// StepArgs are those of [Step].
type StepArgs struct {
	SessionArg
	StepArg
	ObserverArgs
	PictureArgs
}

// Step plays frames.
var Step = Verb[StepArgs]{
	About:       About{Spec: tool.Spec{Name: "step", Description: "Hold buttons and run frames.", Doc: playDoc}},
	Refinements: []tool.Refinement{tool.After("frames", "buttons")},
}

// PlayArgs are those of [Play].
type PlayArgs struct {
	SessionArg
	Steps []StepArg `json:"steps" required:"true" min:"1" max:"200"`
	ObserverArgs
	Strip int `json:"strip" min:"0" max:"24" help:"show this many frames side by side" doc:"They are evenly spaced and end on the last. The result lists them in \u0060strip\u0060."`
	PictureArgs
}

// Play plays several steps.
var Play = Verb[PlayArgs]{
	About:       About{Spec: tool.Spec{Name: "play", Description: "Run a list of steps in one call.", Doc: playDoc}},
	Refinements: []tool.Refinement{tool.After("steps[].frames", "buttons")},
}

// ScreenArgs are those of [Screen].
type ScreenArgs struct {
	SessionArg
	Crop []int  `json:"crop" min:"4" max:"4" help:"[x, y, w, h]" doc:"In the game's pixels. \u0060screen\u0060 is still that of the whole picture."`
	Show string `json:"show" help:"another view, of those that boot lists" doc:"Such as Godot's \u0060collisions\u0060. \u0060crop\u0060 is then in its pixels."`
	PictureArgs
}

// Screen shows the game.
var Screen = Verb[ScreenArgs]{About: About{Spec: tool.Spec{
	Name: "screen", Description: "See the current frame.", Doc: "Returns the status and the picture.", ReadOnly: true,
}}}

// ReadArgs are those of [Read].
type ReadArgs struct {
	SessionArg
	Globals []string `json:"globals" max:"64" help:"dotted paths or expressions; omit to list the game's variables"`
	Depth   int      `json:"depth" default:"1" min:"0" max:"16" doc:"How many levels of tables to open."`
}

// Read evaluates expressions.
var Read = Verb[ReadArgs]{About: About{
	Spec:  tool.Spec{Name: "read", Description: "Read variables. Never changes the game.", Doc: "Returns `{values: {path: value}}`.", ReadOnly: true},
	Needs: game.Expressions, Instead: "look with TOOL_screen",
}}

// PeekArgs are those of [Peek].
type PeekArgs struct {
	SessionArg
	Addr int `json:"addr" required:"true" min:"0" help:"a number, or hex as \"0x6000\""`
	Len  int `json:"len" default:"64" min:"1" max:"4096"`
}

// Peek reads RAM.
var Peek = Verb[PeekArgs]{About: About{
	Spec: tool.Spec{
		Name: "peek", Description: "Read RAM as hex.", ReadOnly: true,
		Doc: "Returns `{rows: [\"0x6000: 00 1f ...\"]}`, 16 bytes a row. It stops at the end of memory.",
	},
	Needs: game.RAM, Instead: "read variables with TOOL_read",
}}

// EvalArgs are those of [Eval].
type EvalArgs struct {
	SessionArg
	Code string `json:"code" required:"true" doc:"Statements, or an expression. At most 64 KB."`
	Keep bool   `json:"keep" default:"true" doc:"With false, the values and the picture are returned, and then the game is as it was."`
	PictureArgs
}

// Eval runs code.
var Eval = Verb[EvalArgs]{About: About{
	Spec: tool.Spec{
		Name: "eval", Description: "Run code in the GAME and keep its effects.",
		Doc: "Returns the status, with what the code returned in `values`. The code becomes an edit on the timeline. " +
			"Code that fails is refused and changes nothing. Inside a paused or failed frame, no effect is kept.",
	},
	Needs: game.Edits, Instead: "edit its files, and use TOOL_reload",
}}

// SourceArgs are those of [Source].
type SourceArgs struct {
	SessionArg
	File string `json:"file" doc:"As errors and the list name it."`
	From int    `json:"from" min:"1" doc:"The first line."`
	To   int    `json:"to" min:"1" doc:"The last line."`
	Find string `json:"find" doc:"Plain text, in any letter case."`
}

// Source shows code.
var Source = Verb[SourceArgs]{About: About{
	Spec: tool.Spec{
		Name: "source", Description: "List, show or search the source as it was booted.", ReadOnly: true,
		Doc: "Returns `{files}`, or `{file, lines}` for a `file`, or `{matches}` for `find`. It has the text files that the GAME has read so far. " +
			"`truncated` counts the rows past 20 KB, and a line is cut at 300 bytes.",
	},
	Needs: game.Expressions, Instead: "open its files",
}}
