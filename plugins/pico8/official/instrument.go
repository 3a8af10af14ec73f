package official

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

//go:embed harness.lua
var harnessFile string

// The cart's code is the body of a coroutine, so that the process outlives an error in it. What
// follows the code sees its file-level locals. The numbers are those of the harness's own hooks.
const (
	beforeCart = " local __cart=cocreate(function(...)\n"
	showLocals = "__serve(1,function() return %s end)\n"
	afterCart  = "if(_init)_init()\n" +
		"__serve(2,_update60,_update,_draw) while 1 do (_update60 or _update or __serve)() if _draw then _draw() end flip() end end)\n" +
		"while 1 do __serve(3,__cart,coresume(__cart)) end\n"
)

// ErrTooLarge is matched by the error for a cart that has no room for the harness.
var ErrTooLarge = errors.New("the cart does not fit on PICO-8")

// harness returns the text that goes before a cart. It is one line.
func harness(mark string) string {
	var lines []string
	for line := range strings.Lines(harnessFile) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--") {
			lines = append(lines, line)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, " "), "MARK", mark) + beforeCart
}

// HarnessTokens returns what the harness takes of a cart's tokens.
func HarnessTokens() int {
	count, _ := syntax.CountTokens([]byte(harness("") + afterCart)) // the tests run this text
	return count
}

// program is a cart with what is known of its code.
type program struct {
	*cart.Cart
	tokens int
	// badSyntax is what our own parser makes of the code. PICO-8 has the last word.
	badSyntax *syntax.Error
	// locals are the variables outside any function that are not globals.
	locals []string
	// showsLocals says whether tokens are spent on a way to read them.
	showsLocals bool
	// functions are the names that the cart seems to give to functions of its own.
	functions []string
}

func newProgram(read *cart.Cart) (*program, error) {
	p := &program{Cart: read}
	chunk, err := syntax.Parse(syntax.Source{Text: read.Code, TakenLocals: console.TakenLocals, IsPredeclared: func(name string) bool {
		if console.IsPredeclared(name) && p.mayAssign(name) {
			p.locals = append(p.locals, name)
		}
		return console.IsPredeclared(name)
	}})
	if p.badSyntax, _ = errors.AsType[*syntax.Error](err); err == nil {
		p.locals = append(p.locals, declaredIn(chunk)...)
	}
	for _, match := range definition.FindAllSubmatch(read.Code, -1) {
		p.functions = append(p.functions, string(match[1])+string(match[2]))
	}
	slices.Sort(p.locals)
	p.locals = slices.Compact(p.locals)
	p.tokens, _ = syntax.CountTokens(read.Code) // badSyntax has the error

	if over := p.tokens + HarnessTokens() - console.MaxTokens; over > 0 {
		return nil, fmt.Errorf("%w by %d tokens: it has %d, the harness needs %d, and the limit is %d",
			ErrTooLarge, over, p.tokens, HarnessTokens(), console.MaxTokens)
	}
	mark := strings.Repeat("x", markLength)
	if over := len(p.instrumented(mark)) - cart.MaxCharacters; over > 0 {
		return nil, fmt.Errorf("%w by %d characters: with the harness, the limit is %d", ErrTooLarge, over, cart.MaxCharacters)
	}
	if p.showsLocals = len(p.locals) > 0; p.showsLocals {
		code := p.instrumented(mark)
		tokens, _ := syntax.CountTokens(code)
		p.showsLocals = tokens <= console.MaxTokens && len(code) <= cart.MaxCharacters
	}
	return p, nil
}

// mayAssign errs towards true, which costs a token.
func (p *program) mayAssign(name string) bool {
	for rest := p.Code; ; {
		before, after, found := bytes.Cut(rest, []byte(name))
		if !found {
			return false
		}
		if assignment.Match(after) || bytes.HasSuffix(bytes.TrimSpace(before), []byte("function")) {
			return true
		}
		rest = after
	}
}

var (
	// assignment matches what follows a variable that is being given a value.
	assignment = regexp.MustCompile(`^\s*(,[\w\s,.\[\]]*)?=[^=]`)
	definition = regexp.MustCompile(`function\s+(\w+)\s*\(|(?m:^)(?:local\s+)?(\w+)\s*=\s*function`)
)

func declaredIn(chunk *syntax.Function) (names []string) {
	for _, statement := range chunk.Body {
		switch s := statement.(type) {
		case *syntax.Declare:
			for _, v := range s.Variables {
				names = append(names, v.Name)
			}
		case *syntax.DeclareFunction:
			names = append(names, s.Variable.Name)
		}
	}
	return names
}

// instrumented returns the code that PICO-8 runs. The cart's first line is its second.
func (p *program) instrumented(mark string) []byte {
	code := append([]byte(harness(mark)), p.Code...)
	if p.showsLocals {
		code = fmt.Appendf(code, showLocals, strings.Join(p.locals, ","))
	}
	return append(code, afterCart...)
}

// locate takes a line of the instrumented code, and reports false for one of the harness.
func (p *program) locate(line int) (cart.Location, bool) {
	if line--; line < 1 || line > bytes.Count(p.Code, []byte{'\n'}) {
		return cart.Location{}, false
	}
	return p.Locate(line), true
}
