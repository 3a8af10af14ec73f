package bytecode

import "github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"

// isKept reports whether a variable must be findable by name after the chunk has run.
func (u *unit) isKept(v *syntax.Variable) bool { return v.FileLevel && u.options.KeepLocals }

// isStatic reports whether one slot can serve a variable. It cannot when a goto declares it
// again while a closure still holds the old one.
func (u *unit) isStatic(v *syntax.Variable) bool {
	return v.Owner == nil || u.isKept(v) && (!v.Repeats || !v.Captured)
}

func (u *unit) isInCell(v *syntax.Variable) bool {
	return !u.isStatic(v) && v.Captured && (v.Assigned || u.isKept(v))
}

func (u *unit) static(v *syntax.Variable) int32 {
	index, ok := u.statics[v]
	if !ok {
		index = len(u.chunk.Statics)
		u.statics[v] = index
		u.chunk.Statics = append(u.chunk.Statics, Static{Name: v.Name, Predeclared: v.Owner == nil})
	}
	return int32(index)
}

// isGlobals reports whether an expression is known to be the table of globals.
func isGlobals(e syntax.Expr) bool {
	local, ok := e.(*syntax.Local)
	if !ok {
		return false
	}
	v := local.Variable
	return v.Owner == nil && v.Name == syntax.Environment && !v.Assigned
}

// bind starts the life of variables whose values lie in the registers from first on.
func (c *compiler) bind(first uint8, variables ...*syntax.Variable) {
	c.free = first
	for i, v := range variables {
		register := first + uint8(i)
		if c.isInCell(v) {
			c.emit(Instruction{Op: NewCell, A: register})
		}
		if c.isKept(v) {
			c.emit(Instruction{Op: SetStatic, A: register, D: c.static(v)})
			c.recost(0)
		}
		if c.isStatic(v) {
			continue
		}
		c.registers[v], c.free = register, register+1
		c.live = append(c.live, len(c.function.Locals))
		c.function.Locals = append(c.function.Locals, Local{Name: v.Name, Register: int(register), Start: len(c.function.Code)})
	}
	c.held = c.free
}

// capture returns the index of an outer function's variable among this function's captures.
func (c *compiler) capture(v *syntax.Variable) int32 {
	index, ok := c.captures[v]
	if !ok {
		from := Capture{Name: v.Name, Index: int(c.outer.registers[v])}
		if v.Owner != c.outer.tree {
			from.Index, from.Inherited = int(c.outer.capture(v)), true
		}
		index = len(c.function.Captures)
		c.captures[v] = index
		c.function.Captures = append(c.function.Captures, from)
	}
	return int32(index)
}

// plainRegister returns the register that holds an expression's value as it is, if there is one.
func (c *compiler) plainRegister(e syntax.Expr) (uint8, bool) {
	local, ok := e.(*syntax.Local)
	if !ok || c.isInCell(local.Variable) {
		return 0, false
	}
	register, ok := c.registers[local.Variable]
	return register, ok
}

// isOwnLocal reports whether Lua would keep an expression in a register. Such an operand is read
// when its operator runs, so it sees what a call in the other operand assigned to it.
func (c *compiler) isOwnLocal(e syntax.Expr) bool {
	local, ok := e.(*syntax.Local)
	return ok && c.owns(local.Variable)
}

func (c *compiler) owns(v *syntax.Variable) bool {
	return v.Owner == c.tree || v.Owner == nil && c.outer == nil
}

func (c *compiler) loadVariable(v *syntax.Variable, to uint8) {
	register, own := c.registers[v]
	switch inCell := c.isInCell(v); {
	case c.isStatic(v):
		c.emit(Instruction{Op: GetStatic, A: to, D: c.static(v)})
	case own && inCell:
		c.emit(Instruction{Op: GetCell, A: to, B: register})
	case own:
		c.move(to, register)
		return
	case inCell:
		c.emit(Instruction{Op: GetCaptureCell, A: to, D: c.capture(v)})
	default:
		c.emit(Instruction{Op: GetCapture, A: to, D: c.capture(v)})
	}
	if c.owns(v) {
		c.recost(1)
	}
}

func (c *compiler) storeVariable(v *syntax.Variable, from uint8) {
	switch register, own := c.registers[v]; {
	case c.isStatic(v):
		c.emit(Instruction{Op: SetStatic, A: from, D: c.static(v)})
	case !own:
		c.emit(Instruction{Op: SetCaptureCell, A: from, D: c.capture(v)})
	case c.isInCell(v):
		c.emit(Instruction{Op: SetCell, A: from, B: register})
	default:
		c.move(register, from)
		return
	}
	if c.owns(v) {
		c.recost(0)
	}
}

func (c *compiler) move(to, from uint8) {
	if to != from {
		c.emit(Instruction{Op: Move, A: to, B: from})
	}
}

// describe says where each expression's value comes from, in the words of Lua's error messages.
func (c *compiler) describe(expressions ...syntax.Expr) []string {
	descriptions := make([]string, len(expressions))
	for i, e := range expressions {
		switch e := unwrap(e).(type) {
		case *syntax.Local:
			descriptions[i] = "upvalue '" + e.Variable.Name + "'"
			if c.isOwnLocal(e) {
				descriptions[i] = "local '" + e.Variable.Name + "'"
			}
		case *syntax.Index:
			kind, key := "field", "?"
			if e.Global {
				kind = "global"
			}
			if text, ok := e.Key.(*syntax.String); ok {
				key = text.Value
			}
			descriptions[i] = kind + " '" + key + "'"
		}
	}
	return descriptions
}
