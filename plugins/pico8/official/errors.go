package official

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
)

var (
	// What Lua says to a coroutine's caller.
	position    = regexp.MustCompile(`^\[string ".*?"\]:\d+: `)
	tracedLevel = regexp.MustCompile(`(?m)^\s*\[string ".*?"\]:(\d+): in (?:function '(.*)')?`)

	// What PICO-8 prints as it exits.
	fatalHeading = regexp.MustCompile(`^(runtime error|syntax error|out of memory|program too large)`)
	fatalLevel   = regexp.MustCompile(`^(?:\w+ error|at|in (\S+)) line (\d+) \(?tab (\w+)`)
)

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // they were matched as digits
	return n
}

// explainRuntimeError words an error that ended the cart's coroutine.
func (g *Game) explainRuntimeError(thread, message value) *console.Error {
	return g.withStack(position.ReplaceAllString(cart.ToUTF8(g.wire.bytesOf(message)), ""), thread.operand())
}

// withStack returns an error at the place where a coroutine stands, by default the running one.
func (g *Game) withStack(message string, thread ...operand) *console.Error {
	w := g.wire
	levels := func(args ...operand) [][]string {
		return tracedLevel.FindAllStringSubmatch(cart.ToUTF8(w.bytesOf(w.ask("trace", args...).at(0))), -1)
	}
	failure := &console.Error{Message: message}
	// PICO-8 puts lines of its own first. The harness, which is line 1, tells how many.
	if harness := levels(); len(harness) > 0 {
		for _, level := range levels(thread...) {
			g.program.addCall(failure, level[2], atoi(level[1])-atoi(harness[0][1])+1)
		}
	}
	return failure
}

// addCall adds a level to an error's stack, unless its line is not the user's.
func (p *program) addCall(to *console.Error, function string, line int) {
	const mostCalls = 20
	if at, ok := p.locate(line); ok && len(to.Stack) < mostCalls {
		to.Stack = append(to.Stack, console.Call{Function: function, Location: at})
		to.Location = to.Stack[0].Location
	}
}

// lastWords stops the process, and parts PICO-8's own error from the lines before it. Only a
// process that has exited has one, so a cart may print what it likes.
func (g *Game) lastWords(wasKilled bool) (before, fatal []string, exit string) {
	exit, stderr := g.stopProcess()
	others := strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' })
	if before = g.wire.held; wasKilled {
		return before, nil, exit
	}
	if at := lastHeading(others); at >= 0 {
		return before, others[at:], exit
	}
	if at := lastHeading(before); at >= 0 && !strings.HasPrefix(exit, "signal") {
		return before[:at], before[at:], exit
	}
	if len(others) > 0 {
		exit += ": " + others[len(others)-1]
	}
	return before, nil, exit
}

// lastHeading finds where PICO-8's error starts. That of a misused function has no heading, only
// a line and then the stack.
func lastHeading(lines []string) int {
	bare := -1
	for i, line := range slices.Backward(lines) {
		if fatalHeading.MatchString(line) {
			return i
		} else if bare < 0 && i+1 < len(lines) && fatalLevel.MatchString(lines[i+1]) && !fatalLevel.MatchString(line) {
			bare = i
		}
	}
	return bare
}

// explainNoStart is for a process that never reached the harness.
func (g *Game) explainNoStart() error {
	rang := g.alarm.cancel()
	before, fatal, exit := g.lastWords(rang)
	switch {
	case rang:
		return fmt.Errorf("PICO-8 (%s) did not start the cart within %v, and was stopped; check it with playhead doctor", g.binary, g.alarm.after)
	case fatal == nil && len(before) > 0:
		return fmt.Errorf("PICO-8 (%s) exited (%s) before it ran the cart, after printing %.200q", g.binary, exit, before[len(before)-1])
	case fatal == nil:
		return fmt.Errorf("PICO-8 (%s) exited (%s) before it ran the cart; check it with playhead doctor", g.binary, exit)
	case strings.HasPrefix(fatal[0], "program too large"):
		return g.program.tooLarge(fatal)
	}
	g.fail(g.program.explainFatal(fatal))
	return nil
}

var theirCount = regexp.MustCompile(`(\d+) ?/ ?8192`)

// tooLarge is for a binary that counts more tokens than we do.
func (p *program) tooLarge(fatal []string) error {
	by := ""
	if count := theirCount.FindStringSubmatch(strings.Join(fatal, " ")); count != nil {
		by = fmt.Sprintf(" by %d tokens", atoi(count[1])-console.MaxTokens)
	}
	return fmt.Errorf("%w%s: it has %d tokens and the harness %d, and the binary says %.100q",
		ErrTooLarge, by, p.tokens, HarnessTokens(), strings.Join(fatal, " "))
}

// explainExit is for a process that was lost while the cart ran.
func (g *Game) explainExit(rang bool, late string) *console.Error {
	isGarbled := errors.Is(g.wire.err, errGarbled)
	before, fatal, exit := g.lastWords(rang || isGarbled)
	for _, line := range before {
		g.wire.log(line)
	}
	switch {
	case rang:
		return &console.Error{Message: fmt.Sprintf(late, g.alarm.after)}
	case isGarbled:
		return &console.Error{Message: fmt.Sprintf(`PICO-8 was stopped: %v; boot with engine: "builtin"`, errGarbled)}
	case fatal == nil:
		return &console.Error{Message: fmt.Sprintf("PICO-8 exited (%s)", exit)}
	}
	return g.program.explainFatal(fatal)
}

// explainFatal reads a heading, perhaps the line of code, the message, and the stack.
func (p *program) explainFatal(lines []string) *console.Error {
	kind := fatalHeading.FindString(lines[0])
	if kind == "syntax error" && p.badSyntax != nil {
		// PICO-8 saw the cart inside the harness, so it may blame the harness's brackets.
		return p.syntaxError()
	}
	failure := &console.Error{}
	var words []string
	for i, line := range lines {
		if i == 0 && kind != "" {
			continue
		} else if level := fatalLevel.FindStringSubmatch(line); level != nil {
			p.addCall(failure, level[1], p.lineInTab(level[2], level[3]))
		} else {
			words = append(words, line)
		}
	}
	if level := fatalLevel.FindStringSubmatch(lines[0]); level != nil {
		if at, ok := p.locate(p.lineInTab(level[2], level[3])); ok {
			failure.Location = at
		}
	}
	switch failure.Message = unwrap(withoutEcho(words, p.WholeLine(failure.Location))); {
	case failure.Message == "" || kind == "out of memory":
		failure.Message = kind
	case kind == "syntax error":
		failure.Message = kind + ": " + failure.Message
	}
	return failure
}

func (p *program) syntaxError() *console.Error {
	return &console.Error{Message: "syntax error: " + cart.ToUTF8([]byte(p.badSyntax.Message)), Location: p.Locate(p.badSyntax.Line)}
}

// lineInTab turns the editor's way to name a line into a line of the instrumented code.
func (p *program) lineInTab(line, tab string) int {
	tabs, err := strconv.ParseInt(tab, 10, 0)
	if err != nil {
		tabs, _ = strconv.ParseInt(tab, 16, 0)
	}
	before, number := 0, 1
	for text := range bytes.Lines(p.Code) {
		if number++; tabs > 0 && string(text) == "-->8\n" {
			before, tabs = number, tabs-1
		}
	}
	return before + atoi(line)
}

// withoutEcho drops the lines that only repeat the source.
func withoutEcho(lines []string, source string) []string {
	squeeze := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	for rest := squeeze(source); len(lines) > 0 && strings.HasPrefix(rest, squeeze(lines[0])); lines = lines[1:] {
		rest = rest[len(squeeze(lines[0])):]
	}
	return lines
}

// unwrap joins lines, which may have been cut at the edge of the screen.
func unwrap(lines []string) string {
	const columns = 32
	var text strings.Builder
	for _, line := range lines {
		if text.WriteString(line); len(line) != columns {
			text.WriteByte(' ')
		}
	}
	return strings.TrimSpace(text.String())
}
