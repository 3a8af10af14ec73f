package lua

// loadField returns t[in.k], through __index tables, and leaves the instruction a hint. It reports
// false when a function has to be called.
func (vm *VM) loadField(t *table, in *instruction) (Value, bool) {
	if at, ok := vm.find(t, in.k); ok {
		if v := vm.nodes[t.nodes+at].value; v != Nil {
			in.d = int32(at)
			return v, true
		}
	}
	for range maxIndexChain {
		if t.meta == Nil {
			return Nil, true
		}
		parent := vm.field(vm.table(t.meta), vm.names[nameIndex])
		if parent.tag() != TypeTable {
			return Nil, parent == Nil
		}
		t = vm.table(parent)
		if v := vm.field(t, in.k); v != Nil {
			return v, true
		}
	}
	return Nil, false
}

// storeField does t[in.k] = value and leaves the instruction a hint. It reports false, having
// changed nothing, when __newindex has a say.
func (vm *VM) storeField(t *table, in *instruction, value Value) bool {
	at, found := vm.find(t, in.k)
	n := &vm.nodes[t.nodes+at]
	if t.meta != Nil && (!found || n.value == Nil) && vm.field(vm.table(t.meta), vm.names[nameNewIndex]) != Nil {
		return false
	}
	if found {
		in.d, n.value = int32(at), value
	} else {
		vm.insert(t, in.k, value)
	}
	return true
}
