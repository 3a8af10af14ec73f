package lua

import (
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// stepCost is what an instruction is charged for leaving the fast loop.
const stepCost = 4

// step runs an instruction that execute could not finish: one that needs a metamethod or a
// conversion, raises an error, or is too rare to be worth a place there.
func (vm *VM) step(in *instruction, r *window) {
	vm.Charge(stepCost)
	at := vm.base + int(in.a)
	switch in.op {
	case bytecode.GetStaticCell:
		r[in.a] = *vm.cell(vm.statics[in.d])
	case bytecode.SetStaticCell:
		*vm.cell(vm.statics[in.d]) = r[in.a]
	case bytecode.GetGlobal:
		vm.index(in.a, vm.globals, in.k)
	case bytecode.GetField, bytecode.GetMethod:
		vm.index(in.a, r[in.b], in.k)
	case bytecode.GetIndex:
		vm.index(in.a, r[in.b], r[in.c])
	case bytecode.SetGlobal:
		vm.assign(vm.globals, in.k, r[in.a])
	case bytecode.SetField:
		vm.assign(r[in.b], in.k, r[in.a])
	case bytecode.SetIndex:
		vm.assign(r[in.b], r[in.c], r[in.a])
	case bytecode.Concat:
		vm.concat(int(in.c-in.b) + 1)
	case bytecode.Equal:
		if handler := vm.equalHandler(r[in.a], r[in.b]); handler != Nil {
			vm.branchOnCall(jumpIfTrue, handler, r[in.a], r[in.b])
		} else {
			vm.branch(false)
		}
	case bytecode.Less:
		vm.order(nameLess, r[in.a], r[in.b])
	case bytecode.LessEqual:
		vm.order(nameLessEqual, r[in.a], r[in.b])
	case bytecode.LessK:
		vm.order(nameLess, r[in.a], in.k)
	case bytecode.LessEqualK:
		vm.order(nameLessEqual, r[in.a], in.k)
	case bytecode.GreaterK:
		vm.order(nameLess, in.k, r[in.a])
	case bytecode.GreaterEqualK:
		vm.order(nameLessEqual, in.k, r[in.a])
	case bytecode.ForPrepare:
		vm.convertLoopBounds(r[in.a : in.a+3])
	case bytecode.Iterate:
		copy(r[in.a+3:], r[in.a:in.a+3])
		vm.invoke(at+3, 2, vm.returnHere(in.a+3, in.c))
	case bytecode.Vararg:
		count := int(vm.frames[len(vm.frames)-1].varargs)
		vm.Charge(count / 2)
		vm.storeValues(at, in.c, vm.stack[vm.base-count:vm.base])
	case bytecode.Call:
		vm.invoke(at, vm.openCount(in.b, at+1), vm.returnHere(in.a, in.c))
	case bytecode.TailCall:
		vm.tailCall(in)
	case bytecode.Return:
		vm.fuel -= int(in.k.Num())
		vm.leave(vm.stack[at : at+vm.openCount(in.b, at)])
	case bytecode.SetList:
		vm.setList(vm.table(r[in.a]), int(in.d), vm.stack[at+1:at+1+vm.openCount(in.b, at+1)])
	default:
		vm.operate(in, r)
	}
}

func (vm *VM) operate(in *instruction, r *window) {
	switch op := in.op; {
	case op >= bytecode.Negate:
		vm.unary(in.a, op, r[in.b])
	case op < bytecode.AddK:
		vm.arithmetic(in.a, op, r[in.b], r[in.c])
	case in.c == 0:
		vm.arithmetic(in.a, op-bytecode.WithConstant, r[in.b], in.k)
	default:
		vm.arithmetic(in.a, op-bytecode.WithConstant, in.k, r[in.b])
	}
}

// convertLoopBounds makes numbers of a for loop's three values, and has its ForPrepare run again.
func (vm *VM) convertLoopBounds(bounds []Value) {
	for i, what := range [...]string{"initial value", "limit", "step"} {
		n, ok := vm.ToNumber(bounds[i])
		if !ok {
			vm.raise("'for' %s must be a number", what)
			return
		}
		bounds[i] = Number(n)
	}
	vm.pc--
}

// setList stores a constructor's items after the first stored ones.
func (vm *VM) setList(t *table, stored int, items []Value) {
	items = items[:max(min(len(items), maxListLength-stored), 0)]
	if len(items) == 0 {
		return
	}
	if end := stored + len(items); end > int(t.length) {
		vm.resize(t, end, int(t.mask+min(t.nodes, 1)))
	}
	copy(vm.arrayOf(t)[stored:], items)
}
