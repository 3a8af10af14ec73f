package lockstep

import "encoding/json"

// A search needs only a [Saver]. The interfaces here, and [Coverer], make it find more in its time.

// Surveyor is a game that can list its variables, so that a search notices progress that neither the
// picture nor the code shows. Without it, each byte of a [Memory] is a variable.
type Surveyor interface {
	// Variables appends them, and changes nothing.
	Variables(into []Variable) []Variable
}

// Variable is something that a game holds. Its numbers are hashes.
type Variable struct {
	// Name is the same for the items of one list, which Item tells apart.
	Name, Item, Value uint32
	// IsFlag marks a value of a kind that has few, such as true or 1. IsPlace marks a position.
	IsFlag, IsPlace bool
}

// BatchEvaluator is an [Evaluator] for which several expressions at once cost less.
type BatchEvaluator interface {
	// EvaluateEach sets each expression's value, which is nil if it fails.
	EvaluateEach(expressions []string, depth int, values []json.RawMessage)
}

// Hurrier is a game that takes long to decide that a frame never ends.
type Hurrier interface {
	// Hurry has it fail after that share of the usual work, with the usual message.
	Hurry(share float64)
}

// Malformed is an [Evaluator]'s error that can tell a fault in the text from one in the game's state. A
// search is then refused at once, not when the expression has failed in every state.
type Malformed interface {
	error
	IsMalformed() bool
}
