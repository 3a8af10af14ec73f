package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// mostExpressions bounds those that are kept parsed.
const mostExpressions = 512

// expression is some text, parsed once for all the frames at which it is asked.
type expression struct {
	// path is nil unless it is a dotted one.
	path    lua.Path
	formula lua.Formula
}

func (c *Console) parse(text string) expression {
	e, isKnown := c.expressions[text]
	if isKnown {
		return e
	}
	if path, ok := parsePath(text); ok {
		e.path = path
	}
	if e.formula = lua.ParseFormula(cart.FromUTF8(text)); c.expressions == nil || len(c.expressions) == mostExpressions {
		c.expressions = map[string]expression{}
	}
	c.expressions[text] = e
	return e
}

// workOut reads an expression without running any Lua. It reports false when that cannot be done, and
// leaves it to Lua to call what must be called or to word the error.
func (c *Console) workOut(text string) (lua.Value, bool) {
	e := c.parse(text)
	if e.path == nil {
		return c.vm.WorkOut(e.formula)
	}
	value, ok := c.vm.Follow(e.path)
	for end := 1; !ok && end < len(e.path); end++ { // a path through nil leads to nil
		value, ok = c.vm.Follow(e.path[:end])
		ok = ok && value == lua.Nil && (end > 1 || MayMeetNil(text, c.program.Code))
	}
	return value, ok
}
