package lua

import "slices"

// iterators are the functions that a for loop advances without calling them.
type iterators struct {
	next, inext Value
	// all is the function whose closures the prelude's all returns.
	all uint32
	// From the prelude: the iterator over nothing, and the loop of foreach.
	nothing, each Value
}

// The captures of an iterator from all, in the order in which its source first uses them.
const (
	allList = iota
	allIndex
	allLast
)

func (vm *VM) findIterators() {
	all := slices.IndexFunc(vm.functions, func(f function) bool { return f.Name == "next_item" })
	vm.iterators = iterators{vm.Global("next"), vm.Global("inext"), uint32(all), vm.helper("nothing"), vm.helper("each")}
}

func all(a Args) Value {
	if iterator, ok := a.iteratorOver(a.At(0)); ok {
		return iterator
	}
	return a.Delegate("all", a.At(0))
}

func foreach(a Args) Value {
	if iterator, ok := a.iteratorOver(a.At(0)); ok {
		return a.call(a.iterators.each, iterator, a.At(1))
	}
	return a.Delegate("foreach", a.At(0), a.At(1))
}

// iteratorOver does what all in the prelude does, when no metamethod can take part.
func (vm *VM) iteratorOver(list Value) (iterator Value, ok bool) {
	if list.tag() != TypeTable || vm.table(list).meta != Nil {
		return vm.iterators.nothing, list == Nil
	}
	if vm.Get(list, Int(1)) == Nil && vm.Len(list) == 0 {
		return vm.iterators.nothing, true
	}
	vm.fuel -= 19
	captures := store(&vm.slots, []Value{allList: list, allIndex: vm.newCell(Int(1)), allLast: vm.newCell(Nil)})
	return vm.addClosure(int(vm.iterators.all), captures), true
}

// iterate does an Iterate whose function is one of the iterators. It reports false, having changed
// nothing, when the function has to be called after all.
func (vm *VM) iterate(in *instruction, r *window) (ok bool) {
	first, second := Nil, Nil
	switch f, subject, control := r[in.a], r[in.a+1], r[in.a+2]; {
	case in.c > 2:
	case f.tag() == TypeFunction:
		if c := &vm.closures.items[f.handle()]; c.function == vm.iterators.all {
			first, ok = vm.nextItem(vm.slots[c.captures : c.captures+allLast+1])
		}
	case subject.tag() != TypeTable:
	case f == vm.iterators.next:
		first, second, ok = vm.nextEntry(vm.table(subject), control)
	case f == vm.iterators.inext && control.IsNumber():
		first, second = vm.nextInOrder(vm.table(subject), control.Num().Int())
		ok = true
	}
	r[in.a+3], r[in.a+4] = first, second
	return ok
}

func (vm *VM) nextEntry(t *table, after Value) (key, value Value, ok bool) {
	start, ok := vm.positionAfter(t, after)
	key, value, end := vm.entryFrom(t, start)
	vm.Charge(2 + (end-start)/4)
	return key, value, ok
}

func (vm *VM) nextInOrder(t *table, after int) (key, value Value) {
	if value = vm.get(t, Int(after+1)); value == Nil {
		return Nil, Nil
	}
	return Int(after + 1), value
}

// nextItem does what next_item in the prelude does, when no metamethod can take part.
func (vm *VM) nextItem(captures []Value) (item Value, ok bool) {
	list, index, last := captures[allList], vm.cell(captures[allIndex]), vm.cell(captures[allLast])
	if list.tag() != TypeTable {
		return Nil, false
	}
	t, i := vm.table(list), *index
	if t.meta != Nil {
		return Nil, false
	}
	if item = vm.get(t, i); item == *last {
		i += Int(1)
		item = vm.get(t, i)
	} else if last.tag() == TypeTable && vm.equalHandler(item, *last) != Nil {
		return Nil, false
	}
	if item == Nil && i.Num().Int() <= vm.border(t) {
		return Nil, false
	}
	vm.fuel += cyclesPerInstruction // PICO-8 charges nothing for a turn of all
	vm.Charge(2)
	*index, *last = i, item
	return item, true
}
