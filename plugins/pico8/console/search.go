package console

import (
	"encoding/json"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// Hurry has a frame count as endless after a share of the usual instructions.
func (c *Console) Hurry(share float64) { c.config.budget = int(share * lua.DefaultBudget) }

// IsMalformed reports whether the error is one of syntax.
func (e *Error) IsMalformed() bool { return strings.HasPrefix(e.Message, "syntax error") }

// Facts returns what the cart's variables hold, in the memory of a survey.
func (c *Console) Facts(survey *lua.Survey) []lua.Fact { return survey.Of(c.vm) }

// EvaluateEach is [Console.Evaluate] for several expressions, which share one throwaway copy. The
// value of one that fails is nil.
func (c *Console) EvaluateEach(expressions []string, depth int, values []json.RawMessage) {
	needsLua := false
	for i, expression := range expressions {
		if v, ok := c.workOut(expression); ok {
			values[i] = encode(c.vm, v, depth)
		} else {
			values[i], needsLua = nil, true
		}
	}
	if !needsLua {
		return
	}
	c.aside(func() {
		c.vm.Budget = min(observerBudget, c.config.budget)
		for i, expression := range expressions {
			if values[i] != nil {
				continue
			}
			if results, err := c.vm.Eval(cart.FromUTF8(expression), true); err == nil {
				values[i] = encode(c.vm, append(results, lua.Nil)[0], depth)
			}
		}
	})
}
