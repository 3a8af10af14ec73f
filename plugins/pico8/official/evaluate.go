package official

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// pureFunctions may be called in an expression. They run here, on copies.
var pureFunctions = strings.Fields("abs flr ceil sgn min max mid sqrt sin cos atan2 band bor bxor shl shr sub ord chr tostr tonum type")

func unserved(what string) error {
	return fmt.Errorf(`the official engine cannot %s; boot with engine: "builtin" for that`, what)
}

// Evaluate returns the value of a path, or of operators over paths, with depth levels of its
// tables. PICO-8 is only asked for raw fields, so none of the cart's code runs.
func (g *Game) Evaluate(expression string, depth int) (result json.RawMessage, err error) {
	chunk, err := syntax.Parse(syntax.Source{Text: cart.FromUTF8(expression), IsExpression: true, DottedIndexes: true})
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, errors.New("syntax error: " + cart.ToUTF8([]byte(bad.Message)))
	}
	lost := g.look(func() {
		g.wire.set(regSeen)
		e := evaluation{g, newMirror(g.mirror, g.wire, time.Now().Add(g.patience.frame/2)), console.MayMeetNil(expression, g.program.Code)}
		var v lua.Value
		if v, err = e.evaluate(chunk.Body[0].(*syntax.Return).Values[0]); err == nil {
			err = e.open(v, depth)
		}
		if err == nil {
			result = console.Encode(e.vm, v, depth)
		}
	})
	if lost != nil {
		return nil, lost
	}
	return result, err
}

type evaluation struct {
	game *Game
	*mirror
	// isPath lets a path through nil lead to nil.
	isPath bool
}

func (e evaluation) evaluate(expression syntax.Expr) (lua.Value, error) {
	switch x := expression.(type) {
	case *syntax.Keyword:
		return e.compute(x.Kind.String())
	case *syntax.Number:
		return lua.Number(x.Value), nil
	case *syntax.String:
		return e.keep(e.vm.Text(x.Value)), nil
	case *syntax.Paren:
		return e.evaluate(x.Inner)
	case *syntax.Local:
		return e.copyOf(e.wire.ask("select", integer(1), e.wire.functions[syntax.Environment]).at(0)), nil
	case *syntax.Index:
		return e.index(x)
	case *syntax.Unary:
		return e.unary(x)
	case *syntax.Binary:
		return e.binary(x)
	case *syntax.Call:
		return e.call(x)
	}
	return lua.Nil, unserved("make a table or a function")
}

func (e evaluation) evaluateAll(expressions ...syntax.Expr) (values []lua.Value, err error) {
	values = make([]lua.Value, len(expressions))
	for i, x := range expressions {
		if values[i], err = e.evaluate(x); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// globalName returns the name that an expression is, if it is a bare one.
func globalName(expression syntax.Expr) string {
	if x, ok := expression.(*syntax.Index); ok && x.Global {
		return x.Key.(*syntax.String).Value
	}
	return ""
}

func (e evaluation) index(x *syntax.Index) (lua.Value, error) {
	if place := slices.Index(e.game.program.locals, globalName(x)); place >= 0 {
		if !e.game.hasLocals {
			return lua.Nil, unserved("read a file-level local before the cart's last line has run, or without tokens to spare")
		}
		e.wire.request(regKept, regLocals.item(1))
		return e.copyOf(e.wire.ask("select", integer(1), regKept.item(place+1)).at(0)), nil
	}
	operands, err := e.evaluateAll(x.Table, x.Key)
	if err != nil {
		return lua.Nil, err
	}
	table, key := operands[0], operands[1]
	if table.Type() == lua.TypeString {
		return e.compute("a[1][a[2]]", table, key)
	} else if table == lua.Nil && e.isPath {
		return lua.Nil, nil
	} else if table.Type() != lua.TypeTable {
		return lua.Nil, fmt.Errorf("attempt to index %s", describe(x.Table, table))
	}
	const longestChain = 100
	holder := e.originals[table]
	for range longestChain {
		found := e.wire.ask("rawget", holder.operand(), e.operandOf(key)).at(0)
		if found != nilValue {
			return e.copyOf(found), nil
		}
		if holder = e.metamethod(holder, "__index"); holder == nilValue {
			return lua.Nil, nil
		} else if holder.kind != lua.TypeTable {
			break
		}
	}
	return lua.Nil, unserved("call an __index function")
}

// describe words a value as Lua's errors do.
func describe(source syntax.Expr, v lua.Value) string {
	if x, ok := source.(*syntax.Index); ok {
		if key, ok := x.Key.(*syntax.String); ok {
			kind := map[bool]string{true: "global", false: "field"}[x.Global]
			return fmt.Sprintf("%s '%s' (a %v value)", kind, cart.ToUTF8([]byte(key.Value)), v.Type())
		}
	}
	return fmt.Sprintf("a %v value", v.Type())
}

func (e evaluation) metamethod(table value, name string) value {
	metatable := e.wire.ask("getmetatable", table.operand()).at(0)
	if metatable.kind != lua.TypeTable {
		return nilValue
	}
	return e.wire.ask("rawget", metatable.operand(), e.wire.text(regKept, name)).at(0)
}

func (e evaluation) has(v lua.Value, metamethod string) bool {
	return v.Type() == lua.TypeTable && e.metamethod(e.originals[v], metamethod) != nilValue
}

func (e evaluation) unary(x *syntax.Unary) (lua.Value, error) {
	v, err := e.evaluate(x.Operand)
	peeks := map[syntax.Kind]string{syntax.At: "peek", syntax.Percent: "peek2", syntax.Dollar: "peek4"}
	switch {
	case err != nil:
		return v, err
	case x.Operator == syntax.Hash && e.has(v, "__len"):
		return v, unserved("call a __len function")
	case x.Operator == syntax.Hash && v.Type() == lua.TypeTable:
		return e.copyOf(e.wire.ask("rawlen", e.operandOf(v)).at(0)), nil
	case peeks[x.Operator] != "":
		return e.copyOf(e.wire.ask(peeks[x.Operator], e.operandOf(v)).at(0)), nil
	}
	return e.compute(x.Operator.String()+" a[1]", v)
}

func (e evaluation) binary(x *syntax.Binary) (lua.Value, error) {
	left, err := e.evaluate(x.Left)
	if err != nil || x.Operator == syntax.And && !left.IsTrue() || x.Operator == syntax.Or && left.IsTrue() {
		return left, err
	}
	right, err := e.evaluate(x.Right)
	if err != nil {
		return right, err
	}
	if (x.Operator == syntax.Equal || x.Operator == syntax.NotEqual) && right.Type() == lua.TypeTable && e.has(left, "__eq") {
		return left, unserved("call an __eq function")
	}
	return e.compute("a[1] "+x.Operator.String()+" a[2]", left, right)
}

func (e evaluation) call(x *syntax.Call) (lua.Value, error) {
	name := globalName(x.Callee)
	if x.Method != "" || !slices.Contains(pureFunctions, name) || slices.Contains(e.game.program.functions, name) {
		return lua.Nil, unserved("call functions, apart from PICO-8's own for numbers and strings")
	}
	args, err := e.evaluateAll(x.Args...)
	if err != nil {
		return lua.Nil, err
	}
	return e.compute(fmt.Sprintf("%s(unpack(a,1,%d))", name, len(args)), args...)
}
