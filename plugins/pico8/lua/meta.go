package lua

import (
	"bytes"
	"cmp"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// name indexes the strings that the machine itself looks up.
type name uint8

const (
	// The first names are those of the operations from bytecode.Add to bytecode.Rotr, and then
	// from bytecode.Negate to bytecode.Length.
	nameNegate      = name(bytecode.AddK - bytecode.Add)
	nameLength      = nameNegate + name(bytecode.Length-bytecode.Negate)
	nameConcat name = nameLength + iota - 1
	nameEqual
	nameLess
	nameLessEqual
	nameIndex
	nameNewIndex
	nameCall
	nameToString
	namePairs
	nameIPairs
	nameMetatable
	nameCount
)

var names = [nameCount]string{
	"__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__pow", "__and", "__or", "__xor",
	"__shl", "__shr", "__lshr", "__rotl", "__rotr",
	"__unm", "__not", "__peek", "__peek2", "__peek4", "__len",
	"__concat", "__eq", "__lt", "__le", "__index", "__newindex", "__call",
	"__tostring", "__pairs", "__ipairs", "__metatable",
}

// maxIndexChain is Lua's limit on a chain of __index or __newindex tables.
const maxIndexChain = 100

func (vm *VM) metamethod(v Value, n name) Value {
	if v.tag() != TypeTable {
		return Nil
	}
	meta := vm.table(v).meta
	if meta == Nil {
		return Nil
	}
	return vm.field(vm.table(meta), vm.names[n])
}

func (vm *VM) eitherMetamethod(x, y Value, n name) Value {
	if handler := vm.metamethod(x, n); handler != Nil {
		return handler
	}
	return vm.metamethod(y, n)
}

// callHandler calls a metamethod, which comes first in call, above the running function's registers.
func (vm *VM) callHandler(ret frame, call ...Value) {
	at := vm.stackInUse()
	vm.reserveStack(at + len(call))
	moveFew(vm.stack[at:], call)
	vm.invoke(at, len(call)-1, ret)
}

// index sets a register to object[key].
func (vm *VM) index(to uint8, object, key Value) {
	for hop := range maxIndexChain {
		var value Value
		handler := Nil
		switch object.tag() {
		case TypeTable:
			if value = vm.Get(object, key); value == Nil {
				handler = vm.metamethod(object, nameIndex)
			}
		case TypeString:
			value = vm.characterAt(object, key)
		default:
			vm.raiseTypeError("index", object, -hop)
			return
		}
		if handler == Nil {
			vm.registers()[to] = value
			return
		}
		if handler.Type() == TypeFunction {
			vm.callHandler(vm.returnHere(to, 1), handler, object, key)
			return
		}
		vm.Charge(2)
		object = handler
	}
	vm.raise("loop in gettable")
}

func (vm *VM) characterAt(s, key Value) Value {
	n, _ := vm.ToNumber(key)
	text, i := vm.Bytes(s), n.Int()
	if i < 0 {
		i += len(text) + 1
	}
	if i < 1 || i > len(text) {
		return Nil
	}
	return vm.NewString(text[i-1 : i])
}

// assign does object[key] = value.
func (vm *VM) assign(object, key, value Value) {
	for hop := range maxIndexChain {
		if object.tag() == TypeString {
			vm.raise("attempt to modify %s (strings are immutable)", cmp.Or(vm.operandOrigin(-hop), "a string value"))
			return
		}
		if object.tag() != TypeTable {
			vm.raiseTypeError("index", object, -hop)
			return
		}
		switch handler := vm.metamethod(object, nameNewIndex); {
		case handler != Nil && vm.Get(object, key) == Nil:
			if handler.Type() != TypeFunction {
				vm.Charge(2)
				object = handler
				continue
			}
			vm.callHandler(vm.returnHere(0, 0), handler, object, key, value)
		case key == Nil:
			vm.raise("table index is nil")
		default:
			vm.Set(object, key, value)
		}
		return
	}
	vm.raise("loop in settable")
}

// operators holds the operations from bytecode.Add on.
var operators = [nameNegate]func(x, y fixed.Num) fixed.Num{
	func(x, y fixed.Num) fixed.Num { return x + y },
	func(x, y fixed.Num) fixed.Num { return x - y },
	fixed.Mul, fixed.Div, fixed.IDiv, fixed.Mod, fixed.Pow, and, or, xor,
	fixed.Shl, fixed.Shr, fixed.LShr, fixed.Rotl, fixed.Rotr,
}

func and(x, y fixed.Num) fixed.Num { return x & y }
func or(x, y fixed.Num) fixed.Num  { return x | y }
func xor(x, y fixed.Num) fixed.Num { return x ^ y }

// arithmetic sets a register to x op y.
func (vm *VM) arithmetic(to uint8, op bytecode.Op, x, y Value) {
	n := name(op - bytecode.Add)
	if handler := vm.metamethod(x, n); handler != Nil && y.tag() != TypeString { // as with vectors
		vm.callHandler(vm.returnHere(to, 1), handler, x, y)
		return
	}
	a, xIsNumeric := vm.ToNumber(x)
	b, yIsNumeric := vm.ToNumber(y)
	if xIsNumeric && yIsNumeric {
		if op == bytecode.Pow {
			vm.Spend(powerCycles(b))
		}
		vm.registers()[to] = Number(operators[n](a, b))
		return
	}
	switch handler := vm.eitherMetamethod(x, y, n); {
	case handler != Nil:
		vm.callHandler(vm.returnHere(to, 1), handler, x, y)
	case xIsNumeric:
		vm.raiseTypeError("perform arithmetic on", y, 1)
	default:
		vm.raiseTypeError("perform arithmetic on", x, 0)
	}
}

// unary sets a register to op x.
func (vm *VM) unary(to uint8, op bytecode.Op, x Value) {
	if handler := vm.metamethod(x, nameNegate+name(op-bytecode.Negate)); handler != Nil {
		second := Int(0) // for the operators that PICO-8 added
		if op == bytecode.Negate || op == bytecode.Length {
			second = x
		}
		vm.callHandler(vm.returnHere(to, 1), handler, x, second)
		return
	}
	result := &vm.registers()[to]
	if op == bytecode.Length {
		if length, ok := vm.rawLength(x); ok {
			*result = Int(length)
		} else {
			vm.raiseTypeError("get length of", x, 0)
		}
		return
	}
	switch n, ok := vm.ToNumber(x); {
	case !ok:
		vm.raiseTypeError("perform arithmetic on", x, 0)
	case op == bytecode.Negate:
		*result = Number(-n)
	case op == bytecode.Complement:
		*result = Number(^n)
	default:
		*result = Number(vm.peek(n.Int(), 1<<(op-bytecode.Peek)))
	}
}

func (vm *VM) rawLength(v Value) (int, bool) {
	switch v.tag() {
	case TypeTable:
		return vm.Len(v), true
	case TypeString:
		return len(vm.Bytes(v)), true
	default:
		return 0, false
	}
}

// concat joins the first parts of the running instruction's operands, from the right.
func (vm *VM) concat(parts int) {
	in := vm.code[vm.pc-1]
	values := vm.registers()[in.b : int(in.b)+parts]
	start := parts
	for start > 0 && isText(values[start-1]) {
		start--
	}
	if start < parts-1 {
		text := vm.scratch[:0]
		for _, v := range values[start:] {
			if text = vm.appendText(text, v); len(text) > vm.MemoryLimit {
				vm.outOfMemory(len(text))
				return
			}
		}
		vm.scratch, parts = text, start+1
		values[start] = vm.NewString(text)
	}
	if parts == 1 {
		vm.registers()[in.a] = values[0]
		return
	}
	x, y := values[parts-2], values[parts-1]
	switch handler := vm.eitherMetamethod(x, y, nameConcat); {
	case handler != Nil:
		ret := vm.returnHere(in.b+uint8(parts-2), 1)
		ret.then, ret.parts = finishConcat, uint8(parts-1)
		vm.callHandler(ret, handler, x, y)
	case isText(x):
		vm.raiseTypeError("concatenate", y, parts-1)
	default:
		vm.raiseTypeError("concatenate", x, parts-2)
	}
}

func isText(v Value) bool { return v.IsNumber() || v.tag() == TypeString }

func (vm *VM) appendText(text []byte, v Value) []byte {
	if v.IsNumber() {
		vm.Charge(4)
		return fixed.Append(text, v.Num())
	}
	return append(text, vm.Bytes(v)...)
}

// branch ends the running test with its outcome.
func (vm *VM) branch(outcome bool) {
	vm.pc = vm.after(vm.test(outcome, &vm.fetched[vm.pc-1]))
}

func (vm *VM) branchOnCall(then sequel, call ...Value) {
	ret := vm.returnHere(0, 1)
	ret.then = then
	vm.callHandler(ret, call...)
}

// equalHandler returns the __eq that decides whether two different values are equal, or nil.
func (vm *VM) equalHandler(x, y Value) Value {
	if handler := vm.metamethod(x, nameEqual); handler != Nil && handler == vm.metamethod(y, nameEqual) {
		return handler
	}
	return Nil
}

// order tests x < y, or x <= y for nameLessEqual, when they are not both numbers.
func (vm *VM) order(n name, x, y Value) {
	if x.tag() == TypeString && y.tag() == TypeString {
		a, b := vm.Bytes(x), vm.Bytes(y)
		vm.Charge(min(len(a), len(b)) / 64)
		vm.branch(bytes.Compare(a, b) < 0 || n == nameLessEqual && x == y)
	} else if handler := vm.eitherMetamethod(x, y, n); handler != Nil {
		vm.branchOnCall(jumpIfTrue, handler, x, y)
	} else if handler := vm.eitherMetamethod(y, x, nameLess); handler != Nil {
		vm.branchOnCall(jumpIfFalse, handler, y, x)
	} else if x.Type() == y.Type() {
		vm.raise("attempt to compare two %s values", x.Type())
	} else {
		vm.raise("attempt to compare %s with %s", x.Type(), y.Type())
	}
}
