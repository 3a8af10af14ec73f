package ramexpr

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// term is a compiled expression. A condition's value is 0 or 1.
type term struct {
	value       func() (int64, error)
	isCondition bool
}

func (e *Evaluator) compile(tree ast.Expr) (term, error) {
	switch node := tree.(type) {
	case *ast.ParenExpr:
		return e.compile(node.X)
	case *ast.BasicLit:
		if n, ok := integer(node.Value); ok {
			return constant(n), nil
		}
	case *ast.Ident:
		return e.label(node.Name)
	case *ast.IndexExpr:
		if view, ok := views[types.ExprString(node.X)]; ok {
			addr, err := e.compile(node.Index)
			return view.at(e.memory, addr), err
		}
	case *ast.UnaryExpr:
		if operator, ok := unaryOperators[node.Op]; ok {
			return e.apply(operator, zero, node.X)
		}
	case *ast.BinaryExpr:
		if operator, ok := binaryOperators[node.Op]; ok {
			return e.apply(operator, node.X, node.Y)
		}
	case *ast.CallExpr:
		if operator, ok := functions[signature{types.ExprString(node.Fun), len(node.Args)}]; ok {
			operands := append([]ast.Expr{zero}, node.Args...)[len(node.Args)-1:]
			return e.apply(operator, operands[0], operands[1])
		}
	}
	return term{}, fmt.Errorf("%.40s is not known. %s", types.ExprString(tree), Help)
}

// zero is the left operand of every unary operator.
var zero = &ast.BasicLit{Kind: token.INT, Value: "0"}

// integer reads 010 as ten, not as Go's octal.
func integer(literal string) (int64, bool) {
	n, err := strconv.ParseInt(literal, 10, 64)
	if err != nil {
		n, err = strconv.ParseInt(literal, 0, 64)
	}
	return n, err == nil
}

func constant(n int64) term {
	return term{value: func() (int64, error) { return n, nil }}
}

func (e *Evaluator) label(name string) (term, error) {
	if addr, ok := e.labels[name]; ok {
		return views["ram"].at(e.memory, constant(int64(addr))), nil
	}
	if name == "true" || name == "false" {
		return term{constant(truth(name == "true")).value, true}, nil
	}
	known := ""
	if len(e.labels) > 0 {
		known = "; the names are " + strings.Join(slices.Sorted(maps.Keys(e.labels)), ", ")
	}
	return term{}, fmt.Errorf("%.40s is not known%s. %s", name, known, Help)
}

func (e *Evaluator) apply(o operator, x, y ast.Expr) (term, error) {
	left, err := e.compile(x)
	if err != nil {
		return term{}, err
	}
	right, err := e.compile(y)
	return term{isCondition: o.isCondition, value: func() (int64, error) {
		a, err := left.value()
		if err != nil || o.isSettledBy != nil && o.isSettledBy(a) {
			return truth(a != 0), err
		}
		b, err := right.value()
		switch {
		case err != nil:
			return 0, err
		case o.divides && b == 0:
			return 0, errors.New("it divides by zero")
		}
		return o.do(a, b), nil
	}}, err
}
