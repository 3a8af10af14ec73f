package lua

import (
	"fmt"
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Status says whether a program can go on.
type Status uint8

// The statuses.
const (
	Suspended Status = iota // it can go on
	Paused                  // by a [Probe]; it can go on
	Ended                   // its chunk returned
	Failed                  // see [VM.Failure]

	running
	raised // an error is on its way to the coroutine that will catch it
)

// Library is what a host adds to the language.
type Library struct {
	Globals map[string]Native
	// Helpers are seen only by preludes, as fields of their local helper, and by an epilogue.
	Helpers map[string]Native
	// Cycles is what PICO-8 charges for each call of a function, beyond the call's own instructions
	// and what the function passes to Spend. It is negative for those that PICO-8 calls a faster way.
	Cycles map[string]int
	// Pure names the Globals that only read, for [VM.WorkOut].
	Pure []string
	// Prelude, from [MustCompilePrelude], runs before the program. It is for the functions that
	// call back into Lua or wait, which a native function cannot.
	Prelude *bytecode.Chunk
	// Peek serves the operators @, % and $, for a width of 1, 2 or 4 bytes.
	Peek func(addr, width int) fixed.Num
}

// VM is one machine. It is not safe for concurrent use.
type VM struct {
	state
	program
	probing

	// Budget is how many instructions one Run or Eval may take.
	Budget int
	// OnInterrupt, if set, is called when a Run has taken Patience cycles, then as [VM.InterruptIn] asks,
	// and when the budget is spent. It may have the program suspend where it is.
	OnInterrupt func() (suspends bool)
	Patience    int
	// MemoryLimit is the most that the program may hold, as [VM.Footprint] counts.
	MemoryLimit int
	// CollectAlways collects at every safe point, for tests to show that collecting changes nothing.
	CollectAlways bool

	libraries []Library
	natives   []native
	peek      func(addr, width int) fixed.Num

	collector      collector
	census         census
	listOverflowed bool // the next collection fails the program
	floor          floor
	results        []Value // what a native function returns, when that is not one value
	joins          [256]join
	scratch        []byte
	pending        pendingError
	formulaLocals  []Local
	formulaArgs    []Value
}

// New returns a machine with nothing to run.
func New(library Library) *VM {
	vm := &VM{Budget: DefaultBudget, MemoryLimit: MemoryLimit, peek: library.Peek}
	vm.libraries = []Library{standardLibrary(), library}
	for _, l := range vm.libraries {
		vm.addNatives(l.Globals, l, true)
		vm.addNatives(l.Helpers, Library{}, false)
	}
	vm.reset()
	return vm
}

func (vm *VM) addNatives(functions map[string]Native, of Library, isGlobal bool) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		vm.natives = append(vm.natives, native{functions[name], of.Cycles[name], name, isGlobal, slices.Contains(of.Pure, name)})
	}
}

// Compile compiles a program for [VM.Boot]. Its error is a [*syntax.Error].
func Compile(source syntax.Source) (*bytecode.Chunk, error) {
	return bytecode.Compile(source, bytecode.Options{KeepLocals: true})
}

const helperTable = "helper"

// MustCompilePrelude compiles a [Library.Prelude], and panics when it has a syntax error.
func MustCompilePrelude(text []byte) *bytecode.Chunk {
	chunk, err := Compile(syntax.Source{Text: text, IsPredeclared: func(name string) bool { return name == helperTable }})
	if err != nil {
		panic(fmt.Sprintf("lua: prelude: %v", err))
	}
	return chunk
}

// reset empties the machine, and defines the libraries.
func (vm *VM) reset() {
	vm.epoch++
	vm.copyFrom(&state{control: control{lastFailed: Nil, answer: Nil, status: Ended}})
	vm.link()
	vm.nodes = append(vm.nodes, emptyNode)
	vm.rebuildBuckets(nil)
	vm.reserveStack(windowSize)
	vm.globals, vm.helpers = vm.NewTable(0, len(vm.natives)), vm.NewTable(0, 0)
	for i, name := range names {
		vm.names[i] = vm.Text(name)
	}
	for i, n := range vm.natives {
		home := vm.helpers
		if n.isGlobal {
			home = vm.globals
		}
		vm.Set(home, vm.Text(n.name), nativeValue(i))
	}
	for _, l := range vm.libraries {
		if l.Prelude == nil {
			continue
		}
		vm.start(vm.load(l.Prelude, fromPrelude, func(string) int { return vm.newStatic(vm.helpers) }))
		if vm.runAfresh(DefaultBudget); vm.status != Ended {
			panic(fmt.Sprintf("lua: prelude: %v", vm.failure))
		}
	}
	vm.findIterators()
}

// Boot empties the machine and makes a program ready to run. Each of the program's predeclared
// locals starts as the global, or else the helper, of its name.
func (vm *VM) Boot(chunk *bytecode.Chunk) {
	probes := vm.probes
	vm.setProbes(nil) // they would be shown the libraries being defined
	vm.reset()
	vm.mainUnit = len(vm.units)
	vm.start(vm.load(chunk, fromProgram, func(name string) int {
		if v := vm.Global(name); v != Nil {
			return vm.newStatic(v)
		}
		return vm.newStatic(vm.helper(name))
	}))
	for _, p := range probes {
		vm.Attach(p)
	}
}

func (vm *VM) start(f Value) {
	vm.stack[0] = f
	vm.invoke(0, 0, frame{then: returnToHost})
	vm.status = Suspended
}

// Run goes on until the program suspends, pauses, ends or fails. After a pause it is the same run, with
// what was left of its budget.
func (vm *VM) Run() Status {
	switch vm.status {
	case Suspended:
		vm.ageJournal()
		if vm.meter = newMeter(vm.Budget); vm.OnInterrupt != nil {
			vm.InterruptIn(vm.Patience)
		}
		vm.run()
	case Paused:
		vm.resuming = vm.pausedIn == vm.pc && vm.fetched[vm.pc].op == bytecode.Trap
		vm.run()
	}
	return vm.status
}

func (vm *VM) runAfresh(budget int) {
	vm.meter = newMeter(budget)
	vm.run()
}

func (vm *VM) run() {
	for vm.status = running; vm.status == running; {
		vm.execute()
		if vm.status == raised {
			vm.unwind()
		}
		if vm.status == running && vm.allowance < 0 {
			vm.collect()
		}
		if vm.status == running && vm.fuel < 0 {
			vm.outOfFuel()
		}
	}
}

func (vm *VM) outOfFuel() {
	vm.InterruptIn(vm.left())
	switch {
	case !vm.floor.isSet && vm.OnInterrupt != nil && vm.OnInterrupt():
		vm.status = Suspended
	case !vm.IsSpent():
	case vm.floor.isSet:
		vm.abort("it never ends")
		return
	default:
		vm.abort(fmt.Sprintf("the frame never ends: no flip after %d million instructions", DefaultBudget/1_000_000))
		return
	}
	vm.pc, vm.jump = vm.pc+vm.jump, 0
}

// Interject has a [Suspended] program call a function when it next runs. When that returns, the
// program suspends where it was before, and [VM.Interjected] has the result.
func (vm *VM) Interject(f Value, args ...Value) {
	at, ret := vm.stackInUse(), frame{pc: int32(vm.pc), base: int32(vm.base), dest: int32(vm.top), then: endInterjection}
	vm.spread(at, append([]Value{f}, args...))
	vm.top, vm.status = 0, running
	if vm.invoke(at, len(args), ret); vm.status == raised {
		vm.unwind()
	}
	if vm.status == running {
		vm.status = Suspended
	}
}

// Interjected reports, once, that a call of [VM.Interject] has returned, and whether its result is true.
func (vm *VM) Interjected() (result, hasReturned bool) {
	answer := vm.answer
	vm.answer = Nil
	return answer == True, answer != Nil
}

// Status says whether the program can go on.
func (vm *VM) Status() Status { return vm.status }

// Failure returns what stopped a program that has [Failed].
func (vm *VM) Failure() *Error { return vm.failure }

// Global returns a global variable, without metamethods.
func (vm *VM) Global(name string) Value { return vm.named(vm.globals, name) }

func (vm *VM) helper(name string) Value { return vm.named(vm.helpers, name) }

func (vm *VM) named(t Value, name string) Value {
	vm.scratch = append(vm.scratch[:0], name...)
	return vm.Get(t, vm.FindString(vm.scratch))
}
