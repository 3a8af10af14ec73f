package ramexpr

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"strconv"
	"strings"
)

// Language is for the engine to give as its own.
const Language = "RAM expressions"

// Help says what an expression may hold. Add it to the engine's instructions.
const Help = "Expressions read RAM: ram[0x10] is a byte, and i8, u16, i16, u32, i32 (or u16be and so on, big-endian) index alike. " +
	"They have + - * / % & | ^ << >> == != < <= > >= && || ! abs min max. A condition must compare: ram[5] != 0."

const (
	maxLength = 2000
	// maxCompiled bounds the cache. A call uses at most a few dozen expressions, on every frame.
	maxCompiled = 256
)

// Memory is what expressions read. It is lockstep.Memory: Peek may return fewer bytes than length at
// the end of memory.
type Memory interface {
	Peek(addr, length int) ([]byte, error)
}

// Evaluator is a lockstep.Evaluator over one game's memory. Like the game, it is for one goroutine
// at a time.
type Evaluator struct {
	memory   Memory
	labels   map[string]int
	compiled map[string]term
}

// New returns an evaluator of memory. Each of labels, which may be nil, is a name for the byte at an
// address.
func New(memory Memory, labels map[string]int) *Evaluator {
	return &Evaluator{memory: memory, labels: labels, compiled: map[string]term{}}
}

// Evaluate returns an expression's value as JSON.
func (e *Evaluator) Evaluate(expression string, _ int) (json.RawMessage, error) {
	t, known := e.compiled[expression]
	if !known {
		var err error
		if t, err = e.parse(expression); err != nil {
			return nil, malformed{err}
		}
		if len(e.compiled) == maxCompiled {
			clear(e.compiled)
		}
		e.compiled[expression] = t
	}
	value, err := t.value()
	switch {
	case err != nil:
		return nil, err
	case t.isCondition:
		return strconv.AppendBool(nil, value != 0), nil
	}
	return strconv.AppendInt(nil, value, 10), nil
}

// malformed is the error of an expression that no memory could give a value.
type malformed struct{ error }

func (malformed) IsMalformed() bool { return true }

// spaces keeps Go's parser from ending the expression at a line break.
var spaces = strings.NewReplacer("\r", " ", "\n", " ")

func (e *Evaluator) parse(expression string) (term, error) {
	if len(expression) > maxLength {
		return term{}, fmt.Errorf("it has %d bytes, and the most is %d", len(expression), maxLength)
	}
	// Lua's division, which Go's parser would drop as a comment.
	if strings.Contains(expression, "//") {
		return term{}, errors.New("// is not an operator; / divides, and rounds toward zero")
	}
	tree, err := parser.ParseExpr(spaces.Replace(expression))
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return term{}, fmt.Errorf("it cannot be read at column %d. %s", faults[0].Pos.Column, Help)
	} else if err != nil {
		return term{}, err
	}
	return e.compile(tree)
}
