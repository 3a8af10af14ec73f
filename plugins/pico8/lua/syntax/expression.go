package syntax

// binding is how tightly a binary operator holds its operands; zero for other tokens.
type binding struct{ left, right uint8 }

var bindings = [ellipsis + 1]binding{
	Or: {1, 1}, And: {2, 2},
	Less: {3, 3}, Greater: {3, 3}, LessEqual: {3, 3}, GreaterEqual: {3, 3}, NotEqual: {3, 3}, Equal: {3, 3},
	Bar: {4, 4}, CaretCaret: {5, 5}, Tilde: {5, 5}, Ampersand: {6, 6},
	ShiftLeft: {7, 7}, ShiftRight: {7, 7}, LogicalShiftRight: {7, 7}, RotateLeft: {7, 7}, RotateRight: {7, 7},
	DotDot: {9, 8},
	Plus:   {10, 10}, Minus: {10, 10},
	Star: {11, 11}, Slash: {11, 11}, Backslash: {11, 11}, Percent: {11, 11},
	Caret: {14, 13},
}

const unaryBinding = 12

func (p *parser) expressions() []Expr {
	list := []Expr{p.expression()}
	for p.accept(comma) {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() Expr { return p.operation(0) }

// operation reads operators for as long as they bind more tightly than limit.
func (p *parser) operation(limit uint8) Expr {
	p.descend()
	defer p.ascend()
	defer p.endChain(p.startChain())
	var left Expr
	switch p.kind() {
	case Not, Minus, Hash, Tilde, At, Percent, Dollar:
		operator := p.advance()
		left = foldUnary(&Unary{operator.kind, p.operation(unaryBinding), operator.line})
	default:
		left = p.operand()
	}
	for bindings[p.kind()].left > limit {
		operator := p.advance()
		if operator.kind == Tilde {
			operator.kind = CaretCaret
		}
		left = foldBinary(&Binary{operator.kind, left, p.operation(bindings[operator.kind].right), operator.line})
		p.link()
	}
	return left
}

func (p *parser) operand() Expr {
	switch p.kind() {
	case number:
		return &Number{p.advance().number}
	case text:
		return &String{p.advance().text}
	case Nil, True, False:
		return &Keyword{p.advance().kind}
	case ellipsis:
		if !p.scope.function.IsVararg {
			p.fail("cannot use '...' outside a vararg function")
		}
		p.advance()
		return &Vararg{}
	case leftBrace:
		return p.table()
	case kwFunction:
		return p.function(p.advance(), "")
	case question:
		return p.printShorthand()
	default:
		return p.suffixed()
	}
}

// printShorthand reads ?a,b as print(a,b).
func (p *parser) printShorthand() *Call {
	line := p.advance().line
	call := &Call{Callee: p.resolve("print", line), Line: line}
	p.lineBound++
	if !p.atBlockEnd() {
		call.Args = p.expressions()
	}
	if !p.atBlockEnd() {
		p.expect(endOfLine)
	}
	p.lineBound--
	return call
}

func (p *parser) primary() Expr {
	switch p.kind() {
	case name:
		t := p.advance()
		return p.resolve(t.text, t.line)
	case leftParen:
		opening := p.advance()
		inner := p.expression()
		p.expectClosing(rightParen, opening)
		if n, ok := inner.(*Number); ok {
			return n
		}
		return &Paren{inner}
	default:
		p.fail("unexpected symbol")
		return nil
	}
}

// suffixed reads a name or a bracket with all the indexing and calls that follow it.
func (p *parser) suffixed() Expr {
	defer p.endChain(p.startChain())
	for e := p.primary(); ; p.link() {
		opening := p.token
		switch {
		case p.accept(dot):
			e = &Index{Table: e, Key: &String{p.expect(name).text}, Line: opening.line}
		case p.accept(dottedIndex):
			e = &Index{Table: e, Key: &Number{opening.number}, Line: opening.line}
		case p.accept(leftBracket):
			e = &Index{Table: e, Key: p.expression(), Line: opening.line}
			p.expectClosing(rightBracket, opening)
		case p.accept(colon):
			e = &Call{Callee: e, Method: p.expect(name).text, Args: p.arguments(), Line: opening.line}
		case p.kind() == leftParen || p.kind() == leftBrace || p.kind() == text:
			e = &Call{Callee: e, Args: p.arguments(), Line: opening.line}
		default:
			return e
		}
	}
}

func (p *parser) arguments() []Expr {
	if p.kind() == text || p.kind() == leftBrace {
		return []Expr{p.operand()}
	}
	opening := p.token
	if !p.accept(leftParen) {
		p.fail("function arguments expected")
	}
	var args []Expr
	if p.kind() != rightParen {
		args = p.expressions()
	}
	p.expectClosing(rightParen, opening)
	return args
}

func (p *parser) table() Expr {
	opening := p.advance()
	table := &Table{Line: opening.line}
	for p.kind() != rightBrace {
		table.Fields = append(table.Fields, p.field())
		if !p.accept(comma) && !p.accept(semicolon) {
			break
		}
	}
	p.expectClosing(rightBrace, opening)
	return table
}

func (p *parser) field() Field {
	field := Field{Line: p.token.line}
	switch {
	case p.kind() == name && p.peek() == assign:
		field.Key = &String{p.advance().text}
		p.advance()
	case p.accept(leftBracket):
		field.Key = p.expression()
		p.expect(rightBracket)
		p.expect(assign)
	}
	field.Value = p.expression()
	if field.Key != nil {
		nameFunction(field.Value, nameOf(field.Key))
	}
	return field
}

// function reads parameters and a body. A method's self comes in params.
func (p *parser) function(keyword token, functionName string, params ...*Variable) *Function {
	function := &Function{Name: functionName, Params: params, Line: keyword.line}
	p.expect(leftParen)
	for more := p.kind() != rightParen; more; more = !function.IsVararg && p.accept(comma) {
		if function.IsVararg = p.accept(ellipsis); !function.IsVararg {
			function.Params = append(function.Params, &Variable{Name: p.expect(name).text})
		}
	}
	p.expect(rightParen)
	p.openScope(function)
	p.countLocals(len(function.Params), keyword.line)
	p.declare(function.Params...)
	function.Body = p.statements()
	function.EndLine = p.expectClosing(kwEnd, keyword).line
	p.closeScope()
	return function
}
