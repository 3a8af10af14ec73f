package lua

import (
	"iter"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Words yields, some of them many times, the strings that may be names: true for those of variables and
// fields, and false for the others that the program holds. A name that evaluated code has only read is not one.
func (vm *VM) Words() iter.Seq2[string, bool] {
	return func(yield func(word string, isName bool) bool) {
		seen, stopped := make([][2]bool, len(vm.strings.items)), false
		offer := func(v Value, isName bool) {
			kind := 0
			if isName {
				kind = 1
			}
			if v.tag() == TypeString && !stopped && !seen[v.handle()][kind] {
				seen[v.handle()][kind] = true
				stopped = !yield(string(vm.Bytes(v)), isName)
			}
		}
		for _, local := range vm.Locals() {
			stopped = stopped || !yield(local.Name, true)
		}
		for name := range vm.units[vm.mainUnit].scope {
			stopped = stopped || !yield(name, true)
		}
		for _, u := range vm.units {
			for _, in := range u.code {
				isRead := in.op == bytecode.GetGlobal || in.op == bytecode.GetField || in.op == bytecode.GetMethod
				if u.origin == fromProgram || u.origin == fromEval && !isRead {
					offer(in.k, isRead || in.op == bytecode.SetGlobal || in.op == bytecode.SetField)
				}
			}
		}
		for _, static := range vm.statics {
			offer(vm.unbox(static), false)
		}
		for t := range vm.tables.all() {
			for _, item := range vm.arrayOf(t) {
				offer(item, false)
			}
			for _, n := range vm.nodesOf(t) {
				offer(n.key, true) // also one that has been set to nil
				offer(n.value, false)
			}
		}
	}
}

// all yields the records that are not free.
func (p *pool[T]) all() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		free := p.free
		for handle := range p.items {
			if last := len(free) - 1; last >= 0 && int(free[last]) == handle {
				free = free[:last]
			} else if !yield(&p.items[handle]) {
				return
			}
		}
	}
}
