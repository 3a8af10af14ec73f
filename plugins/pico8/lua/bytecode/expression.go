package bytecode

import (
	"math/bits"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

var arithmetic = map[syntax.Kind]Op{
	syntax.Plus: Add, syntax.Minus: Sub, syntax.Star: Mul, syntax.Slash: Div, syntax.Backslash: IDiv,
	syntax.Percent: Mod, syntax.Caret: Pow, syntax.Ampersand: And, syntax.Bar: Or, syntax.CaretCaret: Xor,
	syntax.ShiftLeft: Shl, syntax.ShiftRight: Shr, syntax.LogicalShiftRight: LShr,
	syntax.RotateLeft: Rotl, syntax.RotateRight: Rotr,
}

var unary = map[syntax.Kind]Op{
	syntax.Minus: Negate, syntax.Tilde: Complement, syntax.At: Peek, syntax.Percent: Peek2, syntax.Dollar: Peek4,
	syntax.Hash: Length, syntax.Not: Not,
}

// unwrap drops brackets. It is for places that take one value anyway.
func unwrap(e syntax.Expr) syntax.Expr {
	for {
		paren, ok := e.(*syntax.Paren)
		if !ok {
			return e
		}
		e = paren.Inner
	}
}

// constant returns an expression as an instruction's K, or nil when it is not constant.
func constant(e syntax.Expr) syntax.Expr {
	switch e := unwrap(e).(type) {
	case *syntax.Keyword, *syntax.Number, *syntax.String:
		return e
	default:
		return nil
	}
}

func isNumber(k syntax.Expr) bool {
	_, ok := k.(*syntax.Number)
	return ok
}

func isString(k syntax.Expr) bool {
	_, ok := k.(*syntax.String)
	return ok
}

// isOpen reports whether an expression gives any number of values.
func isOpen(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Call, *syntax.Vararg:
		return true
	default:
		return false
	}
}

// push evaluates an expression into a new temporary.
func (c *compiler) push(e syntax.Expr) uint8 {
	register := c.reserve(1)
	c.evaluate(e, register)
	return register
}

// operand returns a register that holds an expression's value, without copying a variable.
func (c *compiler) operand(e syntax.Expr) uint8 {
	if register, ok := c.plainRegister(unwrap(e)); ok {
		return register
	}
	register := c.push(e)
	if c.isFreeOperand(e) {
		c.recost(0)
	}
	return register
}

// operands is operand for two, evaluated in Lua's order.
func (c *compiler) operands(left, right syntax.Expr) (l, r uint8) {
	if c.isOwnLocal(left) {
		r = c.operand(right)
		return c.operand(left), r
	}
	return c.operand(left), c.operand(right)
}

// pushList evaluates a list into new temporaries, as exactly want values or, for [Open], as all
// that it gives. It returns the count to put in an instruction.
func (c *compiler) pushList(list []syntax.Expr, want int) uint8 {
	first := c.free
	for i, e := range list {
		switch {
		case i < len(list)-1 || !isOpen(e):
			c.push(e)
		case want == Open:
			c.pushValues(e, Open)
			return Open
		default:
			c.pushValues(e, max(want-i, 0))
		}
	}
	if want == Open {
		return uint8(len(list))
	}
	for given := c.free; int(c.free-first) < want; {
		if c.push(&syntax.Keyword{Kind: syntax.Nil}) > given {
			c.recost(0)
		}
	}
	c.release(first + uint8(want))
	return uint8(want)
}

// pushValues evaluates a call or the three dots into count new temporaries.
func (c *compiler) pushValues(e syntax.Expr, count int) {
	first := c.free
	if call, ok := e.(*syntax.Call); ok {
		c.call(call, Call, uint8(count))
	} else {
		c.emit(Instruction{Op: Vararg, A: c.reserve(1), C: uint8(count)})
	}
	c.release(first)
	if count != Open {
		c.reserve(count)
	}
}

func (c *compiler) call(e *syntax.Call, op Op, results uint8) {
	base, callee, self := c.free, c.describe(e.Callee), uint8(0)
	if e.Method == "" {
		c.push(e.Callee)
	} else {
		object := c.operand(e.Callee)
		c.emit(Instruction{Op: GetMethod, A: base, B: object, K: &syntax.String{Value: e.Method}, Line: e.Line, Operands: callee})
		c.release(base)
		c.reserve(2)
		callee, self = []string{"method '" + e.Method + "'"}, 1
	}
	count := c.pushList(e.Args, Open)
	if count != Open {
		count += self
	}
	c.emit(Instruction{Op: op, A: base, B: count, C: results, Line: e.Line, Operands: callee})
}

// evaluate puts an expression's value in a register. A variable's register is written only by the
// last instruction, since the expression may read it.
func (c *compiler) evaluate(e syntax.Expr, to uint8) {
	defer c.release(c.free)
	if to >= c.held && to == c.free-1 {
		c.release(to) // the operands may use it: a long chain then needs one temporary
	}
	if k := constant(e); k != nil {
		c.emit(Instruction{Op: Load, A: to, K: k})
		return
	}
	switch e := unwrap(e).(type) {
	case *syntax.Local:
		c.loadVariable(e.Variable, to)
	case *syntax.Index:
		c.access(c.locate(e), to, false)
	case *syntax.Function:
		c.emit(Instruction{Op: Closure, A: to, D: int32(c.compile(e, c)), Line: e.Line})
	case *syntax.Table:
		c.move(to, c.pushTable(e))
	case *syntax.Unary:
		c.emit(Instruction{Op: unary[e.Operator], A: to, B: c.operand(e.Operand), Line: e.Line, Operands: c.describe(e.Operand)})
	case *syntax.Binary:
		c.binary(e, to)
	default:
		c.pushValues(e, 1)
		c.move(to, c.free-1)
	}
}

func (c *compiler) binary(e *syntax.Binary, to uint8) {
	if op, ok := arithmetic[e.Operator]; ok {
		c.arithmetic(op, e, to)
		return
	}
	switch e.Operator {
	case syntax.DotDot:
		c.concat(c.free, nil, e, to, e.Line)
	case syntax.And, syntax.Or:
		result, done := c.reserve(1), &label{}
		c.logical(e, result, done)
		c.place(done)
		if c.move(to, result); to != result {
			c.recost(0)
		}
	default:
		isTrue, done := &label{}, &label{}
		c.branch(e, true, isTrue)
		c.emit(Instruction{Op: Load, A: to, K: &syntax.Keyword{Kind: syntax.False}})
		c.jump(Instruction{Op: Jump}, done)
		c.recost(0)
		c.place(isTrue)
		c.emit(Instruction{Op: Load, A: to, K: &syntax.Keyword{Kind: syntax.True}})
		c.place(done)
	}
}

func (c *compiler) arithmetic(op Op, e *syntax.Binary, to uint8) {
	instruction := Instruction{Op: op + WithConstant, A: to, Line: e.Line, Operands: c.describe(e.Left, e.Right)}
	switch left, right := constant(e.Left), constant(e.Right); {
	case isNumber(right):
		instruction.B, instruction.K = c.operand(e.Left), right
	case isNumber(left) && slices.Contains([]Op{Add, Mul, And, Or, Xor}, op):
		instruction.B, instruction.K, instruction.C = c.operand(e.Right), left, 1
	default:
		instruction.Op = op
		instruction.B, instruction.C = c.operands(e.Left, e.Right)
	}
	c.emit(instruction)
}

// concat joins the parts that are already in the registers from first on with those of rest.
func (c *compiler) concat(first uint8, pushed []syntax.Expr, rest syntax.Expr, to uint8, line int) {
	parts := pushed
	for {
		pair, ok := rest.(*syntax.Binary)
		if !ok || pair.Operator != syntax.DotDot {
			break
		}
		c.push(pair.Left)
		parts, rest = append(parts, pair.Left), pair.Right
	}
	c.emit(Instruction{Op: Concat, A: to, B: first, C: c.push(rest), Line: line, Operands: c.describe(append(parts, rest)...)})
}

// itemsPerSetList bounds the registers that a constructor uses.
const itemsPerSetList = 50

func (c *compiler) pushTable(e *syntax.Table) uint8 {
	table := c.reserve(1)
	c.emit(newTable(e, table))
	stored := 0
	flush := func(count uint8) {
		c.emit(Instruction{Op: SetList, A: table, B: count, D: int32(stored)})
		stored += int(count)
		c.release(table + 1)
	}
	for i, field := range e.Fields {
		free := c.free
		switch k := constant(field.Key); {
		case isString(k):
			c.emit(Instruction{Op: SetField, A: c.operand(field.Value), B: table, K: k, Line: field.Line})
			c.release(free)
		case field.Key != nil:
			key, value := c.operands(field.Key, field.Value)
			c.emit(Instruction{Op: SetIndex, A: value, B: table, C: key, Line: field.Line})
			c.release(free)
		case i == len(e.Fields)-1 && isOpen(field.Value):
			c.pushValues(field.Value, Open)
			flush(Open)
		case c.push(field.Value)-table == itemsPerSetList:
			flush(itemsPerSetList)
		}
	}
	if waiting := c.free - table - 1; waiting > 0 {
		flush(waiting)
	}
	return table
}

// newTable sizes a table exactly as Lua does: the sizes show in the order of pairs, and in the
// length of a list with holes.
func newTable(e *syntax.Table, to uint8) Instruction {
	items, fields := 0, 0
	var keys []string
	for i, field := range e.Fields {
		if key, ok := field.Key.(*syntax.String); ok {
			keys = append(keys, key.Value)
		}
		if field.Key != nil {
			fields++
		} else if i < len(e.Fields)-1 || !isOpen(field.Value) {
			items++
		}
	}
	shift := max(bits.Len(uint(items))-4, 0) // Lua keeps four significant bits, rounding up
	instruction := Instruction{Op: NewTable, A: to, D: int32((items + 1<<shift - 1) >> shift << shift), Line: e.Line}
	if fields > 0 {
		instruction.B = uint8(bits.Len(uint(fields-1)) + 1)
	}
	if len(keys) == fields {
		instruction.Keys = keys
	}
	return instruction
}
