package syntax

// Environment is the variable whose table holds the globals.
const Environment = "_ENV"

// maxNesting is Lua's own limit on nested blocks and expressions.
const maxNesting = 200

// maxChain bounds a+b+c and a.b().c, whose trees grow as deep as they are long. No cart that PICO-8
// starts has the tokens for more.
const maxChain = 8192

// maxLocals is Lua's limit on the locals that a function has in scope at once.
const maxLocals = 200

// Source is a chunk to parse.
type Source struct {
	Text []byte
	// Epilogue runs after Text, in the scope of its file-level locals. Its lines are numbered 0
	// or below, so that they are never taken for the user's.
	Epilogue []byte
	// IsExpression reads Text as a list of expressions, which the chunk returns.
	IsExpression bool
	// DottedIndexes lets a.1.x mean a[1].x, which no cart may write.
	DottedIndexes bool
	// IsPredeclared says which names are locals around the chunk. [Environment] always is.
	IsPredeclared func(name string) bool
	// TakenLocals is how many of the chunk's own locals PICO-8 has used up before Text.
	TakenLocals int
}

// Parse returns a chunk as a function, or an [*Error].
func Parse(source Source) (chunk *Function, err error) {
	defer Catch(&err)
	p := &parser{visible: map[string][]*Variable{}, isPredeclared: source.IsPredeclared, takenLocals: source.TakenLocals}
	chunk = &Function{IsVararg: true, Line: 1}
	p.openScope(chunk)
	p.scope.locals = source.TakenLocals
	p.read(scanner{source: source.Text, line: 1, dottedIndexes: source.DottedIndexes})
	if source.IsExpression {
		chunk.Body = []Stmt{&Return{Start: 1, Values: p.expressions()}}
	} else {
		chunk.Body = p.statements()
	}
	p.expect(endOfFile)
	p.scope.locals = 0
	p.read(scanner{source: source.Epilogue, line: -len(source.Epilogue)})
	chunk.Body = append(chunk.Body, p.statements()...)
	p.expect(endOfFile)
	p.closeScope()
	return chunk, nil
}

type parser struct {
	scanner  scanner
	token    token
	lastLine int // of the token before
	// lineBound counts the open shorthands, which all end where the line does.
	lineBound int
	// Running counts, for telling a shorthand condition: the lines begun, the brackets open, and the
	// brackets closed at each depth.
	lines, brackets int
	closedAt        [maxNesting + 2]int
	nesting         int
	chain           int // the most links from what was last read down to a leaf
	scope           *scope
	visible         map[string][]*Variable // innermost last

	isPredeclared func(name string) bool
	takenLocals   int
}

func (p *parser) read(s scanner) {
	p.scanner = s
	p.advance()
}

// kind is that of the next token, as far as the open shorthands can see.
func (p *parser) kind() Kind {
	if p.lineBound > 0 && p.token.startsLine {
		return endOfLine
	}
	return p.token.kind
}

func (p *parser) advance() token {
	taken := p.token
	p.token, p.lastLine = p.scanner.next(), taken.line
	if p.token.startsLine {
		p.lines++
	}
	switch taken.kind {
	case leftParen:
		p.brackets++
	case rightParen:
		p.brackets--
		p.closedAt[p.brackets]++
	}
	if p.token.kind == endOfFile {
		p.token.line = max(taken.line, 1) // blame the last code, not the blanks after it
	}
	return taken
}

// peek returns the kind of the token after the next.
func (p *parser) peek() Kind {
	ahead := p.scanner
	return ahead.next().kind
}

func (p *parser) accept(kind Kind) bool {
	if p.kind() != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind Kind) token {
	if p.kind() != kind {
		p.fail(quote(kind) + " expected")
	}
	return p.advance()
}

// expectClosing is expect for the end of what opening began.
func (p *parser) expectClosing(kind Kind, opening token) token {
	if p.kind() != kind && p.line() != opening.line {
		// The opening line is the place to look, and it may be in another file than this one.
		Fail(opening.line, "unclosed '%s': %s expected near %s", opening.raw, quote(kind), p.near())
	}
	return p.expect(kind)
}

// line is the line to blame for the next token.
func (p *parser) line() int {
	if p.kind() == endOfLine {
		return p.lastLine
	}
	return p.token.line
}

func (p *parser) fail(message string) { Fail(p.line(), "%s near %s", message, p.near()) }

func (p *parser) near() string {
	if kind := p.kind(); kind <= endOfLine {
		return kind.String()
	}
	return "'" + abbreviate(p.token.raw) + "'"
}

func quote(kind Kind) string {
	if kind <= text {
		return kind.String()
	}
	return "'" + kind.String() + "'"
}

func (p *parser) descend() {
	if p.nesting++; p.nesting > maxNesting {
		Fail(p.line(), "code is nested more than %d levels deep", maxNesting)
	}
}

func (p *parser) ascend() { p.nesting-- }

// startChain is for reading a chain's first part. Its result goes to endChain, after the last.
func (p *parser) startChain() (beside int) {
	beside, p.chain = p.chain, 0
	return beside
}

func (p *parser) endChain(beside int) { p.chain = max(p.chain, beside) }

func (p *parser) link() {
	if p.chain++; p.chain > maxChain {
		Fail(p.line(), "an expression chains more than %d operations", maxChain)
	}
}
