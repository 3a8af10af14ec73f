package bytecode

import (
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// slot is a table's entry whose table and key have been evaluated.
type slot struct {
	get, set    Op
	instruction Instruction
}

func (c *compiler) locate(e *syntax.Index) slot { return c.locateWith(e, c.operand, c.operands) }

func (c *compiler) locateWith(e *syntax.Index, one func(syntax.Expr) uint8, two func(l, r syntax.Expr) (uint8, uint8)) slot {
	s := slot{GetIndex, SetIndex, Instruction{Line: e.Line, Operands: c.describe(e.Table)}}
	start := len(c.function.Code)
	switch k := constant(e.Key); {
	case !isString(k):
		s.instruction.B, s.instruction.C = two(e.Table, e.Key)
	case isGlobals(e.Table):
		s.get, s.set, s.instruction.K = GetGlobal, SetGlobal, k
	default:
		s.get, s.set, s.instruction.K, s.instruction.B = GetField, SetField, k, one(e.Table)
	}
	if table, ok := e.Table.(*syntax.Local); ok && !c.isOwnLocal(table) && len(c.function.Code) > start {
		c.function.Code[start].Cycles = 0 // PICO-8 indexes an upvalue in place
	}
	return s
}

// access reads a slot into a register, or writes it from one.
func (c *compiler) access(s slot, register uint8, write bool) {
	s.instruction.Op, s.instruction.A = s.get, register
	if write {
		s.instruction.Op = s.set
	}
	c.emit(s.instruction)
}

func (c *compiler) assign(target, value syntax.Expr) {
	if register, ok := c.plainRegister(target); ok {
		c.evaluate(value, register)
		return
	}
	switch target := target.(type) {
	case *syntax.Local:
		from, ok := c.plainRegister(value)
		if !ok {
			from = c.push(value)
		}
		c.storeVariable(target.Variable, from)
	case *syntax.Index:
		if c.isOwnLocal(target.Table) && (c.isOwnLocal(target.Key) || constant(target.Key) != nil) {
			from := c.operand(value)
			c.access(c.locate(target), from, true)
		} else {
			s := c.locate(target)
			c.access(s, c.operand(value), true)
		}
	}
}

// assignAll evaluates every table, key and value before it stores, from right to left.
func (c *compiler) assignAll(targets, values []syntax.Expr) {
	one := func(e syntax.Expr) uint8 {
		if local, ok := unwrap(e).(*syntax.Local); ok && local.Variable.Assigned {
			defer c.recost(0)
			return c.push(e) // it may be among the targets
		}
		return c.operand(e)
	}
	two := func(l, r syntax.Expr) (uint8, uint8) { return one(l), one(r) }
	slots := make([]slot, len(targets))
	for i, target := range targets {
		if index, ok := target.(*syntax.Index); ok {
			slots[i] = c.locateWith(index, one, two)
		}
	}
	first := c.free
	last := len(targets) - 1
	if local, ok := targets[last].(*syntax.Local); ok && len(values) == len(targets) {
		// The last value is the first to be stored, so it needs no temporary.
		for _, value := range values[:last] {
			c.push(value)
		}
		c.assign(local, values[last])
		targets = targets[:last]
	} else {
		c.pushExactly(values, len(targets))
	}
	for i, target := range slices.Backward(targets) {
		if local, ok := target.(*syntax.Local); ok {
			c.storeVariable(local.Variable, first+uint8(i))
		} else {
			c.access(slots[i], first+uint8(i), true)
		}
	}
}

// pushExactly is pushList for a count that comes from the source, and so may be too large.
func (c *compiler) pushExactly(values []syntax.Expr, count int) {
	c.release(c.reserve(count))
	c.pushList(values, count)
}

// update compiles a compound assignment, which evaluates its target's table and key once.
func (c *compiler) update(s *syntax.Update) {
	index, ok := s.Target.(*syntax.Index)
	if !ok {
		c.assign(s.Target, &syntax.Binary{Operator: s.Operator, Left: s.Target, Right: s.Value, Line: c.line})
		return
	}
	target := c.locate(index)
	value := c.reserve(1)
	c.access(target, value, false)
	instruction := Instruction{Op: arithmetic[s.Operator], A: value, B: value, Operands: c.describe(s.Target, s.Value)}
	switch k := constant(s.Value); {
	case s.Operator == syntax.DotDot:
		c.concat(value, []syntax.Expr{s.Target}, s.Value, value, c.line)
	case isNumber(k):
		instruction.Op, instruction.K = instruction.Op+WithConstant, k
		c.emit(instruction)
	default:
		instruction.C = c.operand(s.Value)
		c.emit(instruction)
	}
	c.access(target, value, true)
}
