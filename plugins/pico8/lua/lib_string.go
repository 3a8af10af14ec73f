package lua

import (
	"bytes"
	"fmt"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

var stringFunctions = map[string]Native{
	"tostr": tostr, "tostring": tostring, "tonum": tonum, "sub": sub, "chr": chr, "ord": ord, "split": split,
}

// AppendString appends a value as tostr and print show it. See [Args.HasToString].
func (vm *VM) AppendString(text []byte, v Value) []byte {
	switch {
	case isText(v):
		before := len(text)
		text = vm.appendText(text, v)
		vm.Charge((len(text) - before) / 64)
		return text
	case v == True:
		return append(text, "true"...)
	case v == False:
		return append(text, "false"...)
	default:
		return append(append(append(text, '['), v.Type().String()...), ']')
	}
}

// HasToString reports whether the first argument has __tostring. A native function that shows it
// must then return [Args.AgainWithString].
func (a Args) HasToString() bool { return a.metamethod(a.At(0), nameToString) != Nil }

// AgainWithString calls a native function again, with its first argument made a string by
// __tostring.
func (a Args) AgainWithString(function string) Value {
	call := []Value{a.nativeNamed(function), a.metamethod(a.At(0), nameToString)}
	return a.Delegate("with_text", append(call, a.Values...)...)
}

func tostr(a Args) Value {
	a.Spend(4)
	v, flags := a.At(0), a.Int(1)
	if a.At(1) == True {
		flags = 1
	}
	switch {
	case v.tag() == TypeString:
		return v
	case a.Count() == 0:
		return a.Text("")
	case v.IsNumber():
		a.scratch = fixed.AppendTostr(a.scratch[:0], v.Num(), flags)
	case a.HasToString():
		return a.Delegate("first_result", a.metamethod(v, nameToString), v)
	case flags&1 != 0 && (v.Type() == TypeTable || v.Type() == TypeFunction):
		a.scratch = fmt.Appendf(a.scratch[:0], "%s: %#x", v.Type(), address(v))
	default:
		a.scratch = a.AppendString(a.scratch[:0], v)
	}
	return a.NewString(a.scratch)
}

// address stands in for an object's place in memory, which would differ from run to run.
func address(v Value) uint32 { return uint32(v) }

func tostring(a Args) Value {
	switch v := a.At(0); {
	case a.Count() == 0:
		return a.badArgument("tostring", "value expected")
	case v == Nil:
		return a.Text("nil")
	case v.Type() >= TypeTable && !a.HasToString():
		a.Charge(20)
		return a.Text(fmt.Sprintf("%s: %#x", v.Type(), address(v)))
	default:
		a.Values = a.Values[:1]
		return tostr(a)
	}
}

func tonum(a Args) Value {
	a.Spend(4)
	switch v, flags := a.At(0), a.Int(1); v.tag() {
	case TypeNumber:
		return v
	case TypeBoolean:
		if v == False {
			return Int(0)
		}
		if flags&2 != 0 {
			return Number(1)
		}
		return Int(1)
	case TypeString:
		a.Charge(len(a.Bytes(v)))
		if n, ok := fixed.Tonum(a.Bytes(v), flags); ok {
			return Number(n)
		}
	}
	return None
}

func sub(a Args) Value {
	a.Spend(2)
	text, ok := a.String(0)
	if !ok {
		return None
	}
	first, last := a.Int(1), -1
	if a.At(2).IsNumber() {
		last = a.Int(2)
	}
	if first < 0 {
		first += len(text) + 1
	}
	if last < 0 {
		last += len(text) + 1
	}
	if first, last = max(first, 1), min(last, len(text)); first > last {
		return a.Text("")
	}
	return a.NewString(text[first-1 : last])
}

func chr(a Args) Value {
	a.Spend(2 * a.Count())
	text := a.scratch[:0]
	for i := range a.Values {
		text = append(text, byte(a.Int(i)))
	}
	a.scratch = text
	return a.NewString(text)
}

func ord(a Args) Value {
	a.Spend(2 * max(a.Int(2), 1))
	text, _ := a.String(0)
	first := a.IntOr(1, 1) - 1
	code := func(i int) Value {
		if i += first; 0 <= i && i < len(text) {
			return Int(int(text[i]))
		}
		return Nil
	}
	if a.Count() < 3 {
		return code(0)
	}
	return a.ReturnEach(a.Int(2), code)
}

// split(text, [separator or width], [convert numbers])
func split(a Args) Value {
	text, ok := a.String(0)
	if !ok {
		return None
	}
	a.Spend(2 * len(text))
	separator, width := byte(','), 0
	if by := a.At(1); by.IsNumber() {
		width = max(a.Int(1), 1)
	} else if given, ok := a.String(1); ok && len(given) == 0 {
		width = 1
	} else if ok {
		separator = given[0]
	}
	convert := a.Count() < 3 || a.Bool(2)
	list := a.NewTable(0, 0)
	for i, more := 1, width == 0 || len(text) > 0; more; i++ {
		var piece []byte
		if width == 0 {
			piece, text, more = bytes.Cut(text, []byte{separator})
		} else {
			end := min(width, len(text))
			piece, text, more = text[:end], text[end:], end < len(text)
		}
		a.Set(list, Int(i), a.splitItem(piece, convert))
	}
	return list
}

func (vm *VM) splitItem(piece []byte, convert bool) Value {
	if convert {
		vm.Charge(8 + len(piece))
		if n, ok := fixed.Parse(piece); ok {
			return Number(n)
		}
	}
	return vm.NewString(piece)
}
