package bytecode

import "github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"

func (c *compiler) statements(body []syntax.Stmt) {
	for _, s := range body {
		c.line = s.StartLine()
		c.statement(s)
		c.release(c.held)
	}
}

func (c *compiler) block(body []syntax.Stmt) { c.scoped(func() { c.statements(body) }) }

func (c *compiler) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Declare:
		first := c.free
		c.pushExactly(s.Values, len(s.Variables))
		c.bind(first, s.Variables...)
	case *syntax.DeclareFunction:
		c.bind(c.push(&syntax.Keyword{Kind: syntax.Nil}), s.Variable)
		c.assign(&syntax.Local{Variable: s.Variable}, s.Function)
	case *syntax.Assign:
		if len(s.Targets) == 1 && len(s.Values) == 1 {
			c.assign(s.Targets[0], s.Values[0])
		} else {
			c.assignAll(s.Targets, s.Values)
		}
	case *syntax.Update:
		c.update(s)
	case *syntax.CallStmt:
		c.call(s.Call, Call, 0)
	case *syntax.Return:
		c.returnStatement(s.Values)
	case *syntax.Do:
		c.block(s.Body)
	case *syntax.If:
		c.ifStatement(s)
	case *syntax.While:
		c.loop(func() { c.while(s) })
	case *syntax.Repeat:
		c.loop(func() { c.repeat(s) })
	case *syntax.NumericFor:
		c.loop(func() { c.numericFor(s) })
	case *syntax.GenericFor:
		c.loop(func() { c.genericFor(s) })
	case *syntax.Break:
		c.jump(Instruction{Op: Jump}, c.loopExit)
	case *syntax.Goto:
		c.jump(Instruction{Op: Jump}, c.labelFor(s.Target))
	case *syntax.Label:
		c.place(c.labelFor(s))
	}
}

func (c *compiler) returnStatement(values []syntax.Expr) {
	first := c.free
	if len(values) == 1 {
		if call, ok := values[0].(*syntax.Call); ok {
			// A built-in function comes back here, so that it can fail or wait in this frame.
			c.call(call, TailCall, Open)
			c.emit(Instruction{Op: Return, A: first, B: Open})
			return
		}
		if !isOpen(values[0]) {
			c.emit(Instruction{Op: Return, A: c.operand(values[0]), B: 1})
			return
		}
	}
	c.emit(Instruction{Op: Return, A: first, B: c.pushList(values, Open)})
}

func (c *compiler) ifStatement(s *syntax.If) {
	done := &label{}
	for i, branch := range s.Branches {
		next := &label{}
		c.line = branch.Line
		c.branch(branch.Condition, false, next)
		c.block(branch.Body)
		if i < len(s.Branches)-1 || len(s.Else) > 0 {
			c.jump(Instruction{Op: Jump}, done)
		}
		c.place(next)
	}
	c.block(s.Else)
	c.place(done)
}

// loop compiles a loop in a scope of its own, with a target for break.
func (c *compiler) loop(body func()) {
	outer := c.loopExit
	c.loopExit = &label{}
	c.scoped(body)
	c.place(c.loopExit)
	c.loopExit = outer
}

func (c *compiler) while(s *syntax.While) {
	top := c.place(&label{})
	c.branch(s.Condition, false, c.loopExit)
	c.block(s.Body)
	c.jump(Instruction{Op: Jump, Line: s.StartLine()}, top)
}

func (c *compiler) repeat(s *syntax.Repeat) {
	top := c.place(&label{})
	c.statements(s.Body)
	c.line = s.UntilLine
	c.branch(s.Condition, true, c.loopExit)
	c.jump(Instruction{Op: Jump}, top)
	c.recost(0)
}

func (c *compiler) numericFor(s *syntax.NumericFor) {
	base := c.push(s.First)
	c.push(s.Limit)
	c.push(s.Step)
	c.jump(Instruction{Op: ForPrepare, A: base}, c.loopExit)
	top := c.place(&label{})
	c.scoped(func() {
		c.bind(c.reserve(1), s.Variable)
		c.statements(s.Body)
	})
	c.jump(Instruction{Op: ForLoop, A: base, Line: s.StartLine()}, top)
}

func (c *compiler) genericFor(s *syntax.GenericFor) {
	base, next := c.free, &label{}
	c.pushList(s.Values, 3)
	c.release(c.reserve(3)) // for the iterator's call
	c.jump(Instruction{Op: Jump}, next)
	top := c.place(&label{})
	c.scoped(func() {
		c.bind(c.reserve(len(s.Variables)), s.Variables...)
		c.statements(s.Body)
	})
	c.place(next)
	c.line = s.StartLine()
	c.emit(Instruction{Op: Iterate, A: base, C: uint8(len(s.Variables))})
	c.jump(Instruction{Op: IterateEnd, A: base}, top)
}
