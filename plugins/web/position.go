package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
)

// mostUpvalues is how many variables from around a function its position has.
const mostUpvalues = 30

func (r *runner) position(ctx context.Context) (*game.Position, error) {
	r.ctx = ctx
	d, failure := &r.debugger, r.status.Error
	switch {
	case d.paused != nil:
		position := r.positionOf(d.paused)
		position.Reason = d.reason
		return position, r.err
	case failure == nil || failure.File == "":
		return nil, r.err
	}
	position := game.Position{Line: game.Line{File: failure.File, Line: failure.Line, Source: failure.Source}, Stack: failure.Stack}
	if d.crash != nil && d.crash.File == failure.File && d.crash.Line.Line == failure.Line {
		position.Locals, position.Upvalues = d.crash.Locals, d.crash.Upvalues
	}
	return &position, r.err
}

// ownFrame returns the innermost call of the game's own code, or else the innermost of all.
func (r *runner) ownFrame(p *pause) callFrame {
	return p.CallFrames[max(slices.IndexFunc(p.CallFrames, func(frame callFrame) bool {
		script := r.scripts().ByID(frame.Location.ScriptID)
		return script != nil && !script.PlaceOf(frame.Location.Point).IsLibrary
	}), 0)]
}

// variable is one that a paused function sees.
type variable struct {
	generated string
	value     json.RawMessage
	isLocal   bool
}

// variablesOf returns a call's, by their names in the source. Globals are not among them.
func (r *runner) variablesOf(frame callFrame) map[string]variable {
	scopes := slices.DeleteFunc(slices.Clone(frame.ScopeChain), func(s scope) bool { return s.Type == "global" || s.Type == "script" || s.Type == "with" })
	var objects []any
	var described []map[string]string
	for _, s := range scopes {
		objects = append(objects, s.Object)
	}
	r.ask("describeScopes", &described, objects...)
	all, isLocal, renamed := map[string]variable{}, true, map[string]string{}
	if i, script := slices.IndexFunc(scopes, func(s scope) bool { return s.Type == "local" }), r.scripts().ByID(frame.Location.ScriptID); i >= 0 && script != nil {
		renamed = script.SourceNames(scopes[i].StartLocation.Point, scopes[i].EndLocation.Point)
	}
	for i, values := range described {
		isLocal = isLocal && scopes[i].Type != "closure" && (scopes[i].Type != "module" || frame.FunctionName == "")
		for generated, value := range values {
			name := cmp.Or(renamed[generated], generated)
			if _, isHidden := all[name]; !isHidden {
				all[name] = variable{generated, json.RawMessage(value), isLocal}
			}
		}
		isLocal = isLocal && scopes[i].Type != "local"
	}
	return all
}

func (r *runner) positionOf(p *pause) *game.Position {
	place, stack := source.Fold(r.callsOf(p.CallFrames))
	position := &game.Position{Line: place.Line, Stack: stack, Locals: map[string]json.RawMessage{}, Upvalues: map[string]json.RawMessage{}}
	frame := r.ownFrame(p)
	variables := r.variablesOf(frame)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if v := variables[name]; v.isLocal {
			position.Locals[name] = v.value
		} else if len(position.Upvalues) < mostUpvalues && !strings.HasPrefix(string(v.value), `"[function`) {
			position.Upvalues[name] = v.value
		}
	}
	if frame.This.ObjectID != "" && frame.This.Description != "Window" {
		values := []pageValue{{JSON: "null"}}
		r.ask("describeAll", &values, 1, frame.This)
		position.Locals["this"] = json.RawMessage(cmp.Or(values[0].JSON, "null"))
	}
	return position
}

// inPause returns the command that evaluates code where the game is paused.
func (r *runner) inPause(e *expression, isGuarded bool) params {
	frame := r.ownFrame(r.debugger.paused)
	variables := r.variablesOf(frame)
	keys, renamed := []string{}, ""
	for _, n := range e.names {
		if v, ok := variables[n.key()]; ok && v.generated != n.word {
			renamed += n.word + ": " + v.generated + ","
		} else if !ok {
			keys = append(keys, n.key())
		}
	}
	r.ask("copyNames", nil, keys)
	code := fmt.Sprintf("with (__playhead.copiedNames()) with ({ __proto__: null, %s }) (\n%s\n)%s", renamed, e.code, page.Mark)
	if !isGuarded {
		code = strings.Replace(code, "(\n"+e.code+"\n)", "{\n"+e.code+"\n}", 1)
	}
	return params{"callFrameId": frame.CallFrameID, "expression": code, "throwOnSideEffect": isGuarded}
}

func (r *runner) valueInPause(e *expression, depth int, isGuarded bool) pageValue {
	return r.describe(e, depth, "Debugger.evaluateOnCallFrame", r.inPause(e, isGuarded))
}
