package verbs

import (
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// LateChecking is how long after its seconds a search may take to check its answer.
const LateChecking = 4 * time.Second

// Aims are what a search is asked for.
type Aims struct {
	Goal     string   `json:"goal" help:"expression to make true; omit to hunt for crashes"`
	Avoid    string   `json:"avoid" help:"expression that must stay false, such as a death"`
	Maximize string   `json:"maximize" help:"number that grows with progress"`
	Cells    []string `json:"cells" max:"16" help:"expressions that tell states apart, such as the player's x and y" doc:"Default: the search finds out what the buttons move."`
	Buttons  []string `json:"buttons" max:"32" help:"the only ones to try"`
}

// Effort is how long a search goes on, and how it starts.
type Effort struct {
	Seconds float64 `json:"seconds" default:"20" min:"0.1" max:"3600" doc:"How long to search. Shrinking and checking the answer may take 4 more, or 34 on an engine that cannot save its state."`
	Seed    int32   `json:"seed" default:"1" doc:"Another gives another search."`
}

// ExploreArgs are those of [Explore].
type ExploreArgs struct {
	SessionArg
	Aims
	Effort
	Apply bool `json:"apply" help:"play the way found; save then keeps the goal as a test"`
	PictureArgs
}

// Duration is how long the search itself may take.
func (a Effort) Duration() time.Duration { return time.Duration(a.Seconds * float64(time.Second)) }

// TimeLimit implements [tool.TimeLimiter].
func (a Effort) TimeLimit() time.Duration { return a.Duration() + LateChecking }

// ReplayChecking is the time more that a search needs when each check of its answer replays from the boot.
const ReplayChecking = 30 * time.Second

// Explore searches.
var Explore = Verb[ExploreArgs]{About: About{Spec: tool.Spec{
	Name:        "explore",
	Description: "Search from this frame for inputs that reach a goal or, without one, crash the GAME. Returns steps for TOOL_play; only apply moves the session.",
	Doc: "Returns `{found, steps, frame, values, frames_tried}` and the picture at the end of the steps, with `error` when they cause one. " +
		"When nothing is found, it adds `ran_out_of` and `covered`, and the steps lead to the best state reached. See [Search](explore.md).",
	MoreTime: ReplayChecking,
}}}

// SurveyArgs are those of [Survey].
type SurveyArgs struct {
	SessionArg
	Question string   `json:"question" required:"true" enum:"reach,stuck,slack"`
	Goal     string   `json:"goal" doc:"An expression. \u0060stuck\u0060 and \u0060slack\u0060 need it."`
	Avoid    string   `json:"avoid" doc:"An expression that ends a try, such as a death."`
	Cells    []string `json:"cells" max:"16" doc:"As for \u0060explore\u0060. The first two numbers place a cell on the map. Default: the position that the buttons move."`
	Buttons  []string `json:"buttons" max:"32" doc:"The only ones to try."`
	Effort
	PictureArgs
}

// Aims returns those of its searches.
func (a SurveyArgs) Aims() Aims {
	return Aims{Goal: a.Goal, Avoid: a.Avoid, Cells: a.Cells, Buttons: a.Buttons}
}

// Survey answers a designer's questions.
var Survey = Verb[SurveyArgs]{About: About{Spec: tool.Spec{
	Name: "survey",
	Description: "From this frame: map where the player can reach, or find where they get stuck, with neither goal nor avoid reachable. " +
		"slack: how early or late each press so far could come.",
	Doc: "`reach` returns `{cells_found, still_growing}` and a heat map, `stuck` returns `{stuck: [{values, steps, proven}]}` and a picture of each, " +
		"and `slack` returns `{presses: [{button, frame, early, late}]}`. The session does not move. See [Surveys](explore.md#surveys).",
	ReadOnly: true, MoreTime: ReplayChecking,
}, Needs: game.Expressions, Instead: "look for crashes with TOOL_explore"}}
