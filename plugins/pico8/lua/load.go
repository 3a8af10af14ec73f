package lua

import (
	"math"
	"slices"
	"sort"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// instruction is a [bytecode.Instruction] as the machine runs it.
type instruction struct {
	op      bytecode.Op
	a, b, c uint8
	// For a field, d is the node where it was last found, and for a Call where it last led. That is always
	// checked, so a stale hint is harmless and hints need not be saved. For a jump, see distance and skipped.
	d int32
	// For a Return or a TailCall, k is the cycles of the function's code up to there.
	k Value
}

func (in *instruction) distance() int { return int(int16(in.d)) }

// skipped is the cycles of the code that a jump passes over, negative when it goes back.
func (in *instruction) skipped() int { return int(in.d >> 16) }

// clockOf returns, for each place in a function, the cycles of all the code before it.
func clockOf(f *bytecode.Function) []int {
	clock := make([]int, len(f.Code)+1)
	for i, in := range f.Code {
		clock[i+1] = clock[i] + in.Cycles
	}
	return clock
}

// origin says whose code a unit is.
type origin uint8

const (
	fromPrelude origin = iota
	fromProgram
	fromEval
)

// unit is a chunk bound to one heap's constants and statics, and to its place in the code.
type unit struct {
	origin    origin
	code      []instruction
	clock     []int
	functions []function
	constants []Value
	scope     map[string]int // the static that each name means at the end of the chunk
}

type function struct {
	*bytecode.Function
	entry  int
	origin origin
}

// program is the code of the loaded units, end to end. It is each machine's own, since it holds hints.
type program struct {
	linked    []*unit
	code      []instruction
	clock     []int // for each instruction, the cycles of those before it in its function
	functions []function
}

// link makes the program that of the state's units. It does nothing when it already is.
func (vm *VM) link() {
	shared, code, functions := 0, 0, 0
	for shared < min(len(vm.linked), len(vm.units)) && vm.linked[shared] == vm.units[shared] {
		code += len(vm.units[shared].code)
		functions += len(vm.units[shared].functions)
		shared++
	}
	vm.linked, vm.code, vm.clock, vm.functions = vm.units, vm.code[:code], vm.clock[:code], vm.functions[:functions]
	for _, u := range vm.units[shared:] {
		vm.code = append(vm.code, u.code...)
		vm.clock = append(vm.clock, u.clock...)
		vm.functions = append(vm.functions, u.functions...)
	}
	vm.placeTraps(code)
}

// load adds a chunk to the program and returns its function. predeclared gives the static that an
// outer name means.
func (vm *VM) load(chunk *bytecode.Chunk, from origin, predeclared func(name string) int) Value {
	u := &unit{origin: from, scope: map[string]int{}}
	statics := make([]int, len(chunk.Statics))
	for i, static := range chunk.Statics {
		switch {
		case !static.Predeclared:
			statics[i] = vm.newStatic(Nil)
		case static.Name == syntax.Environment:
			statics[i] = vm.newStatic(vm.globals)
		default:
			statics[i] = predeclared(static.Name)
		}
		u.scope[static.Name] = statics[i]
	}
	first := len(vm.functions)
	for _, f := range chunk.Functions {
		u.functions = append(u.functions, function{f, len(vm.code) + len(u.code), from})
		clock := clockOf(f)
		u.clock = append(u.clock, clock[:len(f.Code)]...)
		for i, source := range f.Code {
			in := instruction{source.Op, source.A, source.B, source.C, source.D, vm.constant(source.K)}
			switch in.op {
			case bytecode.GetStatic, bytecode.SetStatic:
				if in.d = int32(statics[in.d]); vm.statics[in.d].tag() == typeCell {
					in.op += bytecode.GetStaticCell - bytecode.GetStatic
				}
			case bytecode.NewTable:
				if source.Keys != nil {
					in.k = vm.newTemplate(source.Keys, bytecode.FieldRoom(in.b))
				}
			case bytecode.Closure:
				in.d += int32(first)
			case bytecode.Return, bytecode.TailCall:
				in.k = Number(fixed.Num(clock[i+1]))
			}
			if in.op.IsJump() {
				skipped := min(max(clock[i+1+int(in.d)]-clock[i+1], math.MinInt16), math.MaxInt16)
				if in.d < 0 {
					skipped = min(skipped, -cyclesPerInstruction) // no loop is free
				}
				in.d = int32(skipped)<<16 | in.d&0xffff
			}
			if in.k.tag() >= TypeString {
				u.constants = append(u.constants, in.k)
			}
			u.code = append(u.code, in)
		}
	}
	slices.Sort(u.constants)
	u.constants = slices.Compact(u.constants)
	vm.units = append(slices.Clip(vm.units), u)
	vm.link()
	return vm.newClosure(first, nil)
}

func (vm *VM) newStatic(v Value) int {
	vm.statics = append(vm.statics, v)
	return len(vm.statics) - 1
}

func (vm *VM) constant(k syntax.Expr) Value {
	switch k := k.(type) {
	case *syntax.Number:
		return Number(k.Value)
	case *syntax.String:
		return vm.Text(k.Value)
	case *syntax.Keyword:
		if k.Kind != syntax.Nil {
			return Bool(k.Kind == syntax.True)
		}
	}
	return Nil
}

// enclose does a Closure.
func (vm *VM) enclose(in *instruction, r *window) { r[in.a] = vm.newClosure(int(in.d), r) }

// newClosure makes a closure of a function, capturing from the enclosing call's registers.
func (vm *VM) newClosure(index int, enclosing *window) Value {
	f, captures := &vm.functions[index], uint32(len(vm.slots))
	for i := range f.Captures {
		if from := &f.Captures[i]; from.Inherited {
			vm.slots = append(vm.slots, vm.capture(enclosing[0], int32(from.Index)))
		} else {
			vm.slots = append(vm.slots, enclosing[from.Index])
		}
	}
	return vm.addClosure(index, captures)
}

// addClosure makes a closure whose captures are already in the slots.
func (vm *VM) addClosure(index int, captures uint32) Value {
	f := &vm.functions[index]
	made := closure{int32(f.entry), uint32(index), captures, uint8(f.Params), f.IsVararg}
	vm.Charge(4 + len(f.Captures))
	vm.allowance -= sizeOf[closure]() + len(f.Captures)*sizeOf[Value]()
	return vm.newReference(TypeFunction, vm.closures.add(made))
}

func (h *heap) capture(f Value, index int32) Value {
	return h.slots[h.closures.items[f.handle()].captures+uint32(index)]
}

// functionAt returns the function that holds an instruction.
func (p *program) functionAt(pc int) *function {
	return &p.functions[sort.Search(len(p.functions), func(i int) bool { return p.functions[i].entry > pc })-1]
}

// sourceAt returns an instruction as it was compiled.
func (p *program) sourceAt(pc int) *bytecode.Instruction {
	f := p.functionAt(pc)
	return &f.Code[pc-f.entry]
}
