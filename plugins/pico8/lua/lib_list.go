package lua

// listFunction works on the list in its first argument. As on PICO-8, the length may come from
// __len, while the items are always read and written raw.
type listFunction func(a Args, list *table, length int) Value

var listFunctions = map[string]listFunction{"add": add, "del": del, "deli": deli, "count": count, "unpack": unpack}

// global is the function as programs call it.
func (f listFunction) global(name string) Native {
	return func(a Args) Value {
		subject := a.At(0)
		if subject.tag() != TypeTable {
			if name == "unpack" {
				return a.expected(name, 0, TypeTable)
			}
			return None
		}
		list := a.table(subject)
		if list.meta != Nil && a.metamethod(subject, nameLength) != Nil {
			return a.Delegate("with_length", append([]Value{a.helper(name)}, a.Values...)...)
		}
		return f(a, list, a.border(list))
	}
}

// helper is the function as the prelude calls it, with the length before its arguments.
func (f listFunction) helper(a Args) Value {
	length, ok := a.ToNumber(a.At(0))
	if !ok {
		return a.Errorf("object length is not a number")
	}
	a.Values = a.Values[1:]
	return f(a, a.table(a.At(0)), length.Int())
}

func add(a Args, list *table, length int) Value {
	if a.Count() < 2 {
		return None
	}
	at := length + 1
	if a.At(2) != Nil {
		if at = a.Int(2); at < 1 || at > length+1 {
			return a.badArgument("add", "position out of bounds")
		}
		a.Charge(length - at)
		a.Spend(2 * (length + 1 - at))
		for i := length; i >= at; i-- {
			a.set(list, Int(i+1), a.get(list, Int(i)))
		}
	}
	a.set(list, Int(at), a.Values[1])
	return a.Values[1]
}

func del(a Args, list *table, length int) Value {
	value := a.At(1)
	if a.metamethod(value, nameEqual) != Nil {
		return a.Delegate("del_equal", Int(length), a.At(0), value)
	}
	a.Charge(max(length, 0) / 2) // __len can give anything
	for i := 1; i <= length && a.Count() > 1; i++ {
		if a.get(list, Int(i)) == value {
			a.Spend(2 * min(i, length-1))
			return a.remove(list, i, length)
		}
	}
	a.Spend(2 * max(length, 1))
	return None
}

func deli(a Args, list *table, length int) Value {
	at := a.IntOr(1, length)
	if at < 1 || at > length {
		return None
	}
	return a.remove(list, at, length)
}

func (vm *VM) remove(list *table, at, length int) Value {
	removed := vm.get(list, Int(at))
	vm.Spend(2 * max(length-at, 1))
	if array := vm.arrayOf(list); length <= len(array) {
		vm.Charge((length - at) / 16)
		copy(array[at-1:], array[at:length])
	} else {
		vm.Charge(4 * (length - at))
		for i := at; i < length; i++ {
			vm.set(list, Int(i), vm.get(list, Int(i+1)))
		}
	}
	vm.set(list, Int(length), Nil)
	return removed
}

func count(a Args, list *table, length int) Value {
	if a.Count() < 2 {
		a.Spend(2)
		return Int(length)
	}
	a.Spend(2 * length)
	value, matches := a.At(1), 0
	if a.metamethod(value, nameEqual) != Nil {
		return a.Delegate("count_equal", Int(length), a.At(0), value)
	}
	a.Charge(max(length, 0) / 2)
	for i := 1; i <= length; i++ {
		if a.get(list, Int(i)) == value {
			matches++
		}
	}
	return Int(matches)
}

func unpack(a Args, list *table, length int) Value {
	bounds := [2]int{1, length}
	for i := range bounds {
		if n, ok := a.ToNumber(a.At(i + 1)); ok {
			bounds[i] = n.Int()
		} else if a.At(i+1) != Nil {
			return a.expected("unpack", i+1, TypeNumber)
		}
	}
	first, last := bounds[0], bounds[1]
	a.Spend(4 * max(last-first+1, 0))
	return a.ReturnEach(last-first+1, func(i int) Value { return a.get(list, Int(first+i)) })
}
