package bytecode

import "github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"

// cyclesOf returns what PICO-8's CPU, measured on 0.2.7, charges for an instruction like this one.
// Where its compiler would emit no such instruction, ours waives the cost.
func cyclesOf(in Instruction) int {
	op := in.Op
	if AddK <= op && op <= RotrK {
		op -= WithConstant
	}
	switch op {
	case Load:
		if _, isKeyword := in.K.(*syntax.Keyword); isKeyword {
			return 2
		}
		return 1
	case Move, Add, Sub, And, Or, Xor, Shl, Shr, LShr, Rotl, Rotr, Negate, Complement, Peek, Peek2, Peek4:
		return 1
	case NewCell, IterateEnd:
		return 0
	case ForPrepare:
		return 4
	default:
		return 2
	}
}

// recost changes the cost of the instruction that was just emitted.
func (c *compiler) recost(cycles int) { c.function.Code[len(c.function.Code)-1].Cycles = cycles }

// isFreeOperand reports whether PICO-8 reads an operand in place, with no instruction to fetch it.
func (c *compiler) isFreeOperand(e syntax.Expr) bool {
	return constant(e) != nil || c.isOwnLocal(unwrap(e))
}
