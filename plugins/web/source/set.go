package source

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/site"
)

// mostEvals is how many scripts from eval a set keeps, as a game may make one in every frame.
const mostEvals = 200

// Set is the scripts of one page. Only Add may be called from another goroutine.
type Set struct {
	// Origin is the page's.
	Origin string
	// TextOf returns a script's text, and Read a file of the page's. Either returns nothing if it cannot.
	TextOf func(scriptID string) string
	Read   func(address string) []byte

	mu    sync.Mutex
	all   []*Script
	evals int
}

// Add takes a script, unless it is Playhead's.
func (s *Set) Add(script *Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if script.URL == "" {
		s.evals++
	}
	if !IsOurs(script.URL) && (script.URL != "" || s.evals <= mostEvals) {
		script.set, s.all = s, append(s.all, script)
	}
}

// IsOurs reports whether a URL is that of Playhead's own script.
func IsOurs(address string) bool { return strings.HasPrefix(address, page.Scheme) }

// All returns the scripts, in the order in which they came.
func (s *Set) All() []*Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.all)
}

// Own returns those that are no library's.
func (s *Set) Own() []*Script {
	return slices.DeleteFunc(s.All(), func(script *Script) bool { return site.IsLibrary(s.Origin, script.URL) })
}

// ByID returns nil for a script that is Playhead's.
func (s *Set) ByID(id string) *Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.all, func(script *Script) bool { return script.ScriptID == id }); i >= 0 {
		return s.all[i]
	}
	return nil
}

// fileOf returns the name by which a user knows what is at an address.
func (s *Set) fileOf(address string) string {
	rest, isOwn := strings.CutPrefix(address, s.Origin+"/")
	if kind, _, _ := strings.Cut(address, ":"); address == "" || kind == "blob" || kind == "data" {
		return cmp.Or(kind, "eval")
	} else if !isOwn {
		return address
	}
	rest = rest[:strings.IndexAny(rest+"?", "?#")]
	if rest == "" || strings.HasSuffix(rest, "/") {
		rest += "index.html"
	}
	rest = rest[max(strings.LastIndex(rest, "node_modules/"), 0):]
	plain, _ := url.PathUnescape(rest)
	return cmp.Or(plain, rest)
}

// Call is one of a stack's.
type Call struct {
	Function string
	Place
}

var (
	stackLine = regexp.MustCompile(`^ {4}at (?:(?:async )?(.*?) \()?(?:async )?(.*?):(\d+):(\d+)\)?$`)
	// evalOrigin finds the outermost call of eval, in a line for code that came from it.
	evalOrigin = regexp.MustCompile(`\(([^()]+):(\d+):(\d+)\)`)
)

// Calls reads the stack of a JavaScript error, less Playhead's own calls.
func (s *Set) Calls(stack string) (calls []Call) {
	for line := range strings.SplitSeq(stack, "\n") {
		parts := stackLine.FindStringSubmatch(line)
		if parts == nil || strings.Contains(line, page.Scheme) {
			continue
		}
		function, at := parts[1], parts[2:]
		if origin := evalOrigin.FindStringSubmatch(at[0]); origin != nil && strings.HasPrefix(at[0], "eval at ") {
			function, at = function+", in code from eval", origin[1:]
		}
		number, _ := strconv.Atoi(at[1])
		column, _ := strconv.Atoi(at[2])
		calls = append(calls, Call{function, s.placeAt(at[0], Point{number - 1, column - 1})})
	}
	return calls
}

func (s *Set) placeAt(address string, p Point) Place {
	for _, script := range slices.Backward(s.All()) {
		if script.URL == address && p.Compare(Point{script.StartLine, script.StartColumn}) >= 0 && p.Line <= script.EndLine {
			return script.PlaceOf(p)
		}
	}
	// That of a worker is not among them.
	file := &Script{URL: address, set: &Set{Origin: s.Origin, TextOf: func(string) string { return string(s.Read(address)) }}}
	return file.PlaceOf(p)
}

// Fold returns the innermost of some calls that is the game's own, and a line for each, with one for each
// run of calls inside a library.
func Fold(calls []Call) (innermost Place, stack []string) {
	stack = []string{}
	if len(calls) > 0 {
		innermost = calls[max(slices.IndexFunc(calls, func(c Call) bool { return !c.IsLibrary }), 0)].Place
	}
	for i := 0; i < len(calls); i++ {
		c, first := calls[i], i
		for c.IsLibrary && i+1 < len(calls) && calls[i+1].IsLibrary {
			i++
		}
		if i > first {
			stack = append(stack, fmt.Sprintf("… %d calls in %s", i-first+1, c.File))
		} else {
			stack = append(stack, fmt.Sprintf("%s (%s:%d)", cmp.Or(c.Function, "anonymous"), c.File, c.Line.Line))
		}
	}
	return innermost, stack
}
