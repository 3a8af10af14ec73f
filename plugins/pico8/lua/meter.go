package lua

// DefaultBudget is how much work one [VM.Run] may do, in instructions: a few seconds here, and over
// two minutes of PICO-8's own CPU.
const DefaultBudget = 600_000_000

// cyclesPerInstruction is what PICO-8 charges for most instructions.
const cyclesPerInstruction = 2

// meter counts a run's work twice over: as PICO-8's CPU would, and against the budget that ends an
// endless loop.
//
// No instruction is counted as it runs. A function pays, when it returns, for all of its code up to
// there, and a jump gives back what it skips, or pays again for what it repeats. So only the
// straight stretches of the calls still in progress are not yet counted.
type meter struct {
	// fuel is the cycles left until the next interruption, and reserve the rest of the budget.
	fuel, reserve int
	// jump is the distance of the jump that the fuel ran out in.
	jump int
	// unmetered is the fuel at the start of the run, less what was charged for the host's work alone.
	unmetered int
	// system is the cycles of PICO-8's built-in functions.
	system int
}

func newMeter(budget int) meter {
	return meter{fuel: budget * cyclesPerInstruction, unmetered: budget * cyclesPerInstruction}
}

// Charge takes the host's work out of the budget. One unit is an instruction's worth: about 5 ns.
func (m *meter) Charge(units int) {
	m.fuel -= units * cyclesPerInstruction
	m.unmetered -= units * cyclesPerInstruction
}

// Spend counts the cycles that PICO-8 charges for a built-in function.
func (m *meter) Spend(cycles int) { m.system += cycles }

// Cycles returns what the current or last run would have cost PICO-8's CPU, and how much of that
// was in built-in functions.
func (m *meter) Cycles() (total, system int) { return max(m.unmetered-m.fuel, 0) + m.system, m.system }

// RestartCycles counts PICO-8's cycles from zero again. The budget runs on.
func (m *meter) RestartCycles() { m.unmetered, m.system = m.fuel, 0 }

// Unspent returns what is left of the budget of the current or last run.
func (m *meter) Unspent() int { return m.left() / cyclesPerInstruction }

func (m *meter) left() int { return m.fuel + m.reserve }

// IsSpent reports whether the budget has run out.
func (m *meter) IsSpent() bool { return m.left() < 0 }

// InterruptIn has [VM.OnInterrupt] called after about so many more cycles, the host's work included.
// With 0, that is when a loop next turns.
func (m *meter) InterruptIn(cycles int) {
	moved := min(cycles, m.left()) - m.fuel
	m.fuel, m.unmetered, m.reserve = m.fuel+moved, m.unmetered+moved, m.reserve-moved
}

// unpaid returns the cycles that the callers in some frames have run up and not yet paid for.
func (p *program) unpaid(frames []frame) (cycles int) {
	for _, f := range frames {
		cycles += p.clock[min(int(f.pc), len(p.clock)-1)]
	}
	return cycles
}
