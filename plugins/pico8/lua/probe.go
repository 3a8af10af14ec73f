package lua

import (
	"math/bits"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// Probe looks on while a program runs, and must change nothing that the program can see. It is no
// part of the state, and lasts through [VM.Boot] and [VM.Restore]. Any of its functions may be nil.
//
// The instructions that a probe selects are replaced by traps in a copy of the code, so the others,
// and a machine with no probe, run at full speed.
type Probe struct {
	// Begin is called when the probe is attached, and whenever another program is booted.
	Begin func()
	// Selects is asked about each instruction as it is loaded.
	Selects func(Site) bool
	// Before is called ahead of a selected instruction, and says whether to stay there.
	Before func(Site) (stay bool)
	// Around returns what to call in place of a native function, or nil to leave that one alone.
	Around func(name string, f Native) Native
	// Sets is called ahead of [VM.Set], which serves rawset and __newindex tables among others.
	Sets func(t, key Value)
}

// Site is an instruction.
type Site struct {
	vm *VM
	// PC numbers the instructions of all that is loaded, from 0.
	PC int
}

// Function returns the function that the instruction is in, or nil when it is not the program's own.
func (s Site) Function() *bytecode.Function {
	if f := s.vm.functionAt(s.PC); f.origin == fromProgram {
		return f.Function
	}
	return nil
}

// IsEntry reports whether it is the first instruction of its function.
func (s Site) IsEntry() bool { return s.vm.functionAt(s.PC).entry == s.PC }

// Instruction returns it as it was compiled.
func (s Site) Instruction() *bytecode.Instruction { return s.vm.sourceAt(s.PC) }

// Stretch returns the instructions from this one up to the next that a jump leads to or from, a call, or
// another line. It returns none if this is in the middle of such a stretch.
func (s Site) Stretch() []bytecode.Instruction {
	f := s.vm.functionAt(s.PC)
	code := f.Code[s.PC-f.entry:]
	if !code[0].OpensStretch {
		return nil
	}
	end := 1
	for end < len(code) && !code[end].OpensStretch {
		end++
	}
	return code[:end]
}

// CallCycles returns what the instruction, which must be about to run, will cost beyond its own
// cycles and what goes to Spend.
func (s Site) CallCycles() int {
	in := &s.vm.code[s.PC]
	switch f := s.vm.registers()[in.a]; {
	case (in.op == bytecode.Call || in.op == bytecode.TailCall) && f.tag() == typeNative:
		return s.vm.natives[f.handle()].cycles
	case in.op == bytecode.Iterate && f.tag() == TypeFunction && s.vm.closures.items[f.handle()].function == s.vm.iterators.all:
		return -cyclesPerInstruction
	default:
		return 0
	}
}

// probing is a machine's probes.
type probing struct {
	probes []*Probe
	// fetched is the code that runs: the program's own, or a copy with traps.
	fetched []instruction
	// selected has, for each instruction, a bit for each probe that selects it.
	selected []uint64
	// unwrapped holds the native functions as they are without probes.
	unwrapped []native
	unseen    bool
	serving   bool // a trap's probes are being called
	pausing   bool // the next trap pauses
	// pausingAt is the depth of the call that asked for that.
	pausingAt int
	resuming  bool // the next trap has been served already

	// epoch changes whenever handles may have come to mean other objects.
	epoch      int
	journal    *journal
	comparison *comparison // the last that this machine was the first of
}

// Attach adds a probe. There can be 64 at a time.
func (vm *VM) Attach(p *Probe) (detach func()) {
	vm.setProbes(append(vm.probes, p))
	if p.Begin != nil {
		p.Begin()
	}
	vm.placeTraps(0)
	return func() {
		vm.setProbes(slices.DeleteFunc(vm.probes, func(other *Probe) bool { return other == p }))
		vm.placeTraps(0)
	}
}

func (vm *VM) setProbes(probes []*Probe) {
	if vm.unwrapped == nil {
		vm.unwrapped = slices.Clone(vm.natives)
	}
	vm.probes, vm.pausing = probes, false
	copy(vm.natives, vm.unwrapped)
	for _, p := range probes {
		for i := 0; i < len(vm.natives) && p.Around != nil; i++ {
			n := &vm.natives[i]
			if plain, wrapped := n.call, p.Around(n.name, n.call); wrapped != nil {
				n.call = func(a Args) Value {
					if vm.unseen {
						return plain(a)
					}
					return wrapped(a)
				}
			}
		}
	}
}

// placeTraps makes the fetched code anew from an instruction on.
func (vm *VM) placeTraps(from int) {
	if len(vm.probes) == 0 {
		vm.fetched, vm.selected = vm.code, nil
		return
	}
	if vm.selected == nil {
		vm.fetched, from = nil, 0
	}
	vm.fetched, vm.selected = append(vm.fetched[:from], vm.code[from:]...), vm.selected[:from]
	for pc := from; pc < len(vm.code); pc++ {
		var by uint64
		for i, p := range vm.probes {
			if p.Selects != nil && p.Selects(Site{vm, pc}) {
				by, vm.fetched[pc].op = by|1<<i, bytecode.Trap
			}
		}
		vm.selected = append(vm.selected, by)
	}
}

// selectMore is for a probe that has come to select more instructions. It is safe while the program runs.
func (vm *VM) selectMore(p *Probe) {
	for pc := range vm.selected {
		if p.Selects(Site{vm, pc}) {
			vm.selectAt(p, pc)
		}
	}
}

func (vm *VM) selectAt(p *Probe, pc int) {
	if i := slices.Index(vm.probes, p); i >= 0 && pc < len(vm.selected) {
		vm.selected[pc], vm.fetched[pc].op = vm.selected[pc]|1<<i, bytecode.Trap
	}
}

// trap serves the probes of the instruction that is about to run, and reports whether it may.
func (vm *VM) trap() bool {
	pc := vm.pc - 1
	if vm.unseen || vm.resuming {
		vm.resuming = false
		return true
	}
	vm.serving = true
	for by := vm.selected[pc]; by != 0; by &= by - 1 {
		if i := bits.TrailingZeros64(by); !vm.probes[i].Before(Site{vm, pc}) {
			vm.selected[pc] &^= 1 << i
		}
	}
	if vm.serving = false; vm.selected[pc] == 0 {
		vm.fetched[pc].op = vm.code[pc].op
	}
	if !vm.pausing {
		return true
	}
	if vm.Depth() != vm.pausingAt || vm.functionAt(pc) != vm.functionAt(vm.pausedIn) {
		vm.pausedIn = pc // the call that asked is over
	}
	vm.pausing, vm.status, vm.pc = false, Paused, pc
	return false
}

// Pause, called by a probe, stops the program ahead of the next instruction that would run. It is
// then shown as being in the current one. It reports false in evaluated code, which never pauses.
func (vm *VM) Pause() bool {
	if vm.floor.isSet || vm.pausing {
		return !vm.floor.isSet
	}
	vm.pausing, vm.pausingAt, vm.pausedIn = true, vm.Depth(), vm.currentInstruction()
	if !vm.serving { // a native function may be followed by any instruction
		for pc := range vm.fetched {
			vm.fetched[pc].op = bytecode.Trap
		}
	}
	return true
}

// Unseen does work that the probes do not see.
func (vm *VM) Unseen(work func()) { vm.hiding(true, work) }

// Seen, inside [VM.Unseen], does work that they do.
func (vm *VM) Seen(work func()) { vm.hiding(false, work) }

func (vm *VM) hiding(unseen bool, work func()) {
	was := vm.unseen
	vm.unseen = unseen
	defer func() { vm.unseen = was }()
	work()
}

// Unmetered does work whose cost is not counted.
func (vm *VM) Unmetered(work func()) {
	before := vm.meter
	work()
	vm.meter = before
}

// Depth returns how many calls are in progress.
func (vm *VM) Depth() int { return len(vm.frames) }

// Stack returns the program's calls that are in progress, innermost first.
func (vm *VM) Stack() []Call { return vm.callStack(0) }

// Point tells one pause from every other in the same run of [VM.Run].
type Point struct {
	PC, Fuel, Depth int
	// ShownIn is the instruction that the program is shown in.
	ShownIn int
}

// PausedAt returns the point of a program that is [Paused].
func (vm *VM) PausedAt() Point { return Point{vm.pc, vm.left(), vm.Depth(), vm.pausedIn} }

// PauseAt returns a probe that pauses at a point that another machine reached from the same state.
func (vm *VM) PauseAt(p Point, reached func()) *Probe {
	return &Probe{
		Selects: func(s Site) bool { return s.PC == p.PC },
		Before: func(Site) bool {
			if vm.left() == p.Fuel && vm.Depth() == p.Depth && vm.Pause() {
				vm.pausedIn = p.ShownIn
				reached()
			}
			return true
		},
	}
}

// FunctionOf returns the code of one of the program's functions, or nil for any other value.
func (vm *VM) FunctionOf(v Value) *bytecode.Function {
	if v.tag() != TypeFunction {
		return nil
	}
	return Site{vm, int(vm.closures.items[v.handle()].entry)}.Function()
}
