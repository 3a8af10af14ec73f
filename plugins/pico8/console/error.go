package console

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Error is a fault in a cart, at a line of the user's own files.
type Error struct {
	Message string
	cart.Location
	// Stack holds the calls that led there, innermost first. It is empty for a syntax error.
	Stack []Call
	// Omitted counts the calls left out of the middle of a deep Stack.
	Omitted int
}

// Place is a line and the calls that led there, as in an [Error].
type Place struct {
	cart.Location
	Stack   []Call
	Omitted int
}

// Place returns where the fault is.
func (e *Error) Place() Place { return Place{e.Location, e.Stack, e.Omitted} }

// StackLines is [Place.StackLines].
func (e *Error) StackLines() []string { return e.Place().StackLines() }

// Call is one level of a stack.
type Call struct {
	Function string // empty when it has no name
	cart.Location
}

// stackEnds is how many calls an error keeps from each end of its stack.
const stackEnds = 10

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// StackLines words the stack, a call to a line.
func (p Place) StackLines() []string {
	lines := []string{}
	for i, call := range p.Stack {
		if i == stackEnds && p.Omitted > 0 {
			lines = append(lines, fmt.Sprintf("(%d more calls)", p.Omitted))
		}
		lines = append(lines, fmt.Sprintf("%s (%s:%d)", cmp.Or(call.Function, "anonymous function"), call.File, call.Line))
	}
	return lines
}

// Failure returns the error of a console that has [Failed], and otherwise nil.
func (c *Console) Failure() *Error {
	if c.vm.Status() == lua.Failed {
		return c.program.explain(c.vm.Failure())
	}
	return c.program.failure
}

// explain places an error from the compiler or the virtual machine in the cart's files.
func (p *program) explain(err error) *Error {
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		failure := &Error{Message: "syntax error: " + toUTF8(bad.Message), Location: p.Locate(bad.Line)}
		if strings.Contains(failure.Source, "\u00a0") {
			failure.Message += "; this line has a no-break space, which is no blank to Lua"
		}
		return failure
	}
	var at Place
	if failure, ok := errors.AsType[*lua.Error](err); ok {
		at = p.place(failure.Stack)
	}
	return &Error{toUTF8(err.Error()), at.Location, at.Stack, at.Omitted}
}

func (p *program) place(stack []lua.Call) (at Place) {
	for i, call := range stack {
		if i < stackEnds || i >= len(stack)-stackEnds {
			at.Stack = append(at.Stack, Call{toUTF8(call.Function), p.Locate(call.Line)})
			at.Location = at.Stack[0].Location
		} else {
			at.Omitted++
		}
	}
	return at
}

func toUTF8(p8scii string) string { return cart.ToUTF8([]byte(p8scii)) }
