package web

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/site"
	"github.com/playhead-dev/playhead/plugins/web/source"
)

const (
	// everyObject is the place of the name in $all(Class).
	everyObject = "$all"
	// mostTries is how often a name is looked for in vain because code that mentions it has run.
	mostTries = 6
	// mostTripwires is how many breakpoints one name gets.
	mostTripwires = 60
)

// name is a variable in an expression. Its place is empty, or what $in was given.
type name struct{ word, place string }

// key is what the name is bound as in the page.
func (n name) key() string {
	if n.place == "" {
		return n.word
	}
	return fmt.Sprintf("%s$%x", n.word, crc32.ChecksumIEEE([]byte(n.place)))
}

func (n name) String() string {
	if n.place == "" {
		return n.word
	}
	return fmt.Sprintf("%s in %s", n.word, n.place)
}

// names is what the names of a document are bound to. A global or a module's variable is bound for good.
// Any other is found by a survey, and stays until a tripwire says that code has run which may have made
// another of it.
type names struct {
	bound map[name]meaning
	// areStale means that a tripwire has gone off.
	areStale bool
	// hasCopies means that some were bound to their values alone, as the game was paused.
	hasCopies bool
	// tries counts the surveys that did not find a name.
	tries map[name]int
	// learnt has the modules whose variables the page knows.
	learnt map[*source.Script]bool
	// lexical are the globals that are not the window's, and scripts how many scripts there were then.
	lexical []string
	scripts int
	// known are the game's variables as of the last survey that missed one.
	known  []string
	survey survey
}

// meaning is what the page says a name is.
type meaning struct {
	// Kind is module, closure, object, field, ambiguous or, if there is none, empty.
	Kind string
	// Generated is a variable's name in the code that runs, or the name of a field's object.
	Generated, ClassName string
	Witnesses            []int

	isLasting bool
	// isWired means that tripwires tell when it may change. Otherwise it is good for the moment of its survey.
	isWired bool
}

// bind has the page bind some names, and those of the paths that are watched. With isAfresh it also looks
// again for those that may have changed unnoticed, which is too slow to do in every frame.
func (r *runner) bind(wanted []name, isAfresh bool) {
	n := &r.names
	wanted = append(slices.Clone(wanted), r.writes.roots()...)
	if len(wanted) == 0 {
		return
	}
	hasNewScripts, isOld := r.learnScripts(), n.survey.moment != r.moment || !n.survey.isTaken
	needsSurvey := false
	for _, w := range wanted {
		m, isBound := n.bound[w]
		if !isBound || m.Kind == "" && !m.isLasting && (isOld || hasNewScripts) {
			if m.isLasting = w.place == "" && slices.Contains(n.lexical, w.word); !m.isLasting {
				r.ask("bindCheaply", &m.isLasting, w.key(), w.word, w.place)
			}
			if m.isLasting {
				n.bound[w] = m
			}
		}
		needsSurvey = needsSurvey || !m.isLasting && (!isBound || n.areStale || isAfresh && !m.isWired || m.Kind == "" && hasNewScripts)
	}
	if needsSurvey && (isOld || n.areStale) {
		r.takeSurvey()
	} else if n.areStale {
		r.forgetSurvey()
	}
	for _, w := range wanted {
		if _, isBound := n.bound[w]; !isBound && r.err == nil {
			n.bound[w] = r.bindFound(w)
		}
	}
	if needsSurvey && len(r.writes.paths) > 0 {
		r.ask("relink", nil)
	}
}

// learnScripts tells the page of new modules, and reports whether there are new scripts of any kind.
func (r *runner) learnScripts() bool {
	n, own := &r.names, r.scripts().Own()
	if n.bound == nil {
		n.bound, n.tries, n.learnt, n.scripts = map[name]meaning{}, map[name]int{}, map[*source.Script]bool{}, -1
	}
	var scripts []*source.Script
	var modules []params
	for _, script := range own {
		if !script.IsModule || n.learnt[script] {
			continue
		}
		// A bundle's variables are mostly its libraries', and under other names. A survey finds the game's.
		if door := site.Door.FindStringSubmatch(script.Text()); door == nil || script.IsBundle() {
			n.learnt[script] = true
		} else {
			scripts, modules = append(scripts, script), append(modules, params{"key": door[1], "file": script.File()})
		}
	}
	if len(modules) > 0 {
		var haveRun []bool
		r.ask("learnModules", &haveRun, modules)
		for i, hasRun := range haveRun {
			n.learnt[scripts[i]] = hasRun
		}
	}
	if n.scripts == len(own) {
		return false
	}
	var lexical struct{ Names []string }
	r.call("Runtime.globalLexicalScopeNames", nil, &lexical)
	slices.Sort(lexical.Names)
	n.lexical, n.scripts = lexical.Names, len(own)
	return true
}

func (r *runner) bindFound(n name) (m meaning) {
	r.ask("bindFound", &m, n.key(), n.word, n.place)
	var wires []location
	switch {
	case len(m.Witnesses) > 0:
		wires, m.isWired = r.reachInto(n, m)
	case m.ClassName != "" && !strings.HasPrefix(n.word, "$") && m.ClassName != "Object":
		wires, m.isWired = r.mentionsOf(m.ClassName, true), n.place != everyObject
	case m.Kind == "":
		r.ask("knownNames", &r.names.known, r.names.lexical)
		if r.names.tries[n]++; r.names.tries[n] <= mostTries {
			wires = slices.Concat(r.mentionsOf(n.word, false), r.mentionsOf(strings.ToUpper(n.word[:1])+n.word[1:], false))
		}
	}
	for _, at := range wires {
		r.debugger.points.add(at, tripwire, "__playhead.trip()")
	}
	r.debugger.points.apply(r)
	return m
}

var endsInNew = regexp.MustCompile(`new\s+[\w$.]*$`)

// mentionsOf returns where a word stands in the game's code or, with isMaker, where an object is made of that class.
func (r *runner) mentionsOf(word string, isMaker bool) (found []location) {
	for _, script := range r.scripts().Own() {
		text, start := script.OwnText()
		for _, spelling := range script.Spellings(word) {
			for _, offset := range wordsIn(text, spelling) {
				keyword := endsInNew.FindString(text[max(offset-80, 0):offset])
				if len(found) < mostTripwires && (keyword != "" || !isMaker) {
					found = append(found, location{script.ScriptID, script.PointAt(start + offset - len(keyword))})
				}
			}
		}
	}
	return found
}

// reachInto binds a name to a closure's variable itself. Only code that runs in the closure can see that, so
// a function of it is called, paused before its first line, and ended there. It returns where the closure is made.
func (r *runner) reachInto(n name, m meaning) (makers []location, ok bool) {
	if r.debugger.paused != nil || r.debugger.isLoading {
		r.names.hasCopies = true
		return nil, false
	}
	for _, witness := range m.Witnesses {
		r.debugger.intruder = func(p *pause) {
			frame := p.CallFrames[0]
			r.debugger.intruder = func(*pause) {}
			var out outcome
			code := fmt.Sprintf("__playhead.bindName(%q, { get: () => %s, set: ($value) => { %[2]s = $value } })%s", n.key(), m.Generated, page.Mark)
			r.call("Debugger.evaluateOnCallFrame", params{"callFrameId": frame.CallFrameID, "expression": code, "silent": true}, &out)
			makers, ok = r.makersOfScope(frame, m.Generated), out.ExceptionDetails == nil
		}
		_ = r.try("Runtime.evaluate", params{"expression": fmt.Sprintf("void __playhead.enter(%d)%s", witness, page.Mark)}, nil) // it is ended
		if r.debugger.intruder = nil; ok {
			break
		}
	}
	return makers, ok
}

func (r *runner) makersOfScope(frame callFrame, variable string) []location {
	scopes := slices.DeleteFunc(slices.Clone(frame.ScopeChain), func(s scope) bool { return s.Type == "global" || s.Type == "script" })
	args, index := []any{variable}, -1
	for _, s := range scopes {
		args = append(args, s.Object)
	}
	if r.ask("scopeWith", &index, args...); index < 0 || scopes[index].Type == "module" || scopes[index].StartLocation.ScriptID == "" {
		return nil
	}
	var possible struct{ Locations []location }
	_ = r.try("Debugger.getPossibleBreakpoints", params{"start": scopes[index].StartLocation, "restrictToFunction": true}, &possible) // then there are none
	return possible.Locations[:min(len(possible.Locations), 1)]
}
