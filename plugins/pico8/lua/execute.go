package lua

import (
	op "github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// execute is the fast loop. Each case does the common form of its instruction and continues; any
// other form falls out of the switch to step. It returns after such a step, and whenever the fuel
// or the allowance has run out, for run to deal with.
//
// It is one function because that keeps pc and the registers' address in the CPU's registers.
func (vm *VM) execute() {
	code, pc := vm.code, vm.pc
enter:
	r := vm.registers()
	for {
		in := &code[pc]
		pc++
		switch in.op {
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
			r[in.a] = vm.newCell(r[in.a])
			goto allocated

		case op.GetGlobal:
			t := vm.table(vm.globals)
			if n := vm.hinted(t, in); n.key == in.k && n.value != Nil {
				r[in.a] = n.value
				continue
			}
			if v, ok := vm.loadField(t, in); ok {
				r[in.a] = v
				continue
			}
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
				if v, ok := vm.loadField(t, in); ok {
					r[in.a] = v
					continue
				}
			}
		case op.SetGlobal:
			t := vm.table(vm.globals)
			if n := vm.hinted(t, in); n.key == in.k && n.value != Nil {
				n.value = r[in.a]
				continue
			}
			if vm.storeField(t, in, r[in.a]) {
				goto allocated
			}
		case op.SetField:
			if object := r[in.b]; object.tag() == TypeTable {
				t := vm.table(object)
				if n := vm.hinted(t, in); n.key == in.k && n.value != Nil {
					n.value = r[in.a]
					continue
				}
				if vm.storeField(t, in, r[in.a]) {
					goto allocated
				}
			}
		case op.GetIndex:
			if object := r[in.b]; object.tag() == TypeTable {
				t, v := vm.table(object), Nil
				if i := r[in.c].listIndex(); i < uint64(t.length) {
					v = vm.slots[t.array+uint32(i)]
				} else {
					v = vm.get(t, r[in.c])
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
					vm.set(t, key, r[in.a])
					goto allocated
				}
			}
		case op.NewTable:
			r[in.a] = vm.NewTable(int(in.d), op.FieldRoom(in.b))
			goto allocated
		case op.SetList:
			first := vm.base + int(in.a) + 1
			vm.setList(vm.table(r[in.a]), int(in.d), vm.stack[first:first+vm.openCount(in.b, first)])
			goto allocated
		case op.Closure:
			r[in.a] = vm.newClosure(int(in.d), r)
			goto allocated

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
		case op.Peek, op.Peek2, op.Peek4:
			if x := r[in.b]; x.IsNumber() {
				r[in.a] = Number(vm.peek(x.Num().Int(), 1<<(in.op-op.Peek)))
				continue
			}
		case op.Length:
			if x := r[in.b]; x.tag() == TypeTable && vm.table(x).meta == Nil {
				r[in.a] = Int(vm.Len(x))
				continue
			}

		case op.Test:
			pc = vm.jumpIf(r[in.a].IsTrue(), in, pc)
			continue
		case op.EqualK:
			pc = vm.jumpIf(r[in.a] == in.k, in, pc)
			continue
		case op.Equal:
			x, y := r[in.a], r[in.b]
			if x == y || x.tag() != TypeTable || y.tag() != TypeTable || vm.equalHandler(x, y) == Nil {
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
			if in.c > 2 {
				break
			}
			if first, second, ok := vm.iterate(r[in.a], r[in.a+1], r[in.a+2]); ok {
				r[in.a+3], r[in.a+4] = first, second
				continue
			}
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
				vm.pc = pc
				n := &vm.natives[f.handle()]
				vm.fuel -= n.cycles
				result := n.call(Args{vm, vm.stack[at+1 : at+1+vm.openCount(in.b, at+1)]})
				switch isValue := result.tag() != typeSignal; {
				case isValue && in.c <= 1:
					r[in.a] = result
				case isValue && in.c == op.Open:
					r[in.a], vm.top = result, at+1
				case result != None || in.c != 0:
					vm.conclude(result, at, vm.returnHere(in.a, in.c))
					return
				}
				goto allocated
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
			vm.fuel -= int(in.k.Num())
			ret := &vm.frames[len(vm.frames)-1]
			if ret.then != storeResults {
				break
			}
			first := vm.base + int(in.a)
			switch count := vm.openCount(in.b, first); {
			case ret.want == 0:
			case count == 1 && ret.want == 1:
				vm.stack[ret.dest] = r[in.a]
			case count == 1 && ret.want == op.Open:
				vm.stack[ret.dest], vm.top = r[in.a], int(ret.dest)+1
			default:
				vm.Charge(count / 2)
				vm.storeValues(int(ret.dest), ret.want, vm.stack[first:first+count])
			}
			vm.frames = vm.frames[:len(vm.frames)-1]
			pc, vm.base = int(ret.pc), int(ret.base)
			goto enter
		}
		vm.pc = pc
		vm.step(*in)
		return

	jump:
		if vm.fuel += in.skipped(); vm.fuel < 0 {
			vm.pc = pc
			return
		}
		pc += in.distance()
		continue

	allocated:
		if vm.allowance < 0 {
			vm.pc = pc
			return
		}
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
