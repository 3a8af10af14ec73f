package syntax

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// statements reads to the end of the current block.
func (p *parser) statements() []Stmt {
	p.descend()
	defer p.ascend()
	var body []Stmt
	for !p.atBlockEnd() {
		switch p.kind() {
		case semicolon:
			p.advance()
		case doubleColon:
			body = append(body, p.labels()...)
		case kwReturn:
			return append(body, p.returnStatement())
		default:
			body = append(body, p.statement())
		}
	}
	return body
}

func (p *parser) atBlockEnd() bool {
	switch p.kind() {
	case endOfFile, endOfLine, kwEnd, kwElse, kwElseif, kwUntil:
		return true
	default:
		return false
	}
}

// block reads statements in a scope of their own, which starts with the given variables.
func (p *parser) block(isLoop bool, variables ...*Variable) []Stmt {
	p.openScope(p.scope.function)
	p.scope.isLoop = isLoop
	p.declare(variables...)
	body := p.statements()
	p.closeScope()
	return body
}

func (p *parser) statement() Stmt {
	first, start := p.token, Start(p.token.line)
	switch {
	case p.accept(kwIf):
		return p.ifStatement(first)
	case p.accept(kwWhile):
		return p.whileStatement(first)
	case p.accept(kwFor):
		return p.forStatement(first)
	case p.accept(kwRepeat):
		return p.repeatStatement(first)
	case p.accept(kwFunction):
		return p.functionStatement(first)
	case p.accept(kwLocal):
		return p.localStatement(start)
	case p.accept(kwDo):
		stmt := &Do{start, p.block(false)}
		p.expectClosing(kwEnd, first)
		return stmt
	case p.accept(kwBreak):
		if !p.insideLoop() {
			Fail(first.line, "<break> is not inside a loop")
		}
		return &Break{start}
	case p.accept(kwGoto):
		stmt := &Goto{Start: start}
		p.aim(stmt, p.expect(name).text)
		return stmt
	case p.kind() == question:
		return &CallStmt{start, p.printShorthand()}
	default:
		return p.callOrAssignment(start)
	}
}

func (p *parser) labels() []Stmt {
	var run []Stmt
	for p.kind() == doubleColon || p.kind() == semicolon {
		if opening := p.advance(); opening.kind == doubleColon {
			run = append(run, &Label{Start(opening.line), p.expect(name).text})
			p.expect(doubleColon)
		}
	}
	for _, stmt := range run {
		if label, ok := stmt.(*Label); ok {
			p.place(label, p.atBlockEnd() && p.kind() != kwUntil)
		}
	}
	return run
}

func (p *parser) returnStatement() Stmt {
	stmt := &Return{Start: Start(p.advance().line)}
	if !p.atBlockEnd() && p.kind() != semicolon {
		stmt.Values = p.expressions()
	}
	p.accept(semicolon)
	return stmt
}

// condition reads what follows if or while, and reports whether it opens the one-line shorthand.
// That takes a condition that starts with its only outer brackets, and more on the same line.
func (p *parser) condition() (condition Expr, shorthand bool) {
	bracketed := p.kind() == leftParen && !p.token.startsLine
	line, lines, closed := p.token.line, p.lines, p.closedAt[p.brackets]
	condition = p.expression()
	opensBlock := p.kind() == kwThen || p.kind() == kwDo
	oneLine := p.lines == lines && p.token.line == line // here a comment's or a string's lines count too
	return condition, bracketed && !opensBlock && oneLine && p.closedAt[p.brackets] == closed+1
}

// expectThen also takes do, as PICO-8 does.
func (p *parser) expectThen() {
	if !p.accept(kwDo) {
		p.expect(kwThen)
	}
}

func (p *parser) ifStatement(keyword token) Stmt {
	stmt := &If{Start: Start(keyword.line)}
	condition, shorthand := p.condition()
	if shorthand {
		p.lineBound++
		defer func() { p.lineBound-- }()
	} else {
		p.expectThen()
	}
	stmt.Branches = []Branch{{condition, p.block(false), keyword.line}}
	for p.kind() == kwElseif {
		line := p.advance().line
		condition := p.expression()
		p.expectThen()
		stmt.Branches = append(stmt.Branches, Branch{condition, p.block(false), line})
	}
	if p.accept(kwElse) {
		stmt.Else = p.block(false)
	}
	if !shorthand {
		p.expectClosing(kwEnd, keyword)
	}
	return stmt
}

func (p *parser) whileStatement(keyword token) Stmt {
	condition, shorthand := p.condition()
	stmt := &While{Start: Start(keyword.line), Condition: condition}
	if shorthand {
		p.lineBound++
		stmt.Body = p.block(true)
		p.lineBound--
	} else {
		stmt.Body = p.loopBody(keyword)
	}
	return stmt
}

func (p *parser) loopBody(keyword token, variables ...*Variable) []Stmt {
	p.expect(kwDo)
	body := p.block(true, variables...)
	p.expectClosing(kwEnd, keyword)
	return body
}

func (p *parser) repeatStatement(keyword token) Stmt {
	p.openScope(p.scope.function)
	p.scope.isLoop = true
	stmt := &Repeat{Start: Start(keyword.line), Body: p.statements()}
	stmt.UntilLine = p.expectClosing(kwUntil, keyword).line
	stmt.Condition = p.expression()
	p.closeScope()
	return stmt
}

func (p *parser) forStatement(keyword token) Stmt {
	// A loop has three locals without names.
	defer func(before int) { p.scope.locals = before }(p.scope.locals)
	p.countLocals(3, keyword.line)
	start, variables := Start(keyword.line), p.newVariables()
	if len(variables) == 1 && p.accept(assign) {
		stmt := &NumericFor{Start: start, Variable: variables[0], First: p.expression(), Step: &Number{Value: fixed.One}}
		p.expect(comma)
		stmt.Limit = p.expression()
		if p.accept(comma) {
			stmt.Step = p.expression()
		}
		stmt.Body = p.loopBody(keyword, variables...)
		return stmt
	}
	if !p.accept(kwIn) {
		p.fail("'=' or 'in' expected")
	}
	values := p.expressions()
	return &GenericFor{start, variables, values, p.loopBody(keyword, variables...)}
}

// newVariables reads a list of names. They are not in scope until they are declared.
func (p *parser) newVariables() []*Variable {
	variables := []*Variable{p.newVariable()}
	for p.accept(comma) {
		variables = append(variables, p.newVariable())
	}
	return variables
}

func (p *parser) newVariable() *Variable {
	named := p.expect(name)
	p.countLocals(1, named.line)
	return &Variable{Name: named.text}
}

func (p *parser) localStatement(start Start) Stmt {
	if p.kind() == kwFunction {
		keyword := p.advance()
		v := p.newVariable()
		p.declare(v)
		function := p.function(keyword, v.Name)
		// A function that refers to itself captures its variable before that has a value.
		v.Assigned = v.Assigned || v.Captured
		return &DeclareFunction{start, v, function}
	}
	stmt := &Declare{Start: start, Variables: p.newVariables()}
	if p.accept(assign) {
		stmt.Values = p.expressions()
		nameFunction(stmt.Values[0], stmt.Variables[0].Name)
	}
	p.declare(stmt.Variables...)
	return stmt
}

func (p *parser) functionStatement(keyword token) Stmt {
	defer p.endChain(p.startChain())
	path := []byte(p.expect(name).text)
	target := p.resolve(string(path), keyword.line)
	var self []*Variable
	for self == nil && (p.kind() == dot || p.kind() == colon) {
		separator := p.advance().kind
		if separator == colon {
			self = []*Variable{{Name: "self"}}
		}
		key := p.expect(name).text
		target = &Index{Table: target, Key: &String{Value: key}, Line: keyword.line}
		path = append(path, separator.String()+key...)
		p.link()
	}
	p.markAssigned(target)
	return &Assign{Start(keyword.line), []Expr{target}, []Expr{p.function(keyword, string(path), self...)}}
}

func (p *parser) callOrAssignment(start Start) Stmt {
	first := p.suffixed()
	switch p.kind() {
	case compoundAssign:
		p.markAssigned(first)
		return &Update{start, p.advance().operator, first, p.expression()}
	case assign, comma:
		stmt := &Assign{Start: start, Targets: []Expr{first}}
		p.markAssigned(first)
		for p.accept(comma) {
			target := p.suffixed()
			p.markAssigned(target)
			stmt.Targets = append(stmt.Targets, target)
		}
		p.expect(assign)
		stmt.Values = p.expressions()
		nameFunction(stmt.Values[0], nameOf(first))
		return stmt
	default:
		call, ok := first.(*Call)
		if !ok {
			Fail(p.lastLine, "unexpected %s", p.near())
		}
		return &CallStmt{start, call}
	}
}

func (p *parser) markAssigned(target Expr) {
	switch target := target.(type) {
	case *Local:
		target.Variable.Assigned = true
	case *Index:
	default:
		p.fail("cannot assign to this expression")
	}
}

// nameFunction gives an anonymous function the name that it is stored under, for stack traces.
func nameFunction(value Expr, name string) {
	if function, ok := value.(*Function); ok {
		function.Name = name
	}
}

func nameOf(e Expr) string {
	switch e := e.(type) {
	case *Local:
		return e.Variable.Name
	case *Index:
		return nameOf(e.Key)
	case *String:
		return e.Value
	default:
		return ""
	}
}
