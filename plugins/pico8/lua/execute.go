package lua

import (
	op "github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// execute is the fast loop. Each case does the common form of its instruction and continues; any
// other form falls out of the switch to step. It returns when the program stops, and whenever the
// fuel or the allowance has run out, for run to deal with.
//
// It is one function because that keeps pc and the registers' address in the CPU's registers. For
// the same reason, pc is put away before each Go call and in is not used after one: a value that
// lives across any call is saved at every instruction.
func (vm *VM) execute() {
	code, pc := vm.fetched, vm.pc
enter:
	r := vm.registers()
	for {
		in := &code[pc]
		pc++
	dispatch:
		switch in.op {
		case op.Trap:
			if vm.pc = pc; !vm.trap() {
				return
			}
			in, pc = &vm.code[vm.pc-1], vm.pc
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
			vm.pc = pc
			vm.box(&r[in.a])
			goto called

		case op.GetGlobal:
			if n := vm.hinted(vm.table(vm.globals), in); n.key == in.k && n.value != Nil {
				r[in.a] = n.value
				continue
			}
			vm.pc = pc
			if vm.loadField(vm.table(vm.globals), in, r) {
				goto called
			}
			goto declined
		case op.GetMethod:
			r[in.a+1] = r[in.b]
			fallthrough
		case op.GetField:
			if object := r[in.b]; object.tag() == TypeTable {
				t := vm.table(object)
				if n := vm.hinted(t, in); n.key == in.k && n.value != Nil {
					r[in.a] = n.value
					continue
				}
				vm.pc = pc
				if vm.loadField(t, in, r) {
					goto called
				}
				goto declined
			}
		case op.SetGlobal:
			if n := vm.hinted(vm.table(vm.globals), in); n.key == in.k && n.value != Nil {
				n.value = r[in.a]
				continue
			}
			vm.pc = pc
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
				vm.pc = pc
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
					vm.pc = pc
					vm.set(t, key, r[in.a])
					goto called
				}
			}
		case op.NewTable:
			vm.pc = pc
			vm.construct(in, r)
			goto called
		case op.Closure:
			vm.pc = pc
			vm.enclose(in, r)
			goto called
		case op.Concat:
			if in.c == in.b+1 && r[in.b].tag() == TypeString && r[in.c].tag() == TypeString {
				vm.pc = pc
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
			pc = vm.jumpIf(r[in.a].IsTrue(), in, pc)
			continue
		case op.EqualK:
			pc = vm.jumpIf(r[in.a] == in.k, in, pc)
			continue
		case op.Equal:
			x, y := r[in.a], r[in.b]
			if x == y || x.tag() != TypeTable || y.tag() != TypeTable || vm.table(x).meta == Nil {
				pc = vm.jumpIf(x == y, in, pc)
				continue
			}
		case op.Less:
			if x, y := r[in.a], r[in.b]; bothNumbers(x, y) {
				pc = vm.jumpIf(int64(x) < int64(y), in, pc)
				continue
			}
		case op.LessEqual:
			if x, y := r[in.a], r[in.b]; bothNumbers(x, y) {
				pc = vm.jumpIf(int64(x) <= int64(y), in, pc)
				continue
			}
		case op.LessK:
			if x := r[in.a]; x.IsNumber() {
				pc = vm.jumpIf(int64(x) < int64(in.k), in, pc)
				continue
			}
		case op.LessEqualK:
			if x := r[in.a]; x.IsNumber() {
				pc = vm.jumpIf(int64(x) <= int64(in.k), in, pc)
				continue
			}
		case op.GreaterK:
			if x := r[in.a]; x.IsNumber() {
				pc = vm.jumpIf(int64(x) > int64(in.k), in, pc)
				continue
			}
		case op.GreaterEqualK:
			if x := r[in.a]; x.IsNumber() {
				pc = vm.jumpIf(int64(x) >= int64(in.k), in, pc)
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
			vm.pc = pc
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
			if f.tag() == typeNative {
				n, args := &vm.natives[f.handle()], vm.stack[at+1:at+1+vm.openCount(in.b, at+1)]
				vm.pc, vm.fuel = pc, vm.fuel-n.cycles
				result := n.call(Args{vm, args})
				switch in, isValue := &code[vm.pc-1], result.tag() != typeSignal; {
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
			if f.tag() != TypeFunction {
				break
			}
			callee, depth := &vm.closures.items[f.handle()], len(vm.frames)
			if callee.isVararg || at+windowSize > len(vm.stack) || depth >= min(cap(vm.frames), maxCallDepth) || vm.fuel < 0 {
				break
			}
			for i := vm.openCount(in.b, at+1); i < int(callee.params); i++ {
				vm.stack[at+1+i] = Nil
			}
			vm.frames = vm.frames[:depth+1]
			vm.frames[depth] = frame{pc: int32(pc), base: int32(vm.base), dest: int32(at), want: in.c}
			pc, vm.base = int(callee.entry), at
			goto enter
		case op.Return:
			ret, first := &vm.frames[len(vm.frames)-1], vm.base+int(in.a)
			isSingle := in.b == 1 || in.b == op.Open && vm.top == first+1
			if ret.then != storeResults || ret.want != 0 && !isSingle || ret.want > 1 && ret.want != op.Open {
				break
			}
			if vm.top = 0; ret.want != 0 {
				vm.stack[ret.dest] = r[in.a]
			}
			if ret.want == op.Open {
				vm.top = int(ret.dest) + 1
			}
			vm.frames, vm.fuel = vm.frames[:len(vm.frames)-1], vm.fuel-int(in.k.Num())
			pc, vm.base = int(ret.pc), int(ret.base)
			goto enter
		}
		vm.pc = pc

	declined:
		vm.step(&vm.code[vm.pc-1], r)

	stepped:
		if vm.status != running || vm.allowance < 0 || vm.fuel < 0 {
			return
		}
		pc = vm.pc
		goto enter

	jump:
		if vm.fuel += in.skipped(); vm.fuel < 0 {
			vm.pc, vm.jump = pc, in.distance()
			return
		}
		pc += in.distance()
		continue

	called:
		if vm.allowance < 0 {
			return
		}
		pc = vm.pc
	}
}

// hinted returns the node where an instruction last found its field.
func (h *heap) hinted(t *table, in *instruction) *node { return &h.nodes[t.nodes+uint32(in.d)&t.mask] }

// jumpIf ends a test with its outcome, and returns the next pc.
func (vm *VM) jumpIf(outcome bool, in *instruction, pc int) int {
	if outcome != (in.c != 0) {
		return pc
	}
	vm.fuel += in.skipped()
	return pc + in.distance()
}
