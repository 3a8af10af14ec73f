package web

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/source"
)

// survey is a look through the whole heap, for the variables of closures and the objects that are in no
// variable. The page keeps what it found: see its survey.js.
type survey struct {
	isTaken       bool
	moment, frame int
	// abouts has what is known of each function, by its text.
	abouts map[string]about
	// hasNoScopes means that it is known to have found no variable that needs reading again.
	hasNoScopes bool
}

// about is what a function's text says of it.
type about struct {
	// Free has the source's name for each variable that it takes from around it.
	Free map[string]string `json:"free"`
	// Name is its name in the source, if that is another.
	Name string `json:"name"`
	// File is empty for a function of a library.
	File string `json:"file"`
}

func (r *runner) forgetSurvey() {
	n := &r.names
	maps.DeleteFunc(n.bound, func(_ name, m meaning) bool { return !m.isLasting })
	n.areStale, n.hasCopies, n.survey.isTaken, n.survey.hasNoScopes = false, false, false, false
	r.debugger.points.remove(func(_ location, p purpose) bool { return p == tripwire })
	r.debugger.points.apply(r)
	r.releaseHandles()
	r.ask("forget", nil)
}

func (r *runner) takeSurvey() {
	r.forgetSurvey()
	s := &r.names.survey
	if s.isTaken, s.moment, s.frame = true, r.moment, r.frame; s.abouts == nil {
		s.abouts = map[string]about{}
	}
	own := r.scripts().Own()
	var sources, texts []string
	for _, script := range own {
		text, _ := script.OwnText()
		sources = append(sources, text)
	}
	var root outcome
	var census struct{ Objects remote }
	r.call("Runtime.evaluate", params{"expression": "({}).__proto__" + page.Mark, "objectGroup": passingGroup}, &root)
	r.call("Runtime.queryObjects", params{"prototypeObjectId": root.Result.ObjectID, "objectGroup": passingGroup}, &census)
	r.ask("takeCensus", &texts, census.Objects, sources)
	var abouts []about
	for _, text := range texts {
		if _, isKnown := s.abouts[text]; !isKnown {
			s.abouts[text] = aboutFunction(text, own)
		}
		abouts = append(abouts, s.abouts[text])
	}
	insides := r.insidesOf(r.functionsOf(r.askHandle("chooseWitnesses", abouts, r.names.lexical)))
	r.ask("finishSurvey", nil, append([]any{r.names.lexical}, insides...)...)
	r.releaseHandles()
}

var declaredName = regexp.MustCompile(`^(?:export\s+)?(?:default\s+)?(class|function)\s+([\w$]+)`)

func aboutFunction(text string, scripts []*source.Script) about {
	a := about{Free: map[string]string{}}
	for _, script := range scripts {
		own, start := script.OwnText()
		offset := strings.Index(own, text)
		if offset < 0 {
			continue
		}
		from := script.PointAt(start + offset)
		place, renamed := script.PlaceOf(from), script.SourceNames(from, script.PointAt(start+offset+len(text)))
		if place.IsLibrary && script.PlaceOf(script.PointAt(start+offset+len(text)/2)).IsLibrary {
			return a
		}
		for _, free := range source.FreeNames(text) {
			if original, isRenamed := renamed[free]; !isRenamed || original != "" {
				a.Free[free] = cmp.Or(original, free)
			}
		}
		if declared := declaredName.FindStringSubmatch(place.Source); declared != nil && script.HasMap() && strings.HasPrefix(text, declared[1]) {
			a.Name = declared[2]
		}
		a.File = place.File
		break
	}
	return a
}

type property struct {
	Name  string
	Value remote
}

type properties struct{ Result, InternalProperties []property }

// functionsOf returns those of a list, in its group of handles.
func (r *runner) functionsOf(list handle) (functions []handle) {
	var items properties
	r.call("Runtime.getProperties", params{"objectId": list, "ownProperties": true}, &items)
	for _, item := range items.Result {
		if item.Value.Type == "function" {
			functions = append(functions, item.Value.ObjectID)
		}
	}
	return functions
}

// insidesOf returns, for each function, its scopes or the object that it is bound to.
func (r *runner) insidesOf(functions []handle) (insides []any) {
	var asked []*chrome.Pending
	for _, function := range functions {
		asked = append(asked, r.send("Runtime.getProperties", params{"objectId": function, "ownProperties": true}))
	}
	for _, command := range asked {
		var its properties
		var inside remote
		r.await(command, &its)
		if i := slices.IndexFunc(its.InternalProperties, func(p property) bool { return p.Name == "[[Scopes]]" || p.Name == "[[BoundThis]]" }); i >= 0 {
			inside = its.InternalProperties[i].Value
		}
		insides = append(insides, inside)
	}
	return insides
}

func (r *runner) variables(ctx context.Context, depth int) (json.RawMessage, error) {
	return r.list(ctx, depth, r.names.survey.moment == r.moment)
}

// glance takes a new survey, which costs as much as hundreds of frames, only each time that the run has grown
// a few times as long.
func (r *runner) glance(ctx context.Context, depth int) (json.RawMessage, error) {
	const leastFrames, growth = 120, 4
	return r.list(ctx, depth, r.frame <= max(growth*r.names.survey.frame, r.names.survey.frame+leastFrames))
}

func (r *runner) list(ctx context.Context, depth int, isSurveyGood bool) (json.RawMessage, error) {
	r.ctx = ctx
	s := &r.names.survey
	if r.learnScripts(); !s.isTaken || !isSurveyGood {
		r.takeSurvey()
	} else if s.moment != r.moment && !s.hasNoScopes {
		witnesses := r.functionsOf(r.askHandle("chosenWitnesses"))
		s.hasNoScopes = len(witnesses) == 0
		r.ask("refresh", nil, r.insidesOf(witnesses)...)
		r.releaseHandles()
	}
	var text string
	r.ask("listVariables", &text, r.names.lexical, depth)
	return json.RawMessage(text), r.err
}
