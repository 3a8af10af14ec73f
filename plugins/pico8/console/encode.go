package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// The limits on one value as JSON. Whatever they cut is marked in its place.
const (
	maxEntries = 1024 // of one table
	maxString  = 16 << 10
	// maxEncoded stops tables from being opened: one that is reached by many ways would otherwise
	// take time without end.
	maxEncoded = 32 << 10
)

// encode writes a Lua value as JSON. A list is an array, and any other table an object with its keys
// in order. What JSON has no form for is a string in square brackets.
func encode(vm *lua.VM, v lua.Value, depth int) json.RawMessage {
	e := encoder{vm: vm}
	e.value(v, depth)
	return e.text
}

// encodeCounted is encode at depth 0, for a value whose entries have been counted.
func encodeCounted(vm *lua.VM, v lua.Value, entries int) json.RawMessage {
	switch {
	case v.Type() != lua.TypeTable:
		return encode(vm, v, 0)
	case entries == 0:
		return json.RawMessage("[]")
	}
	return json.RawMessage(`"` + closedTable(entries) + `"`)
}

func closedTable(entries int) string { return "[table of " + strconv.Itoa(entries) + "]" }

type encoder struct {
	vm   *lua.VM
	text []byte
	open []lua.Value // the tables that are being written
}

type entry struct{ key, value lua.Value }

func (e *encoder) value(v lua.Value, depth int) {
	switch v.Type() {
	case lua.TypeNil:
		e.text = append(e.text, "null"...)
	case lua.TypeBoolean:
		e.text = e.vm.AppendString(e.text, v)
	case lua.TypeNumber:
		e.text = fixed.AppendShortest(e.text, v.Num())
	case lua.TypeTable:
		e.table(v, depth)
	default:
		e.quote(e.name(v))
	}
}

// name returns a value as a string, without looking inside it.
func (e *encoder) name(v lua.Value) string {
	switch v.Type() {
	case lua.TypeNumber:
		return string(fixed.AppendShortest(nil, v.Num()))
	case lua.TypeString:
		text := e.vm.Bytes(v)
		if len(text) > maxString {
			return fmt.Sprintf("%s[%d more characters]", cart.ToUTF8(text[:maxString]), len(text)-maxString)
		}
		return cart.ToUTF8(text)
	default:
		return string(e.vm.AppendString(nil, v))
	}
}

func (e *encoder) quote(text string) {
	buffer := bytes.NewBuffer(e.text)
	quoter := json.NewEncoder(buffer)
	quoter.SetEscapeHTML(false)
	_ = quoter.Encode(text) // a string always encodes
	e.text = bytes.TrimSuffix(buffer.Bytes(), []byte{'\n'})
}

func (e *encoder) table(t lua.Value, depth int) {
	if slices.Contains(e.open, t) {
		e.quote("[cycle]")
		return
	}
	var entries []entry
	count, isList, isOpened := 0, true, depth > 0 && len(e.text) < maxEncoded
	for key, value := range e.vm.Entries(t) {
		if count++; isOpened {
			entries = append(entries, entry{key, value})
		}
	}
	if !isOpened && count > 0 {
		e.quote(closedTable(count))
		return
	}
	slices.SortStableFunc(entries, e.compareKeys)
	for i, entry := range entries {
		isList = isList && entry.key == lua.Int(i+1)
	}
	e.open = append(e.open, t)
	e.entries(entries, isList, depth)
	e.open = e.open[:len(e.open)-1]
}

func (e *encoder) entries(entries []entry, isList bool, depth int) {
	brackets, taken := "{}", map[string]bool{}
	if isList {
		brackets = "[]"
	}
	member := func(i int, key string) {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		if isList {
			return
		}
		if taken[key] { // 1 and "1", or two tables, are different keys to Lua
			key = fmt.Sprintf("%s [key %d]", key, i+1)
		}
		taken[key] = true
		e.quote(key)
		e.text = append(e.text, ':')
	}
	e.text = append(e.text, brackets[0])
	for i, entry := range entries {
		if i == maxEntries || len(e.text) > 2*maxEncoded {
			member(i, "[...]")
			e.quote(fmt.Sprintf("[%d more]", len(entries)-i))
			break
		}
		member(i, e.name(entry.key))
		e.value(entry.value, depth-1)
	}
	e.text = append(e.text, brackets[1])
}

func (e *encoder) compareKeys(a, b entry) int {
	switch t := a.key.Type(); {
	case t != b.key.Type():
		return cmp.Compare(t, b.key.Type())
	case t == lua.TypeNumber:
		return cmp.Compare(a.key.Num(), b.key.Num())
	case t == lua.TypeString:
		return bytes.Compare(e.vm.Bytes(a.key), e.vm.Bytes(b.key))
	default:
		return 0
	}
}
