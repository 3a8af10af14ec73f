package official

import (
	"errors"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// mirror copies the cart's values into a machine of ours, which has the operators and the JSON
// forms. A table's copy is empty until it is opened.
type mirror struct {
	vm       *lua.VM
	wire     *wire
	deadline time.Time
	globals  lua.Value
	// kept holds every value, so that none is collected.
	kept      lua.Value
	copies    map[value]lua.Value
	originals map[lua.Value]value
}

var emptyProgram = sync.OnceValue(func() *bytecode.Chunk {
	chunk, _ := lua.Compile(syntax.Source{}) // no text has no errors
	return chunk
})

// newMirror empties the machine.
func newMirror(vm *lua.VM, w *wire, deadline time.Time) *mirror {
	vm.Boot(emptyProgram())
	vm.Run()
	m := &mirror{vm: vm, wire: w, deadline: deadline, copies: map[value]lua.Value{}, originals: map[lua.Value]value{}}
	m.globals, _ = vm.Lookup(syntax.Environment)
	m.kept = vm.NewTable(0, 0)
	vm.Set(m.globals, vm.Text("kept"), m.kept)
	return m
}

func (m *mirror) keep(v lua.Value) lua.Value {
	if v != lua.Nil {
		m.vm.Set(m.kept, v, lua.True)
	}
	return v
}

var operandName = regexp.MustCompile(`field '\?' \((.*)\)`)

// compute runs an expression of ours, in which a is the list of operands.
func (m *mirror) compute(expression string, operands ...lua.Value) (lua.Value, error) {
	list := m.vm.NewTable(len(operands), 0)
	for i, v := range operands {
		m.vm.Set(list, lua.Int(i+1), v)
	}
	m.vm.Set(m.globals, m.vm.Text("a"), list)
	results, err := m.vm.Eval([]byte(expression), true)
	if err != nil {
		return lua.Nil, errors.New(cart.ToUTF8([]byte(operandName.ReplaceAllString(err.Error(), "$1"))))
	}
	return m.keep(append(results, lua.Nil)[0]), nil
}

func (m *mirror) copyOf(v value) lua.Value {
	if copied, ok := m.copies[v]; ok {
		return copied
	}
	var copied lua.Value
	switch v.kind {
	case lua.TypeNil:
		return lua.Nil
	case lua.TypeNumber:
		return lua.Number(v.id)
	case lua.TypeBoolean:
		copied = lua.Bool(m.wire.isTrue(v))
	case lua.TypeString:
		copied = m.vm.NewString(m.wire.bytesOf(v))
	case lua.TypeTable:
		copied = m.vm.NewTable(0, 0)
	case lua.TypeFunction:
		copied, _ = m.compute("(function(own) return function() return own end end)()")
	default:
		copied, _ = m.compute("cocreate(type)")
	}
	m.copies[v], m.originals[copied] = m.keep(copied), v
	return copied
}

// operandOf takes a value that was copied, or else a plain one.
func (m *mirror) operandOf(v lua.Value) operand {
	if original, ok := m.originals[v]; ok {
		return original.operand()
	}
	text := ""
	if v.Type() == lua.TypeString {
		text = string(m.vm.Bytes(v))
	}
	return m.wire.plain(regKept, v, text)
}

var errTooMuch = errors.New("it is too large to read from PICO-8; ask for a part of it, or for less depth")

// open fills a value's tables down to a depth. Those of the level below get only their size.
func (m *mirror) open(root lua.Value, depth int) error {
	opened := map[lua.Value]bool{}
	for level := []lua.Value{root}; len(level) > 0; depth-- {
		var next []lua.Value
		for _, table := range level {
			if table.Type() != lua.TypeTable || opened[table] {
				continue
			}
			opened[table] = true
			position := 0
			for entry := range slices.Chunk(m.wire.entries(m.originals[table]), 2) {
				if position++; depth <= 0 {
					m.vm.Set(table, lua.Int(position), lua.True)
					continue
				}
				// The harness's count of values wraps round, as all of PICO-8's numbers do.
				hasWrapped := slices.ContainsFunc(entry, func(v value) bool { return v.kind != lua.TypeNumber && v.id <= 0 })
				if hasWrapped || len(entry) < 2 || time.Now().After(m.deadline) {
					return errTooMuch
				}
				key, item := m.copyOf(entry[0]), m.copyOf(entry[1])
				m.vm.Set(table, key, item)
				next = append(next, item)
			}
			if time.Now().After(m.deadline) {
				return errTooMuch
			}
		}
		level = next
	}
	return nil
}
