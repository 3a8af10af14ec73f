package lua

import (
	op "github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// execute is the fast loop. Each case does the common form of its instruction and continues; any
// other form falls out of the switch to step. It returns when the program stops, and whenever the
// fuel or the allowance has run out, for run to deal with.
//
// It is one function because that keeps in and the registers' address in the CPU's registers. For
// the same reason, pc is put away before each Go call and in is not used after one: a value that
// lives across any call is saved at every instruction.
func (vm *VM) execute() {
	in := &vm.fetched[vm.pc]
enter:
	r := vm.registers()
fetch:
	operation := in.op
dispatch:
	for ; ; in, operation = in.following() {
		switch operation {
		case op.Trap:
			if vm.pc = vm.after(in); !vm.trap() {
				return
			}
			in, operation = &vm.fetched[vm.pc-1], vm.code[vm.pc-1].op
			goto dispatch
		case op.Move:
			r[in.a] = r[in.b]
			continue
		case op.Load:
			r[in.a] = in.k
			continue
		case op.GetStatic:
			r[in.a] = vm.statics[in.d]
			continue
		case op.SetStatic:
			vm.statics[in.d] = r[in.a]
			continue
		case op.GetCapture:
			r[in.a] = vm.capture(r[0], in.d)
			continue
		case op.GetCaptureCell:
			r[in.a] = *vm.cell(vm.capture(r[0], in.d))
			continue
		case op.SetCaptureCell:
			*vm.cell(vm.capture(r[0], in.d)) = r[in.a]
			continue
		case op.GetCell:
			r[in.a] = *vm.cell(r[in.b])
			continue
		case op.SetCell:
			*vm.cell(r[in.b]) = r[in.a]
			continue
		case op.NewCell:
			vm.pc = vm.after(in)
			vm.box(&r[in.a])
			goto called

		case op.GetGlobal:
			if n := vm.hinted(vm.table(vm.globals), in); n.key == in.k && n.value != Nil {
				r[in.a] = n.value
				continue
			}
			if in = vm.loadField(vm.table(vm.globals), in, r); in != nil {
				continue
			}
			goto declined
		case op.GetMethod:
			object := r[in.b]
			if r[in.a+1] = object; object.tag() == TypeTable { // it is mostly the class's, where no hint helps
				if in = vm.loadField(vm.table(object), in, r); in != nil {
					continue
				}
				goto declined
			}
		case op.GetField:
			if object := r[in.b]; object.tag() == TypeTable {
				t := vm.table(object)
				if n := vm.hinted(t, in); n.key == in.k && n.value != Nil {
					r[in.a] = n.value
					continue
				}
				if in = vm.loadField(t, in, r); in != nil {
					continue
				}
				goto declined
			}
		case op.SetGlobal:
			if n := vm.hinted(vm.table(vm.globals), in); n.key == in.k && n.value != Nil {
				n.value = r[in.a]
				continue
			}
			vm.pc = vm.after(in)
			if vm.storeField(vm.table(vm.globals), in, r[in.a]) {
				goto called
			}
			goto declined
		case op.SetField:
			if object := r[in.b]; object.tag() == TypeTable {
				t := vm.table(object)
				if n := vm.hinted(t, in); n.key == in.k && (n.value != Nil || t.meta == Nil) {
					n.value = r[in.a]
					continue
				}
				vm.pc = vm.after(in)
				if vm.storeField(t, in, r[in.a]) {
					goto called
				}
				goto declined
			}
		case op.GetIndex:
			if object, key := r[in.b], r[in.c]; object.tag() == TypeTable {
				var v Value
				t := vm.table(object)
				if i := key.listIndex(); i < uint64(t.length) {
					v = vm.slots[t.array+uint32(i)]
				} else {
					v = vm.chained(t, t.mainPosition(key), key)
				}
				if v != Nil || t.meta == Nil {
					r[in.a] = v
					continue
				}
			}
		case op.SetIndex:
			if object, key := r[in.b], r[in.c]; object.tag() == TypeTable {
				t := vm.table(object)
				if i := key.listIndex(); i < uint64(t.length) {
					if slot := &vm.slots[t.array+uint32(i)]; t.meta == Nil || *slot != Nil {
						*slot = r[in.a]
						continue
					}
				} else if t.meta == Nil && key != Nil {
					vm.pc = vm.after(in)
					vm.set(t, key, r[in.a])
					goto called
				}
			}
		case op.NewTable:
			vm.pc = vm.after(in)
			vm.construct(in, r)
			goto called
		case op.Closure:
			vm.pc = vm.after(in)
			vm.enclose(in, r)
			goto called
		case op.Concat:
			if in.c == in.b+1 && r[in.b].tag() == TypeString && r[in.c].tag() == TypeString {
				vm.pc = vm.after(in)
				if vm.joinShort(in, r) {
					goto called
				}
				goto declined
			}

		case op.Add:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = x + y
				continue
			}
		case op.AddK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = x + y
				continue
			}
		case op.Sub:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = x - y
				continue
			}
		case op.SubK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = x - y
				continue
			}
		case op.Mul:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.Mul(x.Num(), y.Num()))
				continue
			}
		case op.MulK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.Mul(x.Num(), y.Num()))
				continue
			}
		case op.Div:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.Div(x.Num(), y.Num()))
				continue
			}
		case op.DivK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.Div(x.Num(), y.Num()))
				continue
			}
		case op.IDiv:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.IDiv(x.Num(), y.Num()))
				continue
			}
		case op.IDivK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.IDiv(x.Num(), y.Num()))
				continue
			}
		case op.Mod:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.Mod(x.Num(), y.Num()))
				continue
			}
		case op.ModK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.Mod(x.Num(), y.Num()))
				continue
			}
		case op.And:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = x & y
				continue
			}
		case op.AndK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = x & y
				continue
			}
		case op.Or:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = x | y
				continue
			}
		case op.OrK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = x | y
				continue
			}
		case op.Xor:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = x ^ y
				continue
			}
		case op.XorK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = x ^ y
				continue
			}
		case op.Shl:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.Shl(x.Num(), y.Num()))
				continue
			}
		case op.ShlK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.Shl(x.Num(), y.Num()))
				continue
			}
		case op.Shr:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.Shr(x.Num(), y.Num()))
				continue
			}
		case op.ShrK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.Shr(x.Num(), y.Num()))
				continue
			}
		case op.LShr:
			if x, y := r[in.b], r[in.c]; bothNumbers(x, y) {
				r[in.a] = Number(fixed.LShr(x.Num(), y.Num()))
				continue
			}
		case op.LShrK:
			if x, y := r[in.b], in.k; x.IsNumber() {
				r[in.a] = Number(fixed.LShr(x.Num(), y.Num()))
				continue
			}
		case op.Negate:
			if x := r[in.b]; x.IsNumber() {
				r[in.a] = -x
				continue
			}
		case op.Not:
			r[in.a] = Bool(!r[in.b].IsTrue())
			continue
		case op.Length:
			if x := r[in.b]; x.tag() == TypeTable {
				if t := vm.table(x); t.meta == Nil && t.nodes == 0 {
					r[in.a] = Int(arrayBorder(vm.arrayOf(t)))
					continue
				}
			}

		case op.Test:
			in = vm.test(r[in.a].IsTrue(), in)
			continue
		case op.EqualK:
			in = vm.test(r[in.a] == in.k, in)
			continue
		case op.Equal:
			x, y := r[in.a], r[in.b]
			if x == y || x.tag() != TypeTable || y.tag() != TypeTable || vm.table(x).meta == Nil {
				in = vm.test(x == y, in)
				continue
			}
		case op.Less:
			if x, y := r[in.a], r[in.b]; bothNumbers(x, y) {
				in = vm.test(int64(x) < int64(y), in)
				continue
			}
		case op.LessEqual:
			if x, y := r[in.a], r[in.b]; bothNumbers(x, y) {
				in = vm.test(int64(x) <= int64(y), in)
				continue
			}
		case op.LessK:
			if x := r[in.a]; x.IsNumber() {
				in = vm.test(int64(x) < int64(in.k), in)
				continue
			}
		case op.LessEqualK:
			if x := r[in.a]; x.IsNumber() {
				in = vm.test(int64(x) <= int64(in.k), in)
				continue
			}
		case op.GreaterK:
			if x := r[in.a]; x.IsNumber() {
				in = vm.test(int64(x) > int64(in.k), in)
				continue
			}
		case op.GreaterEqualK:
			if x := r[in.a]; x.IsNumber() {
				in = vm.test(int64(x) >= int64(in.k), in)
				continue
			}
		case op.Jump:
			goto jump

		case op.ForPrepare:
			if first, limit, step := r[in.a], r[in.a+1], r[in.a+2]; bothNumbers(first, limit|step) {
				if int64(step) > 0 && int64(first) <= int64(limit) || int64(step) < 0 && int64(first) >= int64(limit) {
					r[in.a+3] = first
					continue
				}
				goto jump
			}
		case op.ForLoop:
			// In 64 bits, so that a loop up to 32767 ends where wrapping would start it again.
			step, limit := int64(r[in.a+2])>>32, int64(r[in.a+1])>>32
			if next := int64(r[in.a])>>32 + step; (limit-next)^step >= 0 || next == limit {
				r[in.a], r[in.a+3] = Value(next<<32), Value(next<<32)
				goto jump
			}
			continue
		case op.Iterate:
			vm.pc = vm.after(in)
			if vm.iterate(in, r) {
				goto called
			}
			goto declined
		case op.IterateEnd:
			if first := r[in.a+3]; first != Nil {
				r[in.a+2] = first
				goto jump
			}
			continue

		case op.TailCall:
			if r[in.a].tag() != typeNative {
				break
			}
			fallthrough
		case op.Call:
			f, at := r[in.a], vm.base+int(in.a)
			if f.tag() != TypeFunction {
				if f.tag() != typeNative {
					break
				}
				n, args := &vm.natives[f.handle()], vm.stack[at+1:at+1+vm.openCount(in.b, at+1)]
				vm.pc, vm.fuel = vm.after(in), vm.fuel-n.cycles
				result := n.call(Args{vm, args})
				switch in, isValue := &vm.fetched[vm.pc-1], result.tag() != typeSignal; {
				case isValue && in.c <= 1:
					r[in.a] = result
				case isValue && in.c == op.Open:
					r[in.a], vm.top = result, vm.base+int(in.a)+1
				case result != None || in.c != 0:
					vm.conclude(result, vm.base+int(in.a), vm.returnHere(in.a, in.c))
					goto stepped
				}
				goto called
			}
			callee, depth := &vm.closures.items[f.handle()], len(vm.frames)
			if callee.isVararg || at+windowSize > len(vm.stack) || depth >= cap(vm.frames) || depth >= maxCallDepth || vm.fuel < 0 {
				break
			}
			r = (*window)(vm.stack[at : at+windowSize])
			if in.b != callee.params {
				for i := vm.openCount(in.b, at+1); i < int(callee.params); i++ {
					r[uint8(i+1)] = Nil
				}
			}
			vm.frames = vm.frames[:depth+1]
			ret := &vm.frames[depth]
			ret.pc, ret.base, ret.dest, ret.varargs = int32(vm.after(in)), int32(vm.base), int32(at), 0
			ret.want, ret.then, ret.parts = in.c, storeResults, 0
			if in.d != callee.entry { // by way of the hint, the CPU need not wait for the callee to be found
				in.d = callee.entry
			}
			in, vm.base = &vm.fetched[in.d], at
			goto fetch
		case op.Return:
			depth := len(vm.frames) - 1
			ret, top := &vm.frames[depth], 0
			if ret.then != storeResults {
				break
			}
			if want := ret.want; want != 0 {
				if in.b != 1 && (in.b != op.Open || vm.top != vm.base+int(in.a)+1) {
					break
				}
				if want == op.Open {
					top = int(ret.dest) + 1
				} else if want != 1 {
					break
				}
				vm.stack[ret.dest] = r[in.a]
			}
			vm.frames, vm.top, vm.fuel = vm.frames[:depth], top, vm.fuel-int(in.k.Num())
			in, vm.base = &vm.fetched[ret.pc], int(ret.base)
			goto enter
		}
		vm.pc = vm.after(in)

	declined:
		vm.step(&vm.code[vm.pc-1], r)

	stepped:
		if vm.status != running || vm.allowance < 0 || vm.fuel < 0 {
			return
		}
		in = &vm.fetched[vm.pc]
		goto enter

	jump:
		if vm.fuel += in.skipped(); vm.fuel < 0 {
			vm.pc, vm.jump = vm.after(in), in.distance()
			return
		}
		in = in.moved(in.distance())
		continue

	called:
		if vm.allowance < 0 {
			return
		}
		in = &vm.fetched[vm.pc]
		goto fetch
	}
}

// hinted returns the node where an instruction last found its field.
func (h *heap) hinted(t *table, in *instruction) *node { return &h.nodes[t.nodes+uint32(in.d)&t.mask] }

// test ends a test with its outcome, and returns the instruction that the next one follows.
func (vm *VM) test(outcome bool, in *instruction) *instruction {
	if outcome != (in.c != 0) {
		return in
	}
	vm.fuel += in.skipped()
	return in.moved(in.distance())
}
