package lua

import (
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Formula is an expression that is asked about again and again. Most can be worked out by reading the
// machine, with no code loaded and no snapshot to go back to.
type Formula struct{ tree syntax.Expr }

// ParseFormula takes what [VM.Eval] does. One with a syntax error can never be worked out.
func ParseFormula(text []byte) Formula {
	chunk, err := syntax.Parse(syntax.Source{Text: text, IsExpression: true, DottedIndexes: true})
	if err != nil {
		return Formula{}
	}
	if values := chunk.Body[0].(*syntax.Return).Values; len(values) == 1 {
		return Formula{values[0]}
	}
	return Formula{}
}

// WorkOut returns what [VM.Eval] would, and changes nothing. It reports false for whatever would make a
// value, fail, or call anything but a [Library.Pure] function. Called by a probe, it sees the names that it
// would after a pause there.
func (vm *VM) WorkOut(f Formula) (Value, bool) {
	vm.formulaLocals = vm.formulaLocals[:0]
	if vm.status == running || vm.status == Paused || vm.status == Failed {
		vm.formulaLocals = vm.appendLocals(vm.formulaLocals)
	}
	v := vm.valueOf(f.tree)
	return v, v != None
}

// valueOf and its parts return None for an expression that cannot be worked out.
func (vm *VM) valueOf(e syntax.Expr) Value {
	switch e := e.(type) {
	case *syntax.Number, *syntax.Keyword:
		return vm.constant(e)
	case *syntax.String:
		v := vm.FindString([]byte(e.Value))
		return orNone(v, v != Nil)
	case *syntax.Paren:
		return vm.valueOf(e.Inner)
	case *syntax.Index:
		if e.Global {
			return orNone(vm.lookUpAmong(vm.formulaLocals, e.Key.(*syntax.String).Value))
		}
		if t, key := vm.valueOf(e.Table), vm.valueOf(e.Key); key != None {
			return orNone(vm.Index(t, key))
		}
	case *syntax.Unary:
		return vm.valueOfUnary(e.Operator, vm.valueOf(e.Operand))
	case *syntax.Binary:
		return vm.valueOfBinary(e)
	case *syntax.Call:
		return vm.valueOfCall(e)
	}
	return None
}

func orNone(v Value, ok bool) Value {
	if !ok {
		return None
	}
	return v
}

func (vm *VM) valueOfUnary(operator syntax.Kind, x Value) Value {
	switch {
	case x == None:
	case operator == syntax.Not:
		return Bool(!x.IsTrue())
	case operator == syntax.Hash && vm.metamethod(x, nameLength) == Nil:
		length, ok := vm.rawLength(x)
		return orNone(Int(length), ok)
	case operator == syntax.Minus && x.IsNumber():
		return Number(-x.Num())
	case operator == syntax.At && x.IsNumber():
		return Number(vm.peek(x.Num().Int(), 1))
	}
	return None
}

func (vm *VM) valueOfBinary(e *syntax.Binary) Value {
	x, operator := vm.valueOf(e.Left), e.Operator
	if x == None || operator == syntax.And && !x.IsTrue() || operator == syntax.Or && x.IsTrue() {
		return x
	}
	switch y := vm.valueOf(e.Right); {
	case y == None || operator == syntax.And || operator == syntax.Or:
		return y
	case operator == syntax.Equal || operator == syntax.NotEqual:
		return orNone(Bool(x == y == (operator == syntax.Equal)), vm.equalHandler(x, y) == Nil)
	case !bothNumbers(x, y):
	case syntax.Plus <= operator && operator <= syntax.RotateRight: // in the order of the operations
		return Number(operators[operator-syntax.Plus](x.Num(), y.Num()))
	case operator == syntax.Less || operator == syntax.GreaterEqual:
		return Bool(x.Num() < y.Num() == (operator == syntax.Less))
	case operator == syntax.Greater || operator == syntax.LessEqual:
		return Bool(x.Num() > y.Num() == (operator == syntax.Greater))
	}
	return None
}

func (vm *VM) valueOfCall(e *syntax.Call) Value {
	f := vm.valueOf(e.Callee)
	if e.Method != "" || f.tag() != typeNative || !vm.natives[f.handle()].isPure {
		return None
	}
	// A probe may be asking from inside another native function, whose results must stay.
	first, meter, results, unseen := len(vm.formulaArgs), vm.meter, vm.results, vm.unseen
	defer func() {
		vm.formulaArgs, vm.meter, vm.results, vm.unseen = vm.formulaArgs[:first], meter, results, unseen
	}()
	for _, arg := range e.Args {
		v := vm.valueOf(arg)
		if v == None {
			return None
		}
		vm.formulaArgs = append(vm.formulaArgs, v)
	}
	vm.results, vm.unseen = nil, true
	result := vm.natives[f.handle()].call(Args{vm, vm.formulaArgs[first:]})
	return orNone(result, result.tag() != typeSignal)
}
