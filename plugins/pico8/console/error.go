package console

import (
	"cmp"
	"errors"
	"fmt"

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
func (e *Error) StackLines() []string {
	lines := []string{}
	for i, call := range e.Stack {
		if i == stackEnds && e.Omitted > 0 {
			lines = append(lines, fmt.Sprintf("(%d more calls)", e.Omitted))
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
		return &Error{Message: "syntax error: " + toUTF8(bad.Message), Location: p.Locate(bad.Line)}
	}
	explained := &Error{Message: toUTF8(err.Error())}
	failure, ok := errors.AsType[*lua.Error](err)
	if !ok || len(failure.Stack) == 0 {
		return explained
	}
	explained.Location = p.Locate(failure.Stack[0].Line)
	for i, call := range failure.Stack {
		if i < stackEnds || i >= len(failure.Stack)-stackEnds {
			explained.Stack = append(explained.Stack, Call{toUTF8(call.Function), p.Locate(call.Line)})
		} else {
			explained.Omitted++
		}
	}
	return explained
}

func toUTF8(p8scii string) string { return cart.ToUTF8([]byte(p8scii)) }
