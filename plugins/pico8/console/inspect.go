package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Evaluate returns the value of a dotted path or a Lua expression, with depth levels of its tables.
// It changes nothing.
func (c *Console) Evaluate(expression string, depth int) (value json.RawMessage, err error) {
	if v, ok := c.workOut(expression); ok {
		return encode(c.vm, v, depth), nil
	}
	c.aside(func() {
		c.vm.Budget = observerBudget
		var values []lua.Value
		if values, err = c.vm.Eval(cart.FromUTF8(expression), true); err == nil {
			value = encode(c.vm, append(values, lua.Nil)[0], depth)
		}
	})
	return value, c.explainOwn(err)
}

var dottedPath = regexp.MustCompile(`^[A-Za-z_]\w*(\.(-?\d+|[A-Za-z_]\w*))*$`)

func parsePath(text string) (lua.Path, bool) {
	path := strings.Split(text, ".")
	return path, dottedPath.MatchString(text) && !syntax.IsKeyword(path[0])
}

// MayMeetNil reports whether an expression is a dotted path from a name that a cart's code has. One
// from any other name is a mistake.
func MayMeetNil(expression string, code []byte) bool {
	path, ok := parsePath(expression)
	return ok && bytes.Contains(code, []byte(path[0]))
}

// Edit runs an expression or statements in the cart, and returns their values. It keeps their effects,
// unless there is an error or the cart is [Paused] or has [Failed].
func (c *Console) Edit(code string) ([]json.RawMessage, error) {
	c.Save(&c.scratch)
	text := cart.FromUTF8(code)
	values, err := c.vm.Eval(text, true)
	if _, isNoExpression := errors.AsType[*syntax.Error](err); isNoExpression {
		values, err = c.vm.Eval(text, false)
	}
	encoded := make([]json.RawMessage, min(len(values), maxEntries))
	for i := range encoded {
		encoded[i] = encode(c.vm, values[i], 1)
	}
	if err != nil || c.State() == Failed || c.State() == Paused {
		c.Restore(&c.scratch)
	}
	return encoded, c.explainOwn(err)
}

// explainOwn words an error of evaluated code, whose own lines are in no file.
func (c *Console) explainOwn(err error) error {
	if err == nil {
		return nil
	}
	explained := c.program.explain(err)
	if _, ok := errors.AsType[*syntax.Error](err); ok {
		explained.Location = cart.Location{}
	}
	return explained
}

// List returns the cart's own variables as one object, with depth levels of their tables. It leaves out
// functions, and the constants that glyphs stand for.
func (c *Console) List(depth int) json.RawMessage {
	all, e := c.vm.Variables(), encoder{vm: c.vm, text: []byte{'{'}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		isGlyph := len(name) == 1 && name[0] >= utf8.RuneSelf
		if all[name].Type() == lua.TypeFunction || isGlyph || !bytes.Contains(c.program.Code, []byte(name)) {
			continue
		}
		if len(e.text) > 1 {
			e.text = append(e.text, ',')
		}
		e.quote(toUTF8(name))
		e.text = append(e.text, ':')
		e.value(all[name], depth)
	}
	return append(e.text, '}')
}
