package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// expressionTime is the most milliseconds that one expression may take.
const expressionTime = 2500

// expression is code of the agent's.
type expression struct {
	// code has a key in place of each name that is qualified.
	code  string
	names []name
	// isPlain means that the page may evaluate it unguarded. It has no calls that could change the game, and
	// the debugger has never seen it try to.
	isPlain bool

	// in is the document in which it was compiled, as id or else with a problem.
	in      *source.Set
	id      int
	problem string
	// isVetted means that it has had a value under the debugger's guard.
	isVetted bool
}

// pageValue is a value as the page gives it.
type pageValue struct {
	JSON, Error                    string
	IsTrue, IsMalformed, IsNothing bool
}

// codeError is why code has no value.
type codeError struct {
	message     string
	isMalformed bool
}

func (e *codeError) Error() string     { return e.message }
func (e *codeError) IsMalformed() bool { return e.isMalformed }

var qualified = regexp.MustCompile(`\$in\(\s*["']([^"']*)["']\s*\)\.([\w$]+)|\$all\(\s*["']?([\w$]+)["']?\s*\)`)

// mostParsed bounds the expressions that a runner keeps.
const mostParsed = 500

func (r *runner) parse(text string) *expression {
	if e := r.parsed[text]; e != nil {
		return e
	}
	e, byKey := &expression{}, map[string]name{}
	e.code = qualified.ReplaceAllStringFunc(text, func(match string) string {
		parts := qualified.FindStringSubmatch(match)
		n := name{word: parts[2], place: parts[1]}
		if parts[3] != "" {
			n = name{word: parts[3], place: everyObject}
		}
		byKey[n.key()] = n
		return n.key()
	})
	for _, word := range source.FreeNames(e.code) {
		e.names = append(e.names, cmp.Or(byKey[word], name{word: word}))
	}
	if e.isPlain = source.IsPlain(e.code); r.parsed == nil || len(r.parsed) > mostParsed {
		r.parsed = map[string]*expression{}
	}
	r.parsed[text] = e
	return e
}

// prepare compiles expressions, and binds their names. See [runner.bind] for isAfresh.
func (r *runner) prepare(all []*expression, isAfresh bool) { r.bind(r.compile(all), isAfresh) }

// compile returns the names of those that have no error of syntax.
func (r *runner) compile(all []*expression) (names []name) {
	for _, e := range all {
		if e.in != r.scripts() {
			var compiled struct {
				ID    int
				Error string
			}
			r.ask("compile", &compiled, e.code)
			e.in, e.id, e.problem = r.scripts(), compiled.ID, compiled.Error
		}
		if e.isPlain = e.isPlain && e.problem == ""; e.problem == "" {
			names = append(names, e.names...)
		}
	}
	return names
}

func (r *runner) evaluateQuestion(ctx context.Context, q game.Question) ([]game.Value, error) {
	r.ctx = ctx
	values := r.evaluate(q.Expressions, q.Depth)
	return values, r.err
}

func (r *runner) evaluate(texts []string, depth int) (values []game.Value) {
	var looks []look
	for _, text := range texts {
		looks = append(looks, look{expression: r.parse(text), Depth: depth})
	}
	for i, value := range r.valuesOf(looks, true) {
		values = append(values, r.explain(looks[i].expression, value))
	}
	return values
}

// valuesOf evaluates some looks. See [runner.bind] for isAfresh. A search's runner is thrown away, and what it
// finds is played again, so it saves the guard's round trips once an expression has passed it.
func (r *runner) valuesOf(looks []look, isAfresh bool) (values []pageValue) {
	var all []*expression
	isTrusted := r.isSearching && r.debugger.paused == nil
	for _, l := range looks {
		all = append(all, l.expression)
	}
	r.prepare(all, isAfresh)
	for i, e := range all {
		looks[i].ID, isTrusted = e.id, isTrusted && e.isPlain && e.isVetted
	}
	if isTrusted && len(looks) > 0 {
		if r.ask("tryLooks", &values, looks); len(values) == len(looks) {
			return values
		}
	}
	for _, l := range looks {
		value := r.valueOf(l.expression, l.Depth)
		values, l.isVetted = append(values, value), l.isVetted || value.Error == ""
	}
	return values
}

// valueOf evaluates an expression that is prepared, and has the debugger stop it before it changes anything.
func (r *runner) valueOf(e *expression, depth int) pageValue {
	if e.problem != "" {
		return pageValue{Error: e.problem, IsMalformed: true}
	} else if r.debugger.paused != nil {
		return r.valueInPause(e, depth, true)
	}
	keys := []string{}
	for _, n := range e.names {
		keys = append(keys, n.key())
	}
	r.ask("copyNames", nil, keys)
	code := fmt.Sprintf("__playhead.evaluate(%d, __playhead.copiedNames())%s", e.id, page.Mark)
	return r.describe(e, depth, "Runtime.evaluate", params{"expression": code, "throwOnSideEffect": true})
}

func (r *runner) describe(e *expression, depth int, method string, command params) pageValue {
	result, problem := r.outcomeOf(method, command)
	if strings.Contains(problem, "Possible side-effect") {
		e.isPlain, problem = false, "it might change the game, which looking never does; run it with eval, and keep: false"
	}
	values := []pageValue{{Error: problem}}
	if problem == "" {
		r.ask("describeAll", &values, depth, result)
	}
	if result.ObjectID != "" || problem != "" {
		r.releaseHandles()
	}
	return values[0]
}

func (r *runner) outcomeOf(method string, command params) (result remote, problem string) {
	var out outcome
	command["silent"], command["timeout"], command["objectGroup"] = true, expressionTime, passingGroup
	if err := r.try(method, command, &out); err != nil {
		return result, "it never ends"
	}
	problem, _, _ = strings.Cut(out.problem(), "\n    at ")
	return out.Result, problem
}

var notDefined = regexp.MustCompile(`^ReferenceError: (\S+) is not defined$`)

// explain returns a value as the SDK takes it, and offers the nearest for a name that is not there.
func (r *runner) explain(e *expression, value pageValue) game.Value {
	if value.Error == "" {
		return game.Value{JSON: json.RawMessage(cmp.Or(value.JSON, "null")), IsTrue: value.IsTrue}
	}
	message := value.Error
	if parts := notDefined.FindStringSubmatch(message); parts != nil {
		missing := name{word: parts[1]}
		if i := slices.IndexFunc(e.names, func(n name) bool { return n.key() == parts[1] }); i >= 0 {
			missing = e.names[i]
		}
		message = fmt.Sprintf("there is no variable %s", missing)
		if nearest := tool.Nearest(missing.word, r.names.known); nearest != "" && nearest != missing.word {
			message += "; did you mean " + nearest + "?"
		} else {
			message += "; read with no names lists them"
		}
	}
	return game.Value{Err: &codeError{message, value.IsMalformed}}
}

var (
	dottedPath = regexp.MustCompile(`(?:^|[^.\w$"'])([A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*)\.([A-Za-z_$][\w$]*)`)
	stringText = regexp.MustCompile(`"[^"]*"|'[^']*'`)
)

// checkNames refuses a field that its object lacks and that no script mentions. A variable that is not
// there fails by itself.
func (r *runner) checkNames(ctx context.Context, text string) error {
	r.ctx = ctx
	if qualified.MatchString(text) {
		return nil
	}
	for _, path := range dottedPath.FindAllStringSubmatch(stringText.ReplaceAllString(text, `""`), -1) {
		holder, field := path[1], path[2]
		if slices.ContainsFunc(r.scripts().Own(), func(s *source.Script) bool { return mentions(s.Text(), field) }) {
			continue
		}
		var fields []string
		value := r.evaluate([]string{fmt.Sprintf("typeof %[1]s === 'object' && !(%[2]q in %[1]s) && Object.keys(%[1]s)", holder, field)}, 1)[0]
		if json.Unmarshal(value.JSON, &fields) != nil {
			continue
		}
		if nearest := tool.Nearest(field, fields); nearest != "" {
			return game.Refuse("%s has no %s, and the game never mentions it; did you mean %s.%s?", holder, field, holder, nearest)
		}
	}
	return r.err
}

func mentions(text, word string) bool { return len(wordsIn(text, word)) > 0 }

// wordsIn returns where a word stands in a text, as a whole.
func wordsIn(text, word string) (offsets []int) {
	isLetter := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || text[at] == '$' || text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z' || text[at] >= '0' && text[at] <= '9')
	}
	for from := 0; word != ""; from += len(word) {
		next := strings.Index(text[from:], word)
		if next < 0 {
			break
		}
		if from += next; !isLetter(from-1) && !isLetter(from+len(word)) {
			offsets = append(offsets, from)
		}
	}
	return offsets
}
