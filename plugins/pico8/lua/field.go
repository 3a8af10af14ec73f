package lua

import "github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"

// loadField does a GetField, through __index tables, and leaves the instruction a hint. It returns the
// instruction or, when a function has to be called, sets pc and returns nil.
func (vm *VM) loadField(t *table, in *instruction, r *window) *instruction {
	key, bit := in.k, in.k.bit()
	hops, index := 0, vm.names[nameIndex]
	for ; hops < maxIndexChain; hops++ {
		if t.mayHave&bit != 0 {
			for at := key.hash() & t.mask; ; {
				n := &vm.nodes[t.nodes+at]
				if n.key == key && n.value != Nil {
					if r[in.a] = n.value; hops == 0 {
						in.d = int32(at)
					} else {
						vm.Charge(hops)
					}
					return in
				} else if n.next == 0 {
					break
				}
				at = n.next - 1
			}
		}
		meta, parent := t.meta, Nil
		if meta != Nil {
			t = vm.table(meta)
			if parent = vm.field(t, index); parent == meta {
				continue // as in most classes: the next search need not wait for that one
			}
		}
		if parent == Nil {
			r[in.a] = Nil
			vm.Charge(hops)
			return in
		} else if parent.tag() != TypeTable {
			break
		}
		t = vm.table(parent)
	}
	vm.Charge(hops)
	vm.pc = vm.after(in)
	return nil
}

// construct does a NewTable. When the constructor's keys are all known, k is a table that has them
// with no values, and copying its nodes saves placing each key again.
func (vm *VM) construct(in *instruction, r *window) {
	if in.k == Nil {
		r[in.a] = vm.NewTable(int(in.d), bytecode.FieldRoom(in.b))
		return
	}
	t := *vm.table(in.k)
	t.nodes = store(&vm.nodes, vm.nodesOf(&t))
	vm.allowance -= int(t.mask+1) * sizeOf[node]()
	r[in.a] = vm.addTable(t, int(in.d))
}

// newTemplate returns the table that construct copies for some keys.
func (vm *VM) newTemplate(keys []string, room int) Value {
	template := vm.NewTable(0, room)
	for _, key := range keys {
		vm.Set(template, vm.Text(key), True)
	}
	for i, nodes := 0, vm.nodesOf(vm.table(template)); i < len(nodes); i++ {
		nodes[i].value = Nil
	}
	return template
}

// storeField does t[in.k] = value and leaves the instruction a hint. It reports false, having
// changed nothing, when __newindex has a say.
func (vm *VM) storeField(t *table, in *instruction, value Value) bool {
	at := in.k.hash() & t.mask
	n := &vm.nodes[t.nodes+at]
	for n.key != in.k && n.next != 0 {
		at = n.next - 1
		n = &vm.nodes[t.nodes+at]
	}
	found := n.key == in.k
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
