package lua

import (
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// The limits on a survey, which keep it cheaper than a frame. What is nearest to a variable comes first.
const (
	surveyedValues = 6000
	surveyedItems  = 256 // of one table
	surveyedDepth  = 6
)

// Fact is a number, a boolean or a string that a program holds, or the size of one of its tables.
type Fact struct {
	// Name is a hash of the way to it, without any indices, and Item a hash of those.
	Name, Item uint32
	// Index is its own, if it is an item of a list.
	Index uint32
	Value Value
	// IsPlace means that it has a name such as x or px, and Y is the y or py beside it.
	IsPlace bool
	Y       fixed.Num
	// Shape is a hash of the fields of the last item of a list on the way to it.
	Shape uint32
}

// Hash returns a hash of a fact's value.
func (f *Fact) Hash() uint32 {
	if f.Value.IsNumber() {
		return uint32(f.Value.Num())
	}
	return uint32(f.Value)
}

// Survey lists what a program holds. It keeps its buffers from one time to the next.
type Survey struct {
	vm    *VM
	facts []Fact
	queue []surveyed
	// keepings say where each place among the facts is kept.
	keepings []keeping
	// seen has, by type and handle, the last round that met an object.
	seen  [typeSignal][]uint32
	round uint32
	left  int
	name  []byte
	// twins has the y for each x among the statics of main.
	main  *unit
	twins map[int]int
}

type surveyed struct {
	Value
	name, item, depth, shape uint32
}

func mix(a, b uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15 >> 29) }

// Of returns the facts of a program that is not running, which stay good until the next call. It
// changes nothing.
func (s *Survey) Of(vm *VM) []Fact {
	s.vm, s.facts, s.queue, s.left = vm, s.facts[:0], s.queue[:0], surveyedValues
	s.keepings, s.round = s.keepings[:0], s.round+1
	s.meet(surveyed{Value: vm.globals}, 0)
	s.statics()
	s.registers(vm.stack[:vm.stackInUse()], surveyed{name: 2})
	for i := 0; i < len(s.queue) && s.left > 0; i++ {
		switch o := s.queue[i]; o.tag() {
		case TypeTable:
			s.table(o)
		case TypeFunction:
			f := &vm.closures.items[o.handle()]
			s.registers(vm.slots[f.captures:][:len(vm.functions[f.function].Captures)], o)
		default:
			co := vm.coroutine(o.Value)
			s.registers(vm.slots[co.stack:][:co.stackLength], o)
		}
	}
	return s.facts
}

// statics are the file-level locals.
func (s *Survey) statics() {
	vm := s.vm
	if main := vm.units[vm.mainUnit]; s.main != main {
		s.main, s.twins = main, map[int]int{}
		for name, x := range main.scope {
			if y, ok := main.scope[string(s.twinName([]byte(name)))]; ok {
				s.twins[x] = y
			}
		}
	}
	for i, v := range vm.statics {
		v = vm.unbox(v)
		if s.meet(surveyed{v, mix(1, uint32(i)), 0, 1, 0}, 0); v.IsNumber() {
			if y, ok := s.twins[i]; ok {
				s.place(vm.unbox(vm.statics[y]), Nil, Int(i))
			}
		}
	}
}

func (s *Survey) registers(values []Value, in surveyed) {
	for i, v := range values {
		s.meet(surveyed{s.vm.unbox(v), mix(in.name, uint32(i)), in.item, in.depth + 1, in.shape}, 0)
	}
}

func (s *Survey) meet(o surveyed, index uint32) {
	s.left--
	switch t := o.tag(); {
	case t == TypeNumber || t == TypeBoolean || t == TypeString:
		s.facts = append(s.facts, Fact{Name: o.name, Item: o.item, Index: index, Value: o.Value, Shape: o.shape})
	case t == TypeNil || t > TypeThread || o.depth > surveyedDepth:
	default:
		if missing := int(o.handle()) + 1 - len(s.seen[t]); missing > 0 {
			s.seen[t] = append(s.seen[t], make([]uint32, missing)...)
		}
		if seen := &s.seen[t][o.handle()]; *seen != s.round {
			*seen, s.queue = s.round, append(s.queue, o)
		}
	}
}

func (s *Survey) table(o surveyed) {
	t := s.vm.table(o.Value)
	nodes, size := s.vm.nodesOf(t), 0
	if o.Value != s.vm.globals {
		nodes = nodes[:min(len(nodes), surveyedItems)]
	}
	if o.item != 0 { // one list often holds things of several kinds, which differ in their fields
		o.name = mix(o.name, t.mask)
		for i := range nodes {
			if n := &nodes[i]; n.value != Nil && n.key.tag() == TypeString {
				o.shape += mix(n.key.hash(), 1)
			}
		}
	}
	item := func(index uint32, v Value) {
		s.meet(surveyed{v, mix(o.name, 0), mix(o.item, index) | 1, o.depth + 1, o.shape}, index)
	}
	for i, v := range s.vm.arrayOf(t)[:min(t.length, surveyedItems)] {
		if v != Nil {
			item(uint32(i+1), v)
		}
	}
	for i := range nodes {
		switch n := &nodes[i]; {
		case n.value == Nil:
			continue
		case n.key.tag() == TypeString:
			s.meet(surveyed{n.value, mix(o.name, n.key.hash()), o.item, o.depth + 1, o.shape}, 0)
			if !n.value.IsNumber() {
				break
			}
			if twin := s.twinName(s.vm.Bytes(n.key)); twin != nil {
				s.place(s.vm.field(t, s.vm.FindString(twin)), o.Value, n.key)
			}
		case n.key.IsNumber():
			item(uint32(n.key.Num())>>16|uint32(n.key.Num())<<16, n.value)
			continue
		default:
			item(n.key.hash(), n.value)
		}
		size++
	}
	s.meet(surveyed{Int(size + s.vm.border(t)), mix(o.name, 1), o.item, 0, 0}, 0)
}

// twinName returns a name with y for the x that it ends or starts with, or nil.
func (s *Survey) twinName(name []byte) []byte {
	at := len(name) - 1
	if at > 0 && name[at] != 'x' {
		at = 0
	}
	if at < 0 || name[at] != 'x' {
		return nil
	}
	s.name = append(s.name[:0], name...)
	s.name[at] = 'y'
	return s.name
}

// place makes the last fact a place, if y is a number.
func (s *Survey) place(y, table, key Value) {
	if last := &s.facts[len(s.facts)-1]; y.IsNumber() {
		last.IsPlace, last.Y = true, y.Num()
		s.keepings = append(s.keepings, keeping{len(s.facts) - 1, table, key})
	}
}
