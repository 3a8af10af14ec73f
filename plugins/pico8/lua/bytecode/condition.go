package bytecode

import "github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"

// comparison is how one relational operator is tested.
type comparison struct {
	op            Op
	swapped       bool // op takes the operands the other way round
	rightK, leftK Op   // when that operand is constant
}

var comparisons = map[syntax.Kind]comparison{
	syntax.Equal:        {Equal, false, EqualK, EqualK},
	syntax.NotEqual:     {Equal, false, EqualK, EqualK},
	syntax.Less:         {Less, false, LessK, GreaterK},
	syntax.LessEqual:    {LessEqual, false, LessEqualK, GreaterEqualK},
	syntax.Greater:      {Less, true, GreaterK, LessK},
	syntax.GreaterEqual: {LessEqual, true, GreaterEqualK, LessEqualK},
}

func outcome(when bool) uint8 {
	if when {
		return 1
	}
	return 0
}

func isLogical(e *syntax.Binary) bool { return e.Operator == syntax.And || e.Operator == syntax.Or }

// branch jumps forward to a label when an expression's truth is when, and otherwise falls through.
func (c *compiler) branch(e syntax.Expr, when bool, to *label) {
	defer c.release(c.free)
	switch e := unwrap(e).(type) {
	case *syntax.Keyword:
		if (e.Kind == syntax.True) == when {
			c.jump(Instruction{Op: Jump}, to)
		}
		return
	case *syntax.Unary:
		if e.Operator == syntax.Not {
			c.branch(e.Operand, !when, to)
			return
		}
	case *syntax.Binary:
		if isLogical(e) {
			c.branchOnLogical(e, when, to)
			return
		}
		if how, ok := comparisons[e.Operator]; ok {
			c.compare(e, how, when != (e.Operator == syntax.NotEqual), to)
			return
		}
	}
	c.jump(Instruction{Op: Test, A: c.operand(e), C: outcome(when)}, to)
}

func (c *compiler) branchOnLogical(e *syntax.Binary, when bool, to *label) {
	decisive, skip := e.Operator == syntax.Or, &label{}
	if decisive == when {
		c.branch(e.Left, decisive, to)
	} else {
		c.branch(e.Left, decisive, skip)
	}
	c.branch(e.Right, when, to)
	c.place(skip)
}

func (c *compiler) compare(e *syntax.Binary, how comparison, when bool, to *label) {
	fits := func(k syntax.Expr) bool { return isNumber(k) || k != nil && how.op == Equal }
	instruction := Instruction{Op: how.op, C: outcome(when), Line: e.Line}
	switch left, right := constant(e.Left), constant(e.Right); {
	case fits(right):
		instruction.Op, instruction.A, instruction.K = how.rightK, c.operand(e.Left), right
	case fits(left):
		instruction.Op, instruction.A, instruction.K = how.leftK, c.operand(e.Right), left
	case how.swapped:
		instruction.B, instruction.A = c.operands(e.Left, e.Right)
	default:
		instruction.A, instruction.B = c.operands(e.Left, e.Right)
	}
	c.jump(instruction, to)
}

// logical leaves the value of an and or an or in the top temporary, then reaches done.
func (c *compiler) logical(e *syntax.Binary, result uint8, done *label) {
	right := &label{}
	c.decide(e.Left, e.Operator == syntax.Or, result, done, right)
	c.place(right)
	c.evaluate(e.Right, result)
}

// decide jumps to done, with an expression's value in result, when its truth is when. Otherwise
// the value is not needed, and it falls through or jumps to rest.
func (c *compiler) decide(e syntax.Expr, when bool, result uint8, done, rest *label) {
	pair, ok := unwrap(e).(*syntax.Binary)
	switch {
	case !ok || !isLogical(pair):
		if c.evaluate(e, result); c.isOwnLocal(unwrap(e)) {
			c.recost(0)
		}
		if k := constant(e); when && (isNumber(k) || isString(k)) {
			c.jump(Instruction{Op: Jump}, done)
		} else {
			c.jump(Instruction{Op: Test, A: result, C: outcome(when)}, done)
		}
		return
	case (pair.Operator == syntax.Or) == when:
		right := &label{}
		c.decide(pair.Left, when, result, done, right)
		c.place(right)
	default:
		c.branch(pair.Left, !when, rest)
	}
	c.decide(pair.Right, when, result, done, rest)
}
