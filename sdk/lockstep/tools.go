package lockstep

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// toolSet is the verbs as tools: either the game_* ones, or those under an engine's own name, which leave
// out what its games never have.
type toolSet struct {
	*Backend
	isOwn bool
	tools []*tool.Tool
}

func (b *Backend) tools(isOwn bool) []*tool.Tool {
	t, e := &toolSet{Backend: b, isOwn: isOwn}, b.engine
	expressions := func(names ...string) []tool.Refinement { return t.omitUnless(game.Expressions, "", names...) }
	var addresses []tool.Refinement
	if e.MemorySize > 0 {
		addresses = append(addresses, tool.Range("addr", 0, float64(e.MemorySize-1)))
	}
	add(t, verbs.Boot, b.boot, t.gameRefinements(true))
	add(t, verbs.Step, b.step, t.stepRefinements(""), expressions("until", "watch"))
	add(t, verbs.Play, b.play, t.stepRefinements("steps[]."), expressions("until", "watch"))
	add(t, verbs.Screen, b.screen, t.omitUnless(game.Views, "", "show"))
	add(t, verbs.Read, b.read)
	add(t, verbs.Peek, b.peek, addresses)
	add(t, verbs.Reset, b.reset)
	add(t, verbs.Shutdown, b.shutdown)
	add(t, verbs.Sessions, b.listSessions)
	add(t, verbs.BootCheck, b.bootCheck, t.gameRefinements(false))
	add(t, verbs.Eval, b.eval)
	add(t, verbs.Source, b.source)
	add(t, verbs.Seek, b.seek)
	add(t, verbs.Trace, b.trace)
	add(t, verbs.Why, b.why, expressions("value"), addresses)
	add(t, verbs.Debug, b.debug)
	add(t, verbs.Profile, b.profile)
	add(t, verbs.Reload, b.reload)
	add(t, verbs.Save, b.save, expressions("expect"))
	add(t, verbs.Explore, b.explore, expressions("goal", "avoid", "maximize", "cells"))
	add(t, verbs.Survey, b.survey)
	if !isOwn {
		add(t, verbs.Call, b.callOwn)
	}
	return t.tools
}

// add declares a verb. The refinements are for the engine's own name.
func add[A any](t *toolSet, verb verbs.Verb[A], handler tool.Handler[A], refinements ...[]tool.Refinement) {
	if !t.isOwn {
		refinements = nil
	} else if refinements = append(refinements, t.engine.Refinements[verb.Name]); !t.engine.Features.Has(verb.Needs) {
		return
	}
	words := t.words(t.isOwn)
	t.tools = append(t.tools, verb.Tool(words, func(ctx context.Context, call *tool.Call, args A) (*tool.Result, error) {
		result, err := handler(ctx, call, args)
		return result, reword(err, verb.About, words)
	}, slices.Concat(refinements...)...))
}

// omitUnless takes arguments out of a tool when the engine lacks a feature.
func (t *toolSet) omitUnless(feature game.Features, prefix string, names ...string) (refinements []tool.Refinement) {
	for _, name := range names {
		if !t.engine.Features.Has(feature) {
			refinements = append(refinements, tool.Omit(prefix+name))
		}
	}
	return refinements
}

// stepRefinements fit the arguments of a step, whose path is prefix, to the engine.
func (t *toolSet) stepRefinements(prefix string) (refinements []tool.Refinement) {
	if e := t.engine; e.Noun != "" {
		refinements = []tool.Refinement{tool.Enum(prefix+"buttons", e.Buttons...), tool.Enum(prefix+"player2", e.Buttons...)}
		if !e.Features.Has(game.MouseTargets) {
			refinements = append(refinements, tool.Require(prefix+"mouse.x"), tool.Require(prefix+"mouse.y"))
		}
	}
	return slices.Concat(refinements,
		t.omitUnless(game.MouseTargets, prefix, "mouse.on"), t.omitUnless(game.MouseCapture, prefix, "mouse.dx", "mouse.dy"),
		t.omitUnless(game.Mouse, prefix, "mouse"), t.omitUnless(game.SecondPlayer, prefix, "player2"),
		t.omitUnless(game.Keyboard, prefix, "keys"), t.omitUnless(game.Typing, prefix, "text"),
		t.omitUnless(game.Touch, prefix, "touches"), t.omitUnless(game.Sticks, prefix, "axes"), t.omitUnless(game.Expressions, prefix, "pilot"),
	)
}

// gameRefinements name the path after the engine's noun, and make each option an argument.
func (t *toolSet) gameRefinements(takesReplays bool) []tool.Refinement {
	e := t.engine
	if e.Noun == "" {
		return nil
	}
	help := fmt.Sprintf("a %s file", e.Noun)
	if takesReplays {
		help = fmt.Sprintf("a %s or a replay file", e.Noun)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Samples)) {
		help += fmt.Sprintf(", or %q", name)
	}
	refinements := []tool.Refinement{tool.Help("path", help), tool.Rename("path", e.Noun+"_path"), tool.Omit("backend"), tool.Omit("options")}
	if e.Options != nil {
		refinements = append(refinements, tool.Inline(e.Options))
	}
	return refinements
}

// pathArgument is the name by which a caller gives a game's path.
func (b *Backend) pathArgument(call *tool.Call) string {
	if isGeneric(call) || b.engine.Noun == "" {
		return "path"
	}
	return b.engine.Noun + "_path"
}
