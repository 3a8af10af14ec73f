package web

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
)

// samplePeriod is in microseconds.
const samplePeriod = 200

// profiler is a runner's state as regards which lines run, and for how long.
type profiler struct {
	isCounting, isSampling bool
	// lines has the statements of each script of this document, as lines.
	lines map[*source.Script][]statement
	// runs and calls are the counts since they were last taken.
	runs    map[game.Line]int
	calls   map[game.Line]int
	reached map[game.Line]bool
}

// statement is one of a script's, by its offset as the browser's counts have it.
type statement struct {
	offset int
	line   game.Line
}

// startCoverage must come before the scripts are compiled, or only their functions are counted.
func (r *runner) startCoverage() {
	r.profiler = profiler{isCounting: true, runs: map[game.Line]int{}, calls: map[game.Line]int{}, reached: map[game.Line]bool{}}
	r.send("Profiler.enable", nil)
	r.send("Profiler.setSamplingInterval", params{"interval": samplePeriod})
	r.send("Profiler.startPreciseCoverage", params{"callCount": true, "detailed": true})
}

func (r *runner) stopCoverage() {
	if r.profiler.isCounting {
		r.send("Profiler.disable", nil)
	}
}

// linesOf returns a script's statements. To ask the debugger for them would slow the script down for good.
func (r *runner) linesOf(script *source.Script) []statement {
	p := &r.profiler
	if known, ok := p.lines[script]; ok || script.URL == "" {
		return known
	}
	var all []statement
	excerpts := map[game.Line]game.Line{} // a long line has another at each statement
	for _, point := range script.Statements() {
		if place := script.PlaceOf(point); !place.IsLibrary {
			excerpts[headOf(place)] = cmp.Or(excerpts[headOf(place)], place.Line)
			all = append(all, statement{script.UnitOf(point), excerpts[headOf(place)]})
		}
	}
	if p.lines == nil {
		p.lines = map[*source.Script][]statement{}
	}
	p.lines[script] = all
	return all
}

func (r *runner) lines(ctx context.Context) ([]game.Line, error) {
	r.ctx = ctx
	return r.allLines(), r.err
}

func (r *runner) allLines() []game.Line {
	all := map[game.Line]bool{}
	for _, script := range r.scripts().Own() {
		for _, at := range r.linesOf(script) {
			all[at.line] = true
		}
	}
	return slices.SortedFunc(maps.Keys(all), game.CompareLines)
}

// takeCoverage adds the browser's counts, which then start again, to the runner's.
func (r *runner) takeCoverage() {
	p := &r.profiler
	if !p.isCounting {
		return
	}
	var taken struct {
		Result []struct {
			ScriptID  string
			Functions []struct {
				// Ranges start with the whole function's. Later ones, and later functions, lie inside earlier ones.
				Ranges []struct{ StartOffset, EndOffset, Count int }
			}
		}
	}
	r.call("Profiler.takePreciseCoverage", nil, &taken)
	own := r.scripts().Own()
	for _, counted := range taken.Result {
		script := r.scripts().ByID(counted.ScriptID)
		if !slices.Contains(own, script) {
			continue
		}
		statements := r.linesOf(script)
		from := func(offset int) int {
			i, _ := slices.BinarySearchFunc(statements, offset, func(at statement, offset int) int { return at.offset - offset })
			return i
		}
		counts, runs := make([]int, len(statements)), map[game.Line]int{}
		for _, function := range counted.Functions {
			for i, span := range function.Ranges {
				// One at the very start of a function is that of the statement which makes it.
				for at := from(span.StartOffset + min(span.StartOffset, 1-min(i, 1))); at < from(span.EndOffset); at++ {
					counts[at] = span.Count
				}
			}
			if whole := function.Ranges[0]; whole.Count > 0 && p.isSampling {
				p.calls[headOf(script.PlaceOf(script.PointOfUnit(whole.StartOffset)))] += whole.Count
			}
		}
		for i, count := range counts {
			runs[statements[i].line] = max(runs[statements[i].line], count)
		}
		for line, count := range runs {
			p.runs[line] += count
		}
	}
}

// headOf is how a function is known to both the counts and the samples.
func headOf(place source.Place) game.Line { return game.Line{File: place.File, Line: place.Line.Line} }

func (r *runner) startProfile(probe game.Probe) {
	if p := &r.profiler; probe.Profile && p.isCounting {
		r.takeCoverage()
		clear(p.runs)
		clear(p.calls)
		p.isSampling = true
		r.call("Profiler.start", nil, nil)
	}
}

func (r *runner) finishProfile(probe game.Probe, ran *game.Ran) {
	p := &r.profiler
	var stopped struct{ Profile samples }
	if p.isSampling {
		r.call("Profiler.stop", nil, &stopped)
	} else if !probe.Cover {
		return
	}
	r.takeCoverage()
	for line, runs := range p.runs {
		if probe.Cover && runs > 0 && !p.reached[line] {
			p.reached[line], ran.Reached = true, append(ran.Reached, line)
		}
	}
	slices.SortFunc(ran.Reached, game.CompareLines)
	if p.isSampling {
		ran.Costs = r.costsOf(&stopped.Profile)
	}
	p.isSampling = false
	clear(p.runs)
}

// samples are the protocol's Profiler.Profile. Its first node is the root.
type samples struct {
	Nodes []sampleNode
	// The times are in microseconds.
	StartTime, EndTime float64
	Samples            []int
}

type sampleNode struct {
	ID, HitCount int
	Children     []int
	CallFrame    struct {
		FunctionName, ScriptID string
		source.Point
	}
	PositionTicks []struct{ Line, Ticks int }
}

// costsOf puts the time in the browser's functions down to whoever called them, and that in a library to the
// library as a whole.
func (r *runner) costsOf(s *samples) (costs game.Costs) {
	perSample := (s.EndTime - s.StartTime) / float64(max(len(s.Samples), 1)) * float64(r.options.FPS) / 1e6
	nodes, functions, lines := map[int]*sampleNode{}, map[game.FunctionCost]*game.FunctionCost{}, map[game.Line]float64{}
	for i := range s.Nodes {
		nodes[s.Nodes[i].ID] = &s.Nodes[i]
	}
	var visit func(node *sampleNode, callers []*game.FunctionCost)
	visit = func(node *sampleNode, callers []*game.FunctionCost) {
		if script := r.scripts().ByID(node.CallFrame.ScriptID); script != nil {
			place := script.PlaceOf(node.CallFrame.Point)
			key := game.FunctionCost{Name: cmp.Or(node.CallFrame.FunctionName, "anonymous"), Line: headOf(place), Calls: r.profiler.calls[headOf(place)]}
			if place.IsLibrary {
				key = game.FunctionCost{Name: "(library)", Line: game.Line{File: place.File}}
			}
			if functions[key] == nil {
				functions[key] = new(key)
			}
			callers = append(slices.DeleteFunc(slices.Clone(callers), func(f *game.FunctionCost) bool { return f == functions[key] }), functions[key])
			for _, at := range node.PositionTicks {
				point := source.Point{Line: at.Line - 1}
				if point.Line == node.CallFrame.Line {
					point = node.CallFrame.Point
				}
				lines[headOf(script.PlaceOf(point))] += float64(at.Ticks) * perSample
			}
		}
		for i, f := range callers {
			if f.Total += float64(node.HitCount) * perSample; i == len(callers)-1 {
				f.Self += float64(node.HitCount) * perSample
			}
		}
		for _, child := range node.Children {
			visit(nodes[child], callers)
		}
	}
	if len(s.Nodes) > 0 {
		visit(&s.Nodes[0], nil)
	}
	for _, f := range functions {
		costs.Functions = append(costs.Functions, *f)
	}
	for _, line := range r.allLines() {
		costs.Lines = append(costs.Lines, game.LineCost{Line: line, Runs: r.profiler.runs[line], Cost: lines[game.Line{File: line.File, Line: line.Line}]})
	}
	return costs
}
