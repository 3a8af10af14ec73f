package lua

import (
	"bytes"
	"strings"
)

var baseFunctions = map[string]Native{
	"type": typeOf, "assert": assert, "trace": trace, "select": selectFrom, "pack": pack,
	"next": next, "inext": inext, "pairs": pairs, "ipairs": ipairs, "all": all, "foreach": foreach,
	"getmetatable": getmetatable, "setmetatable": setmetatable,
	"rawget": rawget, "rawset": rawset, "rawlen": rawlen, "rawequal": rawequal,
	"cocreate": cocreate, "coresume": coresume, "costatus": costatus, "yield": yield,
}

func typeOf(a Args) Value {
	if a.Count() == 0 {
		return None
	}
	return a.Text(a.At(0).Type().String())
}

func assert(a Args) Value {
	if a.Bool(0) {
		return a.Return(a.Values...)
	}
	if a.At(1) == Nil {
		return a.Errorf("assertion failed!")
	}
	message, ok := a.String(1)
	if !ok {
		return a.expected("assert", 1, TypeString)
	}
	signal := a.Errorf("%s", message)
	if a.lastFailed != Nil && a.coroutine(a.lastFailed).failure == a.At(1) {
		a.pending.cause = a.lastFailed
	}
	return signal
}

// InsideCoroutine reports whether there is a coroutine for [Args.Yield] to leave.
func (a Args) InsideCoroutine() bool { return a.insideCoroutine() }

// Yield does what Lua's yield does, with the same arguments.
func (a Args) Yield() Value { return yield(a) }

// trace([coroutine], [message], [level]) describes a stack. It names a function as it was defined,
// where PICO-8 names it as it was called.
func trace(a Args) Value {
	var levels []string
	skipped, subject := 0, a.At(0)
	if subject.tag() == TypeThread {
		a.Values = a.Values[1:]
	}
	var stack []Call
	if subject.tag() == TypeThread && a.coroutine(subject).status != active {
		if stack = a.savedCallStack(a.coroutine(subject)); a.coroutine(subject).status == yielded {
			levels = append(levels, "[C]: in function 'yield'")
		}
	} else {
		levels, skipped = append(levels, "[C]: in function 'trace'"), 1
		if len(a.resumes) == 0 {
			stack = a.callStack(0)
		} else {
			stack = a.callStack(int(a.resumes[len(a.resumes)-1].frames))
		}
	}
	a.Charge(200 * (len(stack) + 1))
	for _, call := range stack {
		levels = append(levels, position(call.Line)+": in "+describe(call))
	}
	if a.At(1) != Nil {
		skipped = a.Int(1)
	}
	var text []byte
	if message, ok := a.String(0); ok {
		text = append(append(text, message...), '\n')
	} else if a.At(0) != Nil {
		return a.At(0)
	}
	text = append(text, "stack traceback:"...)
	for _, level := range levels[min(max(skipped, 0), len(levels)):] {
		text = append(append(text, "\n\t"...), level...)
	}
	return a.NewString(text)
}

func describe(call Call) string {
	switch call.Function {
	case "main chunk":
		return call.Function
	case "":
		return "function <" + position(call.Line) + ">"
	default:
		return "function '" + call.Function[strings.LastIndexAny(call.Function, ".:")+1:] + "'"
	}
}

func selectFrom(a Args) Value {
	if a.At(0).tag() == TypeString && bytes.HasPrefix(a.Bytes(a.At(0)), []byte{'#'}) {
		return Int(a.Count() - 1)
	}
	n, ok := a.ToNumber(a.At(0))
	if !ok {
		return a.expected("select", 0, TypeNumber)
	}
	first := min(n.Int(), a.Count())
	if first < 0 {
		first += a.Count()
	}
	if first < 1 {
		return a.badArgument("select", "index out of range")
	}
	return a.Return(a.Values[first:]...)
}

func pack(a Args) Value {
	a.Spend(4 * a.Count())
	t := a.NewTable(a.Count(), 1)
	a.setList(a.table(t), 0, a.Values)
	a.Set(t, a.Text("n"), Int(a.Count()))
	return t
}

func next(a Args) Value {
	if a.At(0).tag() != TypeTable {
		return a.expected("next", 0, TypeTable)
	}
	switch key, value, ok := a.nextEntry(a.table(a.At(0)), a.At(1)); {
	case !ok:
		a.raise("invalid key to 'next'")
		return signalError
	case key == Nil:
		return Nil
	default:
		return a.Return(key, value)
	}
}

func inext(a Args) Value {
	if a.At(0).tag() != TypeTable {
		return a.expected("inext", 0, TypeTable)
	}
	if key, value := a.nextInOrder(a.table(a.At(0)), a.Int(1)); key != Nil {
		return a.Return(key, value)
	}
	return None
}

func pairs(a Args) Value  { return a.startLoop("pairs", namePairs, a.iterators.next, Nil) }
func ipairs(a Args) Value { return a.startLoop("ipairs", nameIPairs, a.iterators.inext, Int(0)) }

func (a Args) startLoop(function string, override name, iterator, start Value) Value {
	switch subject := a.At(0); {
	case subject == Nil:
		return a.iterators.nothing
	case subject.tag() != TypeTable:
		return a.expected(function, 0, TypeTable)
	case a.metamethod(subject, override) != Nil:
		return a.call(a.metamethod(subject, override), subject)
	default:
		return a.Return(iterator, subject, start)
	}
}

func getmetatable(a Args) Value {
	switch subject := a.At(0); {
	case a.Count() == 0:
		return a.badArgument("getmetatable", "value expected")
	case subject.tag() != TypeTable:
		return Nil
	case a.metamethod(subject, nameMetatable) != Nil:
		return a.metamethod(subject, nameMetatable)
	default:
		return a.table(subject).meta
	}
}

func setmetatable(a Args) Value {
	subject, meta := a.At(0), a.At(1)
	switch {
	case subject.tag() != TypeTable:
		return a.expected("setmetatable", 0, TypeTable)
	case a.Count() < 2 || meta != Nil && meta.tag() != TypeTable:
		return a.badArgument("setmetatable", "nil or table expected")
	case a.metamethod(subject, nameMetatable) != Nil:
		return a.Errorf("cannot change a protected metatable")
	}
	a.table(subject).meta = meta
	return subject
}

func rawget(a Args) Value {
	if a.At(0).tag() != TypeTable {
		return a.expected("rawget", 0, TypeTable)
	}
	if a.Count() < 2 {
		return a.badArgument("rawget", "value expected")
	}
	return a.Get(a.At(0), a.At(1))
}

func rawset(a Args) Value {
	if a.At(0).tag() != TypeTable {
		return a.expected("rawset", 0, TypeTable)
	}
	if a.Count() < 3 {
		return a.badArgument("rawset", "value expected")
	}
	if a.At(1) == Nil {
		a.raise("table index is nil")
		return signalError
	}
	a.Set(a.At(0), a.At(1), a.At(2))
	return a.At(0)
}

func rawlen(a Args) Value {
	length, ok := a.rawLength(a.At(0))
	if !ok {
		return a.badArgument("rawlen", "table or string expected")
	}
	return Int(length)
}

func rawequal(a Args) Value {
	if a.Count() < 2 {
		return a.badArgument("rawequal", "value expected")
	}
	return Bool(a.At(0) == a.At(1))
}
