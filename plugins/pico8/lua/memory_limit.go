package lua

import "fmt"

const (
	// NominalMemory is the bytes that PICO-8 gives to Lua, and the most that its stat(0) admits to.
	NominalMemory = 2 << 20
	// MemoryLimit is the [VM.Footprint] at which PICO-8 0.2.7 does run out, measured with tables, lists,
	// strings and closures.
	MemoryLimit = NominalMemory + 256<<10
)

// heldBytes is [VM.Footprint] with the program's text, and without what its closures would share.
// In doubt it counts less, as a program is stopped by it.
func (vm *VM) heldBytes() int {
	return vm.textBytes + vm.takeCensus(&sharing{map[uint32][]Value{}, map[Value]bool{}})
}

// boundOnHeld is at least heldBytes, just after a collection, and takes no time.
func (vm *VM) boundOnHeld() int {
	strings := vm.strings.count()
	return vm.textBytes + tableBytes*vm.tables.count() + itemBytes*len(vm.slots) + nodeBytes*len(vm.nodes) +
		stringBytes*strings + len(vm.bytes) + 2*bucketBytes*(strings+systemStrings) +
		closureBytes*vm.closures.count() + upvalueBytes*(vm.collector.captures+vm.cells.count()) +
		coroutineBytes*vm.coroutines.count() + callBytes*len(vm.savedFrames)
}

// roomLeft follows a collection, and returns at most the bytes that the program may still take. It
// counts exactly only what may be too much, or a new peak.
func (vm *VM) roomLeft() int {
	const precision = 32
	held := vm.boundOnHeld()
	if held > min(vm.MemoryLimit, vm.peakBound+vm.peakBound/precision) {
		vm.peakBound = max(vm.peakBound, held)
		held = vm.heldBytes()
		vm.peakBytes = max(vm.peakBytes, held)
		if !vm.CollectAlways {
			vm.Charge(vm.census.work)
		}
	}
	return vm.MemoryLimit - held
}

// PeakMemory returns the most bytes that PICO-8 would have held for the program, now or at any
// collection. It changes nothing.
func (vm *VM) PeakMemory() int { return max(vm.peakBytes, vm.heldBytes()) }

// SetTextSize counts the program's source as memory that it holds, as PICO-8 does.
func (vm *VM) SetTextSize(bytes int) { vm.textBytes = bytes }

func (vm *VM) outOfMemory(held int) {
	vm.abort(fmt.Sprintf("out of memory: the cart holds %d KB, and the limit is %d KB (2 MB)", held>>10, NominalMemory>>10))
}
