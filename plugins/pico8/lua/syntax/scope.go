package syntax

import (
	"maps"
	"slices"
)

// scope is one block being parsed.
type scope struct {
	outer     *scope
	function  *Function
	isLoop    bool
	variables []*Variable
	// locals counts those of the function that are in scope, or are being declared.
	locals  int
	labels  map[string]*Label
	pending map[string][]pendingGoto // by label
}

// pendingGoto is a goto whose label has not been seen.
type pendingGoto struct {
	stmt *Goto
	// variables counts those of the scope that were declared before the goto.
	variables int
}

func (p *parser) openScope(function *Function) {
	outer := p.scope
	if p.scope = (&scope{outer: outer, function: function}); outer != nil && outer.function == function {
		p.scope.locals = outer.locals
	}
}

// TooManyLocals starts the message for a function that has more locals than PICO-8 allows.
const TooManyLocals = "too many local variables"

// countLocals counts locals, named on a line, against the limit.
func (p *parser) countLocals(count, line int) {
	s := p.scope
	if s.locals += count; s.locals <= maxLocals {
		return
	}
	for s.outer != nil && s.outer.function == s.function {
		s = s.outer
	}
	if s.outer == nil {
		Fail(line, "%s: %d outside any function, where the limit is %d; make some global, or fields of a table",
			TooManyLocals, p.scope.locals-p.takenLocals, maxLocals-p.takenLocals)
	}
	Fail(line, "%s: %d in one function, where the limit is %d; split it, or use a table", TooManyLocals, p.scope.locals, maxLocals)
}

func (p *parser) closeScope() {
	closed := p.scope
	p.scope = closed.outer
	for _, v := range closed.variables {
		shadowed := p.visible[v.Name]
		p.visible[v.Name] = shadowed[:len(shadowed)-1]
	}
	for _, label := range slices.Sorted(maps.Keys(closed.pending)) {
		for _, jump := range closed.pending[label] {
			if p.scope == nil || p.scope.function != closed.function {
				Fail(jump.stmt.StartLine(), "no visible label '%s' for <goto>", label)
			}
			p.aim(jump.stmt, label)
		}
	}
}

// declare brings variables into scope.
func (p *parser) declare(variables ...*Variable) {
	for _, v := range variables {
		v.Owner = p.scope.function
		v.FileLevel = p.scope.outer == nil
		v.Repeats = v.FileLevel && len(p.scope.labels) > 0
		p.scope.variables = append(p.scope.variables, v)
		p.visible[v.Name] = append(p.visible[v.Name], v)
	}
}

// resolve returns what a name means here.
func (p *parser) resolve(name string, line int) Expr {
	if len(p.visible[name]) == 0 {
		if name != Environment && (p.isPredeclared == nil || !p.isPredeclared(name)) {
			return &Index{Table: p.resolve(Environment, line), Key: &String{Value: name}, Global: true, Line: line}
		}
		p.visible[name] = []*Variable{{Name: name}}
	}
	candidates := p.visible[name]
	v := candidates[len(candidates)-1]
	v.Captured = v.Captured || v.Owner != p.scope.function
	return &Local{Variable: v}
}

func (p *parser) insideLoop() bool {
	for s := p.scope; s != nil && s.function == p.scope.function; s = s.outer {
		if s.isLoop {
			return true
		}
	}
	return false
}

// aim points a goto at an earlier label of the current scope, or leaves it pending there.
func (p *parser) aim(stmt *Goto, label string) {
	s := p.scope
	if stmt.Target = s.labels[label]; stmt.Target != nil {
		return
	}
	if s.pending == nil {
		s.pending = map[string][]pendingGoto{}
	}
	s.pending[label] = append(s.pending[label], pendingGoto{stmt, len(s.variables)})
}

// place adds a label. One that ends its block lies outside the scope of the block's locals.
func (p *parser) place(label *Label, endsBlock bool) {
	s := p.scope
	if s.labels[label.Name] != nil {
		Fail(label.StartLine(), "label '%s' already defined", label.Name)
	}
	if s.labels == nil {
		s.labels = map[string]*Label{}
	}
	s.labels[label.Name] = label
	for _, jump := range s.pending[label.Name] {
		if !endsBlock && jump.variables < len(s.variables) {
			Fail(jump.stmt.StartLine(), "<goto %s> jumps into the scope of local '%s'", label.Name, s.variables[jump.variables].Name)
		}
		jump.stmt.Target = label
	}
	delete(s.pending, label.Name)
}
