package gdscript

import (
	"fmt"
	"slices"
	"strings"
)

// Site is a statement, which tells the bridge by its number when it runs.
type Site struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Function is the number of the one that it is in.
	Function int `json:"function"`
	// Assigns is the variable of its own object that it assigns to, if it may be one.
	Assigns string `json:"assigns,omitempty"`
}

// Function is a function, a lambda or an accessor.
type Function struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Index numbers the statements and the functions of all the scripts that it has instrumented.
type Index struct {
	Sites     []Site     `json:"sites"`
	Functions []Function `json:"functions"`
}

// Instrument puts calls to the bridge's PlayheadLine around each statement. The script starts at a line of
// its file, which is 1 unless it is embedded in a scene.
func (x *Index) Instrument(script, file string, firstLine int) string {
	w := &weaver{source: scan(script), index: x, file: file, lineShift: firstLine - 1}
	depth, variable := 0, ""
	for i := 0; i < len(w.tokens); {
		switch t := w.at(i); {
		case t.text == "func":
			isLambda := !t.startsLine() && (depth > 0 || !w.at(i-1).isValue() && w.at(i-1).text != ":")
			i = w.function(i, "", !isLambda && w.at(i-1).text != "static")
			continue
		case depth == 0 && w.isAccessor(i):
			i = w.function(i, "@"+variable+"_"+t.text+"ter", false)
			continue
		case t.text == "var":
			variable = w.at(i + 1).text
		case t.opens():
			depth++
		case t.closes():
			depth--
		}
		i++
	}
	return w.String()
}

// weaver instruments one script. Each of its methods takes the first token of a construct, and returns the
// first that follows it.
type weaver struct {
	*source
	index     *Index
	file      string
	lineShift int
	// current is the number of the function that it is in. Only a method's statements pass self: a static
	// function has none, and a lambda that names it dies with it.
	current int
	hasSelf bool
	// lambdaEnd is the token after the last lambda.
	lambdaEnd int
}

func (w *weaver) isAccessor(i int) bool {
	t := w.at(i)
	if t.text != "get" && t.text != "set" || !t.startsLine() && w.at(i-1).text != ":" {
		return false
	}
	if w.at(i+1).text == "(" {
		i = w.partner(i+1, 1)
	}
	return w.at(i+1).text == ":"
}

func (w *weaver) function(i int, name string, hasSelf bool) int {
	line := w.at(i).line
	if i++; name == "" {
		if name = "<anonymous lambda>"; w.at(i).kind == word {
			name, i = w.at(i).text, i+1
		}
	}
	if w.at(i).text == "(" {
		i = w.partner(i, 1) + 1
	}
	for ; w.at(i).text != ":"; i++ {
		if w.at(i).startsLine() { // it is abstract
			return i
		}
	}
	outer, outerHasSelf := w.current, w.hasSelf
	w.current, w.hasSelf = len(w.index.Functions), hasSelf
	w.index.Functions = append(w.index.Functions, Function{name, w.file, line + w.lineShift})
	if i+1 < len(w.tokens) && w.at(i+1).kind != literal {
		w.before(i+1, fmt.Sprintf("PlayheadLine.enter(%d); ", w.current))
	}
	i = w.block(i+1, w.statement)
	w.current, w.hasSelf = outer, outerHasSelf
	return i
}

// block goes through what follows a colon: indented lines, or the rest of the line.
func (w *weaver) block(i int, each func(int) int) int {
	indent := w.at(i).indent
	for i < len(w.tokens) {
		i = max(each(i), i+1)
		for w.at(i).text == ";" {
			i++
		}
		if t := w.at(i); t.closes() || t.text == "," || t.startsLine() && (indent <= 0 || t.indent < indent) {
			break
		}
	}
	return i
}

func (w *weaver) statement(i int) int {
	switch first := w.at(i); first.text {
	case "@":
		if i += 2; w.at(i).text == "(" && !w.at(i).startsLine() {
			return w.partner(i, 1) + 1
		}
		return i
	case "if", "elif", "while":
		id := w.site(i, "")
		w.after(i, fmt.Sprintf(" PlayheadLine.begin(%s) or PlayheadLine.test(%s, (", id, id))
		colon := w.expression(i+1, ":")
		w.before(colon, "))")
		return w.block(colon+1, w.statement)
	case "else":
		return w.block(i+2, w.statement)
	case "for":
		w.before(i, fmt.Sprintf("PlayheadLine.visit(%s); ", w.site(i, "")))
		for i < len(w.tokens) && w.at(i).text != "in" {
			i++
		}
		return w.block(w.expression(i+1, ":")+1, w.statement)
	case "match":
		if colon := w.skim(i); colon > 0 {
			w.before(i, fmt.Sprintf("PlayheadLine.visit(%s); ", w.site(i, "")))
			return w.block(colon+1, func(arm int) int { return w.block(w.expression(arm, ":")+1, w.statement) })
		}
	}
	return w.simple(i)
}

// skim returns the colon that ends the line of a match statement, or 0 for a call of String.match.
func (w *weaver) skim(i int) int {
	for i++; !w.at(i).startsLine(); i++ {
		if w.at(i).opens() {
			i = w.partner(i, 1)
		} else if w.at(i).text == ":" {
			return i
		}
	}
	return 0
}

var assignments = setOf("= := += -= *= /= %= &= |= ^= **= <<= >>=")

func (w *weaver) simple(i int) int {
	first := w.at(i)
	if first.kind == literal && w.at(i+1).startsLine() { // a string that serves as a comment
		return i + 1
	}
	target := i
	if first.text == "self" && w.at(i+1).text == "." {
		target += 2
	}
	assigns := ""
	if assignments[w.at(target+1).text] {
		assigns = w.at(target).text
	}
	id, opening := w.site(i, assigns), len(w.edits)
	w.before(i, "")
	end := w.expression(i, ",")
	has := func(set map[string]bool) bool {
		return slices.ContainsFunc(w.tokens[i:end], func(t token) bool { return set[t.text] })
	}
	prefix, isEnded := "PlayheadLine.begin(%s); ", true
	switch {
	case has(setOf("await")) && end != w.lambdaEnd: // other code runs before it ends
		prefix, isEnded = "PlayheadLine.visit(%s); ", has(assignments) && first.text != "return"
	case first.text == "return" && has(setOf("(")):
		prefix, isEnded = fmt.Sprintf("var __leaving_%d = PlayheadLine.leave(%%s); ", first.start), false
	case end == w.lambdaEnd || strings.Contains(" return pass break continue breakpoint ", " "+first.text+" "):
		prefix, isEnded = "PlayheadLine.visit(%s); ", false
	}
	if w.edits[opening].text = fmt.Sprintf(prefix, id); isEnded {
		w.after(end-1, fmt.Sprintf("; PlayheadLine.end(%s)", id))
	}
	return end
}

// site numbers a statement, and returns the arguments by which it is told.
func (w *weaver) site(i int, assigns string) string {
	w.index.Sites = append(w.index.Sites, Site{w.file, w.at(i).line + w.lineShift, w.current, assigns})
	if w.hasSelf {
		return fmt.Sprint(len(w.index.Sites)-1, ", self")
	}
	return fmt.Sprint(len(w.index.Sites)-1, ", null")
}

// expression goes on to the end of the statement or to a mark outside all brackets, and instruments the
// lambdas on its way.
func (w *weaver) expression(from int, until string) int {
	i := from
	for depth := 0; i < len(w.tokens); {
		switch t := w.at(i); {
		case depth == 0 && (i > from && t.startsLine() || t.closes() || t.text == ";" || t.text == until):
			return i
		case t.text == "func":
			i = w.function(i, "", false)
			w.lambdaEnd = i
			continue
		case t.opens():
			depth++
		case t.closes():
			depth--
		}
		i++
	}
	return len(w.tokens)
}
