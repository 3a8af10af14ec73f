package lua

// Variables returns the globals and the file-level locals by name. A local hides a global.
func (vm *VM) Variables() map[string]Value {
	all := map[string]Value{}
	for key, value := range vm.Entries(vm.globals) {
		if key.tag() == TypeString {
			all[string(vm.Bytes(key))] = value
		}
	}
	if vm.mainUnit < len(vm.units) {
		for name, index := range vm.units[vm.mainUnit].scope {
			if index < len(vm.statics) {
				all[name] = vm.unbox(vm.statics[index])
			}
		}
	}
	return all
}
