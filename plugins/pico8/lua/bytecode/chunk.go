package bytecode

import "github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"

// Chunk is compiled code. It never changes.
type Chunk struct {
	// Functions holds the chunk's own function first.
	Functions []*Function
	// Statics holds the chunk's own in the order of their declarations.
	Statics []Static
}

// Static is a variable that has one instance for each time the chunk is loaded.
type Static struct {
	Name string
	// Predeclared means that it comes from outside the chunk.
	Predeclared bool
}

// Function is one compiled function.
type Function struct {
	Name      string
	Line      int
	Params    int
	IsVararg  bool
	Registers int
	Code      []Instruction
	Captures  []Capture
	Locals    []Local
}

// Instruction is one operation with what is needed to explain it.
type Instruction struct {
	Op      Op
	A, B, C uint8
	D       int32
	// K is a [*syntax.Keyword], a [*syntax.Number], a [*syntax.String], or nil.
	K    syntax.Expr
	Line int
	// OpensLine means that it is the first of its line in its function.
	OpensLine bool
	// OpensStretch means that it may be reached otherwise than from the one before, is a call, or is on
	// another line. All of a stretch runs once its first instruction has.
	OpensStretch bool
	// Keys are those of a NewTable whose fields all have plain names.
	Keys []string
	// Cycles is its cost to PICO-8's own CPU.
	Cycles int
	// Operands says where each operand came from, such as "global 'x'", or is empty.
	Operands []string
}

// Capture says where a new closure finds one of its captured values.
type Capture struct {
	Name string
	// Index is a register of the enclosing function or, when Inherited, one of its captures.
	Index     int
	Inherited bool
}

// Local is a named register. It is live from the instruction Start up to, but not at, End.
type Local struct {
	Name       string
	Register   int
	Start, End int
}

// Options says how to compile a chunk.
type Options struct {
	// KeepLocals makes statics of the file-level locals, so that they outlive the chunk's run.
	KeepLocals bool
}

// Compile parses and compiles a chunk. Its error is a [*syntax.Error].
func Compile(source syntax.Source, options Options) (chunk *Chunk, err error) {
	tree, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	unit := &unit{options: options, statics: map[*syntax.Variable]int{}}
	unit.compile(tree, nil)
	return &unit.chunk, nil
}
