package bridge

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
)

// usualMegabytes stands in for the memory of an engine that does not say.
const usualMegabytes = 200

// claim is what one word of a script's "can" brings.
type claim struct {
	features game.Features
	add      func(*Runner, *game.Abilities)
}

var claims = map[string]claim{
	"keys": {features: game.Keyboard}, "text": {features: game.Typing}, "mouse": {features: game.Mouse},
	"mouse_on": {features: game.Mouse | game.MouseTargets}, "mouse_by": {features: game.Mouse | game.MouseCapture},
	"touches": {features: game.Touch}, "axes": {features: game.Sticks}, "player2": {features: game.SecondPlayer},

	"batch": {}, "digest": {},
	"evaluate":    {add: func(r *Runner, can *game.Abilities) { can.Evaluate = r.evaluate }},
	"variables":   {add: func(r *Runner, can *game.Abilities) { can.Variables = r.variables }},
	"sum":         {add: func(r *Runner, can *game.Abilities) { can.VariablesSum = r.variablesSum }},
	"check_names": {add: func(r *Runner, can *game.Abilities) { can.CheckNames = r.checkNames }},
	"edit":        {add: func(r *Runner, can *game.Abilities) { can.Edit = r.edit }},
	"peek":        {add: func(r *Runner, can *game.Abilities) { can.Peek = r.peek }},
	"painters":    {add: func(r *Runner, can *game.Abilities) { can.Painters = r.painters }},
	"hazards":     {add: func(r *Runner, can *game.Abilities) { can.Hazards = r.hazards }},
	"save":        {add: func(r *Runner, can *game.Abilities) { can.Save, can.Restore = r.save, r.restore }},
	"mark":        {add: func(r *Runner, can *game.Abilities) { can.Mark, can.Return = r.withSlot("mark"), r.withSlot("return") }},
	"survey":      {add: func(r *Runner, can *game.Abilities) { can.Survey = r.survey }},

	"writes": {features: game.Writes}, "profile": {features: game.Profiles},
	"cover": {game.Coverage, func(r *Runner, can *game.Abilities) { can.Lines = r.lines }},
	"debug": {game.Breakpoints, func(r *Runner, can *game.Abilities) {
		can.Position, can.CheckBreakpoint = r.position, r.checkBreakpoint
	}},
}

// learn takes in what a script says that it can do.
func (r *Runner) learn(answer *bootAnswer) error {
	can := game.Abilities{Buttons: listOf(answer.Buttons), PlayButtons: answer.PlayButtons, Footprint: usualMegabytes << 20, HasCostlyPictures: true}
	if answer.Megabytes > 0 {
		can.Footprint = answer.Megabytes << 20
	}
	r.can = map[string]bool{}
	for _, word := range answer.Can {
		c, ok := claims[word]
		if !ok {
			return fmt.Errorf(`has %.40q in "can", which takes %s`, word, strings.Join(slices.Sorted(maps.Keys(claims)), ", "))
		}
		if r.can[word], can.Features = true, can.Features|c.features; c.add != nil {
			c.add(r, &can)
		}
	}
	can.Views, can.View = answer.Views, r.view
	if slow := answer.Inspect; len(slow) > 0 {
		can.NeedsInspection = func(p game.Probe) bool {
			isUsed := map[string]bool{
				"writes": p.Writes != nil, "profile": p.Profile, "cover": p.Cover, "debug": len(p.Breakpoints) > 0 || p.Motion != "" || p.PauseAt != nil,
			}
			return slices.ContainsFunc(slow, func(word string) bool { return isUsed[word] })
		}
	}
	r.abilities = can
	return nil
}

type members = map[string]any

func (r *Runner) evaluate(ctx context.Context, q game.Question) ([]game.Value, error) {
	if !r.can["evaluate"] {
		return nil, game.Refuse("%s evaluates no expressions", r.program.Name)
	}
	var answer struct {
		Values []value `json:"values"`
	}
	if err := r.Call(ctx, "evaluate", members{"expressions": listOf(q.Expressions), "depth": q.Depth}, &answer); err != nil {
		return nil, err
	}
	if len(answer.Values) != len(q.Expressions) {
		return nil, fmt.Errorf(`%s answered evaluate with %d "values" for %d expressions`, r.program.Name, len(answer.Values), len(q.Expressions))
	}
	return valuesOf(answer.Values), nil
}

func (r *Runner) variables(ctx context.Context, depth int) (json.RawMessage, error) {
	var answer struct {
		Variables json.RawMessage `json:"variables"`
	}
	if err := r.Call(ctx, "variables", members{"depth": depth}, &answer); err != nil {
		return nil, err
	}
	if all := compact(answer.Variables); all[0] == '{' {
		return all, nil
	}
	return nil, fmt.Errorf(`%s's answer to variables must have an object in "variables"`, r.program.Name)
}

func (r *Runner) variablesSum(ctx context.Context, depth int) (*uint32, error) {
	var answer struct {
		Sum *checksum `json:"sum"`
	}
	if err := r.Call(ctx, "sum", members{"depth": depth}, &answer); err != nil || answer.Sum == nil {
		return nil, err
	}
	return new(uint32(*answer.Sum)), nil
}

func (r *Runner) checkNames(ctx context.Context, expression string) error {
	return r.Call(ctx, "check_names", members{"expression": expression}, nil)
}

func (r *Runner) edit(ctx context.Context, code string, p game.Probe) (ran game.Ran, err error) {
	var answer outcome
	r.picture.isGood = false
	was, asked := r.status, members{"code": code}
	if !p.IsZero() {
		asked["probe"] = probeOf(p)
	}
	if err = r.Call(ctx, "edit", asked, &answer); err == nil {
		err = r.gather(&ran, &answer, p)
	}
	if answer.State == "" && answer.Error == nil { // it stands as it did
		r.status = was
	}
	ran.Status = r.status
	return ran, err
}

func (r *Runner) peek(ctx context.Context, addr, length int) ([]byte, error) {
	err := r.Call(ctx, "peek", members{"addr": addr, "length": length}, nil)
	return slices.Clone(r.data[:min(len(r.data), length)]), err
}

func (r *Runner) hazards(ctx context.Context) ([]string, error) {
	var answer struct {
		Hazards []string `json:"hazards"`
	}
	err := r.Call(ctx, "hazards", nil, &answer)
	return answer.Hazards, err
}

// snapshot is the bytes that a script gave for its game's state.
type snapshot struct {
	data   []byte
	status game.Status
}

func (s *snapshot) Size() int { return len(s.data) }

func (r *Runner) save(ctx context.Context, _ game.Snapshot) (game.Snapshot, error) {
	err := r.Call(ctx, "save", nil, nil)
	return &snapshot{slices.Clone(r.data), r.status}, err
}

func (r *Runner) restore(ctx context.Context, from game.Snapshot) (game.Status, error) {
	s := from.(*snapshot)
	r.picture.isGood, r.status = false, s.status
	return s.status, r.exchange(ctx, "restore", members{"bytes": len(s.data)}, s.data, nil)
}

func (r *Runner) survey(ctx context.Context, into []game.Variable) ([]game.Variable, error) {
	const size, flag, place = 16, 1, 2
	err := r.Call(ctx, "survey", nil, nil)
	for data, word := r.data, binary.LittleEndian.Uint32; err == nil && len(data) >= size; data = data[size:] {
		kind := word(data[12:])
		into = append(into, game.Variable{Name: word(data), Item: word(data[4:]), Value: word(data[8:]), IsFlag: kind == flag, IsPlace: kind == place})
	}
	return into, err
}

func (r *Runner) withSlot(do string) func(context.Context, int) error {
	return func(ctx context.Context, slot int) error {
		r.picture.isGood = false
		return r.Call(ctx, do, members{"slot": slot}, nil)
	}
}

func (r *Runner) lines(ctx context.Context) (all []game.Line, err error) {
	var answer struct {
		Files map[string][]int `json:"files"`
	}
	err = r.Call(ctx, "lines", nil, &answer)
	for file, numbers := range answer.Files {
		for _, number := range numbers {
			all = append(all, r.source.fill(game.Line{File: file, Line: number}))
		}
	}
	slices.SortFunc(all, game.CompareLines)
	return slices.Compact(all), err
}

func (r *Runner) position(ctx context.Context) (*game.Position, error) {
	if r.status.State != game.Break && r.status.State != game.Failed {
		return nil, nil
	}
	var answer struct {
		At *game.Position `json:"at"`
	}
	err := r.Call(ctx, "position", nil, &answer)
	if at := answer.At; at != nil {
		if at.Line, at.Stack = r.source.fill(at.Line), listOf(at.Stack); at.Locals == nil {
			at.Locals = map[string]json.RawMessage{}
		}
	}
	return answer.At, err
}

func (r *Runner) checkBreakpoint(ctx context.Context, point game.Breakpoint) (game.Breakpoint, error) {
	err := r.Call(ctx, "breakpoint", point, &point)
	return point, err
}
