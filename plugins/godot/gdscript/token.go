package gdscript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind int

const (
	mark     kind = iota // an operator, a bracket, or the end
	word                 // a name or a keyword
	literal              // a number or a string
	nodePath             // $Player/Sprite or %Health
)

type token struct {
	kind       kind
	text       string
	start, end int
	line       int
	// indent is how many bytes of space are before a token that starts a line. It is -1 for any other.
	indent int
}

func (t token) startsLine() bool { return t.indent >= 0 }

// keywords are those after which an operand comes.
var keywords = setOf("and as assert await const elif else for func if in is match not or return signal var when while")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(words) {
		set[name] = true
	}
	return set
}

func (t token) isName() bool { return t.kind == word && !keywords[t.text] }
func (t token) opens() bool  { return t.text == "(" || t.text == "[" || t.text == "{" }
func (t token) closes() bool { return t.text == ")" || t.text == "]" || t.text == "}" }
func (t token) isValue() bool {
	return t.isName() || t.kind == literal || t.kind == nodePath || t.closes()
}

// source is a script, its tokens, and the changes to make to it.
type source struct {
	text   string
	tokens []token
	edits  []edit
}

type edit struct {
	start, end int
	text       string
}

// at returns a token, or an empty one that starts a line when there is none.
func (s *source) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{start: len(s.text), end: len(s.text)}
	}
	return s.tokens[i]
}

func (s *source) before(i int, text string) {
	s.edits = append(s.edits, edit{s.at(i).start, s.at(i).start, text})
}

func (s *source) after(i int, text string) {
	s.edits = append(s.edits, edit{s.at(i).end, s.at(i).end, text})
}

func (s *source) replace(i int, text string) {
	s.edits = append(s.edits, edit{s.at(i).start, s.at(i).end, text})
}

// String makes the edits. Insertions at one place keep their order.
func (s *source) String() string {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	done := 0
	for _, e := range s.edits {
		out.WriteString(s.text[done:max(done, e.start)])
		out.WriteString(e.text)
		done = max(done, e.end)
	}
	return out.String() + s.text[done:]
}

var (
	numberPattern   = regexp.MustCompile(`^(?:0[xXbB][\da-fA-F_]+|\d[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]+)?)`)
	nodePathPattern = regexp.MustCompile(`^(?:\$/?%?|%)(?:[\pL_][\pL\pN_]*|"[^"\n]*"|'[^'\n]*')(?:/%?(?:[\pL_][\pL\pN_]*|"[^"\n]*"|'[^'\n]*'))*`)
	continuation    = regexp.MustCompile(`^.*\n?(?:\s*#.*\n)*`)
	operatorPattern = regexp.MustCompile(`^(?:->|\*\*=|<<=|>>=|[-+*/%&|^:=!<>]=)`)
)

func scan(text string) *source {
	s := &source{text: text}
	line, lineStart := 1, 0
	for i := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); i < len(text); {
		rest := text[i:]
		switch rest[0] {
		case '\n':
			i, line, lineStart = i+1, line+1, i+1
		case ' ', '\t', '\r':
			i++
		case '#':
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
		case '\\': // the line goes on, past any comments
			skipped := continuation.FindString(rest)
			i, line, lineStart = i+len(skipped), line+strings.Count(skipped, "\n"), -1
		default:
			t := token{start: i, line: line, indent: -1}
			if lineStart >= 0 {
				t.indent = i - lineStart
			}
			var size int
			t.kind, size = measure(rest, s.at(len(s.tokens)-1).isValue() && (!t.startsLine() || strings.HasPrefix(rest, "% ")))
			t.text, t.end = rest[:size], i+size
			s.tokens = append(s.tokens, t)
			i, line, lineStart = t.end, line+strings.Count(t.text, "\n"), -1
		}
	}
	return s
}

// measure returns the kind and the size of the token that starts a text. After a value, % is a remainder.
func measure(text string, followsValue bool) (kind, int) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case first == '"' || first == '\'':
		return literal, stringSize(text)
	case strings.ContainsRune("r&^", first) && len(text) > 1 && (text[1] == '"' || text[1] == '\''):
		return literal, 1 + stringSize(text[1:])
	case first >= '0' && first <= '9':
		return literal, len(numberPattern.FindString(text))
	case isInName(first):
		return word, len(text) - len(strings.TrimLeftFunc(text, isInName))
	case first == '$' || first == '%' && !followsValue:
		if path := nodePathPattern.FindString(text); path != "" {
			return nodePath, len(path)
		}
	}
	return mark, max(size, len(operatorPattern.FindString(text[:min(len(text), len("**="))])))
}

func isInName(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func stringSize(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			return i + len(quote)
		}
	}
	return len(text)
}

// partner returns the bracket that matches one, looking forwards for a step of 1 and back for -1.
func (s *source) partner(i, step int) int {
	for depth := 0; i >= 0 && i < len(s.tokens); i += step {
		if t := s.tokens[i]; t.opens() {
			depth++
		} else if t.closes() {
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return i
}

// operandStart returns the first token of the chain of members, calls and indexes that ends at one.
func (s *source) operandStart(last int) int {
	for i := last; ; {
		isBracket := s.at(i).closes()
		if isBracket {
			i = max(s.partner(i, -1), 0)
		}
		switch {
		case isBracket && !s.at(i).startsLine() && s.at(i-1).isValue():
			i--
		case !isBracket && s.at(i-1).text == "." && i >= 2:
			i -= 2
		default:
			return i
		}
	}
}
