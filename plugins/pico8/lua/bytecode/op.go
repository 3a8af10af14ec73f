package bytecode

// Op is an operation. Below, A, B and C alone stand for the registers that they number, K for the
// instruction's constant, and "jump" for a jump by D from the next instruction.
// Register 0 holds the running function.
type Op uint8

// The operations.
const (
	Move           Op = iota // A = B
	Load                     // A = K
	GetStatic                // A = static D
	SetStatic                // static D = A
	GetStaticCell            // A = the cell in static D
	SetStaticCell            // the cell in static D = A
	GetCapture               // A = capture D
	GetCaptureCell           // A = the cell in capture D
	SetCaptureCell           // the cell in capture D = A
	NewCell                  // A = a cell holding A
	GetCell                  // A = the cell in B
	SetCell                  // the cell in B = A

	// From GetGlobal to GetMethod K is a string, and D is free for the machine's use.
	GetGlobal // A = globals[K]
	SetGlobal // globals[K] = A
	GetField  // A = B[K]
	SetField  // B[K] = A
	GetMethod // A, A+1 = B[K], B
	GetIndex  // A = B[C]
	SetIndex  // B[C] = A
	NewTable  // A = a table with room for D items and for the fields that [FieldRoom] reads from B
	SetList   // A[D+1], A[D+2]... = the count B of values after A

	// A = B op C.
	Add
	Sub
	Mul
	Div
	IDiv
	Mod
	Pow
	And
	Or
	Xor
	Shl
	Shr
	LShr
	Rotl
	Rotr

	// A = B op K, for a number K, in the same order. C is 1 when the source had K first.
	AddK
	SubK
	MulK
	DivK
	IDivK
	ModK
	PowK
	AndK
	OrK
	XorK
	ShlK
	ShrK
	LShrK
	RotlK
	RotrK

	// A = op B.
	Negate
	Complement
	Peek
	Peek2
	Peek4
	Length
	Not

	Concat // A = B .. B+1 .. and so on, to C

	// Each test jumps when its outcome is C, as 0 or 1. Only Jump and the loops go backward.
	Jump
	Test          // A is true
	Equal         // A == B
	Less          // A < B
	LessEqual     // A <= B
	EqualK        // A == K
	LessK         // A < K
	LessEqualK    // A <= K
	GreaterK      // A > K
	GreaterEqualK // A >= K

	ForPrepare // A, A+1, A+2 are first, limit and step: jump when there is no turn, else A+3 = A
	ForLoop    // A += step; while within the limit, A+3 = A and jump
	Iterate    // the count C of values from A+3 = A(A+1, A+2)
	IterateEnd // when A+3 is not nil, A+2 = A+3 and jump

	Closure  // A = a closure of function D
	Vararg   // the count C of values from A = ...
	Call     // the count C of values from A = A(the count B of values after A)
	TailCall // return A(the count B of values after A)
	Return   // return the count B of values from A

	Trap // never compiled: a machine puts it in place of an instruction to look at
)

// Open is the count of values that is only known at run time: all that the instruction before gave.
const Open = 255

// MaxJump is the furthest that a jump goes: twice what a cart of PICO-8's largest size compiles to.
const MaxJump = 1<<15 - 1

// IsJump reports whether an operation's D is a jump.
func (op Op) IsJump() bool { return Jump <= op && op <= IterateEnd && op != Iterate }

// WithConstant is the distance from an arithmetic operation to its K form.
const WithConstant = AddK - Add

// FieldRoom returns the number of fields that the B of a NewTable asks room for.
func FieldRoom(b uint8) int { return 1 << b >> 1 }
