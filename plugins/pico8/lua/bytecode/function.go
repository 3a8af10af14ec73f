package bytecode

import "github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"

// maxRegisters leaves room in a byte for the registers that an iterator's call adds.
const maxRegisters = 250

// unit is one chunk being compiled.
type unit struct {
	options Options
	chunk   Chunk
	statics map[*syntax.Variable]int
}

// compiler is one function being compiled.
type compiler struct {
	*unit
	outer     *compiler
	tree      *syntax.Function
	function  *Function
	registers map[*syntax.Variable]uint8
	captures  map[*syntax.Variable]int
	labels    map[*syntax.Label]*label
	opened    map[int]bool // the lines that have an instruction
	loopExit  *label
	line      int
	// Registers below held belong to variables; those from there up to free are temporaries.
	held, free uint8
	// live indexes the entries of function.Locals that are in scope.
	live []int
}

// compile adds a function to the chunk and returns its index.
func (u *unit) compile(tree *syntax.Function, outer *compiler) int {
	index := len(u.chunk.Functions)
	c := &compiler{
		unit: u, outer: outer, tree: tree, line: tree.Line,
		function:  &Function{Name: tree.Name, Line: tree.Line, Params: len(tree.Params), IsVararg: tree.IsVararg},
		registers: map[*syntax.Variable]uint8{},
		captures:  map[*syntax.Variable]int{},
		opened:    map[int]bool{},
		labels:    map[*syntax.Label]*label{},
	}
	u.chunk.Functions = append(u.chunk.Functions, c.function)
	c.reserve(1) // the function itself
	c.scoped(func() {
		c.opened[tree.Line] = true // nor is the head, whatever binding the parameters takes
		c.bind(c.reserve(len(tree.Params)), tree.Params...)
		delete(c.opened, tree.Line)
		c.statements(tree.Body)
		c.line, c.opened[tree.EndLine] = tree.EndLine, true // a bare end is no line of code
		c.emit(Instruction{Op: Return})
	})
	markStretches(c.function.Code)
	return index
}

func markStretches(code []Instruction) {
	for i := range code {
		in := &code[i]
		if i == 0 || in.OpensLine || in.Line != code[i-1].Line || code[i-1].Op.IsJump() || code[i-1].Op >= TailCall ||
			in.Op == Call || in.Op == TailCall || in.Op == Iterate {
			in.OpensStretch = true
		}
		if target := i + 1 + int(in.D); in.Op.IsJump() {
			// One that leads back to the entry stands alone, so that it can be told from a call.
			code[target].OpensStretch, in.OpensStretch = true, in.OpensStretch || target == 0
		}
	}
}

// emit adds an instruction, on the current line unless it names its own.
func (c *compiler) emit(instruction Instruction) {
	if instruction.Line == 0 {
		instruction.Line = c.line
	}
	instruction.Cycles = cyclesOf(instruction)
	if instruction.OpensLine = instruction.Line > 0 && !c.opened[instruction.Line]; instruction.OpensLine {
		c.opened[instruction.Line] = true
	}
	c.function.Code = append(c.function.Code, instruction)
}

// reserve takes count registers and returns the first.
func (c *compiler) reserve(count int) uint8 {
	first := c.free
	if int(first)+count > maxRegisters {
		syntax.Fail(c.line, "function or expression too complex: it needs over %d locals and temporaries", maxRegisters)
	}
	c.free += uint8(count)
	c.function.Registers = max(c.function.Registers, int(c.free))
	return first
}

// release frees the registers from first on.
func (c *compiler) release(first uint8) { c.free = first }

// scoped compiles a block, and then ends the life of its variables.
func (c *compiler) scoped(block func()) {
	held, free, live := c.held, c.free, len(c.live)
	block()
	for _, index := range c.live[live:] {
		c.function.Locals[index].End = len(c.function.Code)
	}
	c.held, c.free, c.live = held, free, c.live[:live]
}

// label is a place in the code, which jumps may aim at before it is known.
type label struct {
	placed  bool
	target  int
	waiting []int
}

// jump emits an instruction whose D leads to a label.
func (c *compiler) jump(instruction Instruction, to *label) {
	at := len(c.function.Code)
	c.emit(instruction)
	if to.placed {
		c.aim(at, to.target)
	} else {
		to.waiting = append(to.waiting, at)
	}
}

func (c *compiler) aim(jump, target int) {
	in := &c.function.Code[jump]
	if in.D = int32(target - jump - 1); max(in.D, -in.D) > MaxJump {
		syntax.Fail(in.Line, "control structure too long: it spans over %d instructions", MaxJump)
	}
}

func (c *compiler) place(l *label) *label {
	l.placed, l.target = true, len(c.function.Code)
	for _, at := range l.waiting {
		c.aim(at, l.target)
	}
	return l
}

func (c *compiler) labelFor(source *syntax.Label) *label {
	if c.labels[source] == nil {
		c.labels[source] = &label{}
	}
	return c.labels[source]
}
