package verbs

import (
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Destination is a frame that has been played.
type Destination struct {
	Frame  *int `json:"frame" help:"negative counts back" doc:"Default: the branch's last."`
	Branch *int `json:"branch" min:"0" doc:"Default: the current one."`
}

// SeekArgs are those of [Seek].
type SeekArgs struct {
	SessionArg
	Destination
	PictureArgs
}

// Seek moves a session.
var Seek = Verb[SeekArgs]{About: About{Spec: tool.Spec{
	Name:        "seek",
	Description: "Go to any frame played. Stepping from the past starts a branch; nothing is lost.",
	Doc: "Returns the status, with `branches: [{branch, parent, from, to}]` once there are several: at most 50, the first and the newest. " +
		"The edits made at a frame are part of it. A seek that is `incomplete` leaves the session where it was, and the same call again goes on.",
}}}

// TraceArgs are those of [Trace].
type TraceArgs struct {
	SessionArg
	Watch []string `json:"watch" required:"true" min:"1" max:"64" help:"expressions"`
	RangeArgs
	Plot bool `json:"plot" doc:"Adds a picture of the numbers over the frames."`
}

// Trace follows expressions through the past.
var Trace = Verb[TraceArgs]{About: About{
	Spec: tool.Spec{
		Name: "trace", Description: "How expressions changed over past frames.", ReadOnly: true,
		Doc: "Returns `{changes: [{frame, values}]}`: the first frame, and each at which a value changed. " +
			"An expression that fails at some frames has `\"[error: ...]\"` there; one that fails at all of them is refused. " +
			"When there are too many changes, the first and the last are kept and `truncated` counts the rest. " +
			"Over 200 changes of nothing but numbers also give `series: {from, every, values, min, max}`, with each expression's values as a list. One that is `incomplete` says in `to` how far it got.",
	},
	Needs: game.Expressions, Instead: "look at past frames with TOOL_seek",
}}

// WhyQuestion names what was written.
type WhyQuestion struct {
	Value       string `json:"value" help:"a dotted path"`
	Addr        *int   `json:"addr" min:"0"`
	Pixel       []int  `json:"pixel" min:"2" max:"2" help:"[x, y]"`
	Limit       int    `json:"limit" default:"5" min:"1" max:"50"`
	ChangesOnly bool   `json:"changes_only" doc:"Leave out writes of the value that was already there."`
}

// WhyArgs are those of [Why].
type WhyArgs struct {
	SessionArg
	WhyQuestion
}

// Why finds writes.
var Why = Verb[WhyArgs]{About: About{
	Spec: tool.Spec{
		Name: "why", Description: "Which lines last wrote a value or a RAM address, or drew a pixel. Searches the past.", ReadOnly: true,
		Doc: "Returns `{writes: [{frame, file, line, source, stack, old, new}], searched_from}`, newest first. " +
			"`call` is the built-in function that wrote, with its arguments, and `edit` the code of the `TOOL_eval` that did. " +
			"For a `value` that starts at a local of the paused or failed function, `path` is the one that was followed. " +
			"When it is `incomplete`, the same call again goes on.",
	},
	Needs: game.Writes, Instead: "find the frame of the change with TOOL_trace",
}}

// DebugArgs are those of [Debug].
type DebugArgs struct {
	SessionArg
	Action string `json:"action" required:"true" enum:"break,clear,continue,next,into,out,stack"`
	game.Breakpoint
	PictureArgs
}

// Debug pauses inside frames.
var Debug = Verb[DebugArgs]{Refinements: []tool.Refinement{tool.Default("screenshot", "false")}, About: About{
	Spec: tool.Spec{
		Name:        "debug",
		Description: "Set breakpoints, which pause later steps inside a frame; step by line; see the stack and locals, also after a crash.",
		Doc: "Returns the status with `breakpoints` and, at a break or a crash, `at: {file, line, source, stack, locals, upvalues, reason}`.\n\n" +
			"| action | does |\n|---|---|\n" +
			"| `break` | Adds a breakpoint, `at` a line or a function or `on_write` to a path. |\n" +
			"| `clear` | Removes that breakpoint or, given neither, all. |\n" +
			"| `continue` | Runs to the next break or the end of the frame. In the past, it replays what was recorded up to a break. |\n" +
			"| `next`, `into`, `out` | Run to the next line: over calls, into them, or out of this function. Between frames they start the next one. |\n" +
			"| `stack` | Changes nothing. |",
	},
	Needs: game.Breakpoints, Instead: `stop between frames with "until" in TOOL_step`,
}}

// ProfileArgs are those of [Profile].
type ProfileArgs struct {
	SessionArg
	RangeArgs
}

// Profile says where the time goes.
var Profile = Verb[ProfileArgs]{About: About{
	Spec: tool.Spec{
		Name: "profile", Description: "CPU cost by function and line over past frames, the worst frames, and lines never run.", ReadOnly: true,
		Doc: "Returns `{frames, cpu, over_budget, worst_frames, functions, lines, never_run}`. A cost of 1 is all of a frame's time " +
			"on the real hardware, and costs are averages over the frames. A function's `self` is its own lines and `total` includes its calls. " +
			"Frame 0 counts only towards `never_run`, and its cost is `boot_cpu`. One that is `incomplete` has no `never_run`.",
	},
	Needs: game.Profiles, Instead: "use the engine's own profiler",
}}

// Reload proves a fix.
var Reload = Verb[SessionPictureArgs]{About: About{Spec: tool.Spec{
	Name:        "reload",
	Description: "After editing the GAME: replay the same inputs through it, and report the first frame that differs.",
	Doc: "It plays the whole branch, and returns the status with `diverged_at`, the first frame whose picture, log, state or variables differ, or null; " +
		"`differences: [{what, before, after}]` at that frame; and `picture_diverged_at`. If the GAME had failed, `error_gone` says " +
		"whether it now gets through. `error_ahead: {frame, error}` is a failure after the session's frame. " +
		"When the pictures differ, three more follow the screenshot: before, after and difference. Every branch is kept. " +
		"If the edit does not compile, or the call is `incomplete`, the result is an error with `reloaded: false`, and the session stays as it was. " +
		"The same call again goes on from `compared_to`.",
	Destructive: true,
}}}

// FileArgs say what file to make.
type FileArgs struct {
	Path     string   `json:"path" required:"true" help:"NAME.replay.json, .gif, .png or .wav"`
	Expect   []string `json:"expect" max:"64" help:"expressions whose present values the replay checks"`
	Pictures *bool    `json:"pictures" help:"false: do not check every frame's picture" doc:"Default: true, unless the game has failed or the play has a goal."`
	From     *int     `json:"from" min:"0" help:"a GIF's or WAV's first frame" doc:"Default: 30 seconds back."`
	Scale    int      `json:"scale" min:"1" max:"4" doc:"A GIF's or a PNG's pixels for each of the game's. Default: as for a screenshot."`
}

// SaveArgs are those of [Save].
type SaveArgs struct {
	SessionArg
	FileArgs
}

// Save writes a file.
var Save = Verb[SaveArgs]{About: About{Spec: tool.Spec{
	Name:        "save",
	Description: "Save the play up to this frame as a replay, which TOOL_boot opens and `playhead test` runs, or as a GIF, PNG or WAV.",
	Doc: "Returns `{path, frame}`, with `values` for `expect`, `from` for a GIF or a WAV, and `seconds` for a WAV, which only PICO-8's builtin engine makes. The replay of a failed session adds " +
		"`fails_until_fixed: true`. One that is `incomplete` is an error with `saved: false`, and the same call again goes on. " +
		"Only a file that Playhead wrote is replaced. See [Replays](replays.md).",
	Destructive: true,
}}}
