package ramexpr

import "go/token"

type operator struct {
	do          func(a, b int64) int64
	isCondition bool
	divides     bool
	// isSettledBy, if set, tells from the left operand that the right one is not to be read.
	isSettledBy func(a int64) bool
}

func condition(holds func(a, b int64) bool) operator {
	return operator{isCondition: true, do: func(a, b int64) int64 { return truth(holds(a, b)) }}
}

// logical is || when true settles it, and && when false does.
func logical(settling bool) operator {
	o := condition(func(_, b int64) bool { return b != 0 })
	o.isSettledBy = func(a int64) bool { return (a != 0) == settling }
	return o
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

var binaryOperators = map[token.Token]operator{
	token.ADD:  {do: func(a, b int64) int64 { return a + b }},
	token.SUB:  {do: func(a, b int64) int64 { return a - b }},
	token.MUL:  {do: func(a, b int64) int64 { return a * b }},
	token.QUO:  {do: func(a, b int64) int64 { return a / b }, divides: true},
	token.REM:  {do: func(a, b int64) int64 { return a % b }, divides: true},
	token.AND:  {do: func(a, b int64) int64 { return a & b }},
	token.OR:   {do: func(a, b int64) int64 { return a | b }},
	token.XOR:  {do: func(a, b int64) int64 { return a ^ b }},
	token.SHL:  {do: func(a, b int64) int64 { return a << uint64(b) }},
	token.SHR:  {do: func(a, b int64) int64 { return a >> uint64(b) }},
	token.EQL:  condition(func(a, b int64) bool { return a == b }),
	token.NEQ:  condition(func(a, b int64) bool { return a != b }),
	token.LSS:  condition(func(a, b int64) bool { return a < b }),
	token.LEQ:  condition(func(a, b int64) bool { return a <= b }),
	token.GTR:  condition(func(a, b int64) bool { return a > b }),
	token.GEQ:  condition(func(a, b int64) bool { return a >= b }),
	token.LAND: logical(false),
	token.LOR:  logical(true),
}

// unaryOperators have zero for their left operand.
var unaryOperators = map[token.Token]operator{
	token.SUB: binaryOperators[token.SUB],
	token.NOT: binaryOperators[token.EQL],
}

type signature struct {
	name      string
	arguments int
}

// A function of one argument is like a unary operator.
var functions = map[signature]operator{
	{"abs", 1}: {do: func(_, b int64) int64 { return max(b, -b) }},
	{"min", 2}: {do: func(a, b int64) int64 { return min(a, b) }},
	{"max", 2}: {do: func(a, b int64) int64 { return max(a, b) }},
}
