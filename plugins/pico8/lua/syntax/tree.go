package syntax

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// Variable is one local. Its flags are final once the whole chunk is parsed.
type Variable struct {
	Name  string
	Owner *Function // nil when predeclared
	// Captured means that an inner function uses it.
	Captured bool
	// Assigned means that it is written after its declaration.
	Assigned bool
	// FileLevel means that it is declared in the chunk's outermost block.
	FileLevel bool
	// Repeats means that a goto could run this file-level declaration again.
	Repeats bool
}

// Expr is an expression.
type Expr interface{ expr() }

// The expressions.
type (
	// Keyword is nil, true or false.
	Keyword struct{ Kind Kind }
	// Number is a numeral.
	Number struct{ Value fixed.Num }
	// String is a string literal.
	String struct{ Value string }
	// Vararg is the three dots.
	Vararg struct{}
	// Paren keeps only the first value of Inner.
	Paren struct{ Inner Expr }

	// Local is a use of a variable.
	Local struct{ Variable *Variable }

	// Index is Table[Key]. Global marks one that was written as a bare name.
	Index struct {
		Table, Key Expr
		Global     bool
		Line       int
	}

	// Call is Callee(Args) or, with a Method, Callee:Method(Args).
	Call struct {
		Callee Expr
		Method string
		Args   []Expr
		Line   int
	}

	// Function is a function's definition, or the chunk itself.
	Function struct {
		Name     string // as the source names it; empty when it does not
		Params   []*Variable
		IsVararg bool
		Body     []Stmt
		Line     int
		EndLine  int
	}

	// Unary is an operator before one operand.
	Unary struct {
		Operator Kind
		Operand  Expr
		Line     int
	}

	// Binary is an operator between two operands.
	Binary struct {
		Operator    Kind
		Left, Right Expr
		Line        int
	}

	// Table is a table constructor.
	Table struct {
		Fields []Field
		Line   int
	}
)

// Field is one entry of a constructor. Key is nil for a list item.
type Field struct {
	Key, Value Expr
	Line       int
}

func (*Keyword) expr()  {}
func (*Number) expr()   {}
func (*String) expr()   {}
func (*Vararg) expr()   {}
func (*Paren) expr()    {}
func (*Local) expr()    {}
func (*Index) expr()    {}
func (*Call) expr()     {}
func (*Function) expr() {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*Table) expr()    {}

// Stmt is a statement.
type Stmt interface{ StartLine() int }

// Start is the line where a statement begins.
type Start int

// StartLine implements [Stmt].
func (s Start) StartLine() int { return int(s) }

// The statements.
type (
	// Declare is local Variables = Values.
	Declare struct {
		Start
		Variables []*Variable
		Values    []Expr
	}

	// DeclareFunction is local function, whose body sees Variable.
	DeclareFunction struct {
		Start
		Variable *Variable
		Function *Function
	}

	// Assign is Targets = Values. A target is a [Local] or an [Index].
	Assign struct {
		Start
		Targets, Values []Expr
	}

	// Update is a compound assignment, such as Target += Value.
	Update struct {
		Start
		Operator      Kind
		Target, Value Expr
	}

	// CallStmt is a call whose results are dropped.
	CallStmt struct {
		Start
		Call *Call
	}

	// Do is a block.
	Do struct {
		Start
		Body []Stmt
	}

	// While is a loop tested at its top.
	While struct {
		Start
		Condition Expr
		Body      []Stmt
	}

	// Repeat is a loop tested at its bottom, inside the scope of its Body.
	Repeat struct {
		Start
		Body      []Stmt
		Condition Expr
		UntilLine int
	}

	// If holds the if and each elseif as Branches.
	If struct {
		Start
		Branches []Branch
		Else     []Stmt
	}

	// NumericFor is for Variable = First, Limit, Step.
	NumericFor struct {
		Start
		Variable           *Variable
		First, Limit, Step Expr
		Body               []Stmt
	}

	// GenericFor is for Variables in Values.
	GenericFor struct {
		Start
		Variables []*Variable
		Values    []Expr
		Body      []Stmt
	}

	// Return leaves the function.
	Return struct {
		Start
		Values []Expr
	}

	// Break leaves the innermost loop.
	Break struct{ Start }

	// Goto jumps to Target.
	Goto struct {
		Start
		Target *Label
	}

	// Label is the target of a goto.
	Label struct {
		Start
		Name string
	}
)

// Branch is one condition of an [If] and what it guards.
type Branch struct {
	Condition Expr
	Body      []Stmt
	Line      int
}
