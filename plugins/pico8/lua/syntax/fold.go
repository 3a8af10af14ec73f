package syntax

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// foldUnary and foldBinary work out the common sums of numerals, as PICO-8's compiler does.
func foldUnary(e *Unary) Expr {
	if n, ok := e.Operand.(*Number); ok && e.Operator == Minus {
		return &Number{-n.Value}
	}
	return e
}

func foldBinary(e *Binary) Expr {
	left, leftOK := e.Left.(*Number)
	right, rightOK := e.Right.(*Number)
	if !leftOK || !rightOK {
		return e
	}
	switch x, y := left.Value, right.Value; e.Operator {
	case Plus:
		return &Number{x + y}
	case Minus:
		return &Number{x - y}
	case Star:
		return &Number{fixed.Mul(x, y)}
	case Slash:
		return &Number{fixed.Div(x, y)}
	default:
		return e
	}
}
