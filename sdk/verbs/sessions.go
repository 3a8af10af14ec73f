package verbs

import (
	"encoding/json"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// GameArgs say what to boot.
type GameArgs struct {
	Path    string          `json:"path" required:"true" help:"a file, folder, loopback URL or replay, or \"demo\""`
	Backend string          `json:"backend" doc:"Settles which of two backends boots the path, and whose demo it is. Default: the one that claims it, and pico8 for demo."`
	Options json.RawMessage `json:"options" doc:"The engine's own."`
	// Inline has the options, under an engine's own name, when each is an argument.
	Inline any `json:",inline"`
}

// BootArgs are those of [Boot].
type BootArgs struct {
	GameArgs
	Seed *int32 `json:"seed" doc:"Seeds the game's random numbers. Default: one is chosen, and returned."`
	PictureArgs
}

// Boot opens a session.
var Boot = Verb[BootArgs]{About: About{Spec: tool.Spec{
	Name:        "boot",
	Description: "Start a GAME in a new session, paused at frame 0.",
	Doc: "Returns the status, with `seed`. `game_boot` adds `backend`, `width`, `height`, `buttons`, `inputs` (what a step may hold), `language`, `can` (the tools that serve it), `views` if `TOOL_screen` can `show` any, and `help`. " +
		"A GAME with an error in its code still opens a session, so that `TOOL_reset` can try it again. " +
		"A boot that outlasts the call has the state `loading`: later calls wait for it, or say the same. " +
		"A [replay file](replays.md) opens at its last frame, with all its history, and adds `replay: {changed_files, differences}`.",
}}}

// CheckArgs are those of [BootCheck].
type CheckArgs struct {
	GameArgs
	Seconds float64 `json:"seconds" default:"8" min:"2" max:"30" help:"of game time"`
}

// TimeLimit implements [tool.TimeLimiter], for an engine that cannot run faster than the clock.
func (a CheckArgs) TimeLimit() time.Duration {
	const toStart = 10 * time.Second
	return toStart + time.Duration(a.Seconds*float64(time.Second))
}

// BootCheck tries a game.
var BootCheck = Verb[CheckArgs]{About: About{Spec: tool.Spec{
	Name:        "boot_check",
	Description: "Run a GAME twice with no input and no session, and report any error.",
	Doc: "Returns `{ok, frame, error, repeats, budgets, log}`, as an error when it is not `ok`. The seed is 1. " +
		"When `repeats` is false, `drift` has the first `frame` that differs and the likely `cause`. " +
		"`budgets` has `{used, limit}` for each thing that the real machine limits. A check that is `incomplete` is never `ok`.",
	ReadOnly: true,
}}}

// SessionPictureArgs are those of a verb that needs only a session, and shows it.
type SessionPictureArgs struct {
	SessionArg
	PictureArgs
}

// Reset starts a session again.
var Reset = Verb[SessionPictureArgs]{About: About{Spec: tool.Spec{
	Name:        "reset",
	Description: "Read the GAME from disk again and restart it with the same seed.",
	Doc:         "Returns the status, as `TOOL_boot` does. What was played is forgotten. If the GAME cannot be read, the session stays as it was.",
	Destructive: true,
}}}

// Sessions lists them.
var Sessions = Verb[struct{}]{About: About{Spec: tool.Spec{
	Name:        "sessions",
	Description: "List your sessions, and stored ones that naming resumes.",
	Doc:         "Returns `{sessions: [{session_id, path, frame, state}]}`, oldest first, with those that can be [resumed](sessions.md#resuming) under `stored`. `game_sessions` adds each one's `backend`; under an engine's own name, `path` is named as in its boot.",
	ReadOnly:    true,
}}}

// Shutdown closes a session.
var Shutdown = Verb[SessionArg]{About: About{Spec: tool.Spec{
	Name:        "shutdown",
	Description: "Close a session, and remove it from the store.",
	Doc:         "Returns the sessions that are left, as `TOOL_sessions` does.",
	Destructive: true,
}}}

// CallArgs are those of [Call].
type CallArgs struct {
	SessionArg
	Tool      string          `json:"tool" required:"true" help:"one that boot lists in \"tools\""`
	Arguments json.RawMessage `json:"arguments"`
}

// Call reaches an engine's own tools.
var Call = Verb[CallArgs]{About: About{Spec: tool.Spec{
	Name:        "call",
	Description: "Use one of an engine's own extra tools.",
	Doc:         "Returns what that tool does. A wrong `tool` is refused with the list of them, and a wrong argument with those that it takes.",
}}}
