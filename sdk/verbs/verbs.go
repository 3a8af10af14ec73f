package verbs

import (
	"context"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Instructions teach the workflow that all engines share. A tool is named without its prefix, as that
// depends on the client's folder.
const Instructions = `Tools for stepped games start with game_, or with pico8_ in a folder of carts. boot a game ("demo" is bundled), then step or play. ` +
	`It is paused between calls, and the same seed and inputs give the same run. ` +
	`Give many frames with "until" to stop on an event, "watch" to get values back, a "pilot" to react each frame, and screenshot:false when you need no picture. ` +
	`To debug, ask the past: why names the line that wrote a value or drew a pixel; trace and seek go back. ` +
	`After editing the game, reload replays your inputs and reports what changed. ` +
	`Rather than play a level by hand, give explore a goal; with none it hunts for crashes. save keeps play as a test.`

// Verb is one of the tools, whose arguments are an A.
type Verb[A any] struct {
	About
	// Refinements are for what the tags of A cannot say.
	Refinements []tool.Refinement
}

// About is what can be said of a verb without its arguments.
type About struct {
	tool.Spec
	// Needs is what a game must have to serve it, and Instead what to use when it does not.
	Needs   game.Features
	Instead string
}

// Words are what GAME and TOOL_ stand for.
type Words struct{ Noun, Prefix string }

// Generic are the words of the game_* tools.
var Generic = Words{"game", pluginpb.VerbPrefix}

// Fill puts the words into a text.
func (w Words) Fill(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "GAME", w.Noun), "TOOL_", w.Prefix)
}

// Tool returns the verb as a tool, in some words.
func (v Verb[A]) Tool(words Words, handler tool.Handler[A], refinements ...tool.Refinement) *tool.Tool {
	spec := v.Spec
	spec.Description, spec.Doc = words.Fill(spec.Description), words.Fill(spec.Doc)
	return tool.New(spec, handler, append(v.Refinements[:len(v.Refinements):len(v.Refinements)], refinements...)...)
}

// Declared is a verb as it is listed. Its tool checks arguments, and does nothing.
type Declared struct {
	About
	Tool *tool.Tool
}

func (v Verb[A]) about() About { return v.About }

func (v Verb[A]) declared() Declared {
	return Declared{v.About, v.Tool(Generic, func(context.Context, *tool.Call, A) (*tool.Result, error) { return nil, nil })}
}

// inOrder has the verbs as they are listed.
var inOrder = []interface {
	about() About
	declared() Declared
}{Boot, BootCheck, Step, Play, Screen, Read, Peek, Eval, Source, Seek, Trace, Why, Debug, Profile, Reload, Save, Explore, Survey, Reset, Sessions, Shutdown, Call}

// All returns the verbs, in the order in which they are listed.
func All() (all []Declared) {
	for _, v := range inOrder {
		all = append(all, v.declared())
	}
	return all
}

// Abouts is [All] without the work of declaring their arguments.
func Abouts() (all []About) {
	for _, v := range inOrder {
		all = append(all, v.about())
	}
	return all
}

// SessionArg is the argument of every verb that acts on a session.
type SessionArg struct {
	SessionID string `json:"session_id" doc:"Default: the caller's newest session."`
}

// PictureArgs are the arguments of every verb that returns a picture.
type PictureArgs struct {
	Screenshot bool `json:"screenshot" default:"true" doc:"Whether to return the picture."`
	Scale      int  `json:"scale" min:"1" max:"4" doc:"The picture's pixels for each of the game's. Default: 2 while that stays within 640 pixels, else 1."`
}

// RangeArgs are the frames that a question about the past covers, both ends included.
type RangeArgs struct {
	From int  `json:"from" min:"0" doc:"The first frame. Default: 0."`
	To   *int `json:"to" min:"0" doc:"The last frame. Default: the current one."`
}
