package lua

import (
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// Native is a function written in Go. It returns one value, [None], or the result of one of
// [Args.Return], [Args.Errorf], [Args.Abortf], [Args.Suspend] and [Args.Delegate].
//
// It must keep no value after it returns, nor any state that a snapshot of its host misses.
// No collection happens while it runs.
type Native func(a Args) Value

type native struct {
	call     Native
	cycles   int
	name     string
	isGlobal bool
	isPure   bool
}

// None is what a native function returns to give no values.
const None = Value(typeSignal)

// The other signals. Their values are in VM.results.
const (
	signalReturn = None + (iota+1)<<8
	signalError
	signalAbort
	signalSuspend
	signalCall // results[0] with the rest
	signalResume
	signalYield
)

// Args is the arguments of a native function, numbered from 0, and its machine.
type Args struct {
	*VM
	Values []Value
}

// Count returns the number of arguments. PICO-8 often tells a nil from one left out.
func (a Args) Count() int { return len(a.Values) }

// At returns an argument, or nil past the last.
func (a Args) At(i int) Value {
	if i < len(a.Values) {
		return a.Values[i]
	}
	return Nil
}

// Num returns an argument as PICO-8's functions read numbers: a numeric string counts, and anything
// else is 0.
func (a Args) Num(i int) fixed.Num { return a.numberOr(i, Args.coerced) }

// numberOr takes its slow part as an argument, which leaves it small enough to be inlined.
func (a Args) numberOr(i int, otherwise func(Args, int) fixed.Num) fixed.Num {
	if i < len(a.Values) && uint32(a.Values[i]) == 0 {
		return fixed.Num(a.Values[i] >> 32)
	}
	return otherwise(a, i)
}

//go:noinline
func (a Args) coerced(i int) fixed.Num {
	n, _ := a.ToNumber(a.At(i))
	return n
}

// Int returns the floor of Num.
func (a Args) Int(i int) int { return int(a.Num(i) >> 16) }

// IntOr is Int with a default for an argument that is left out. A nil is still 0.
func (a Args) IntOr(i, absent int) int {
	if i < len(a.Values) {
		return a.Int(i)
	}
	return absent
}

// Bool returns an argument's truth.
func (a Args) Bool(i int) bool { return a.At(i).IsTrue() }

// String returns the text of an argument that is a string or a number. See [VM.Bytes].
func (a Args) String(i int) (text []byte, ok bool) { return a.textOf(a.At(i)) }

func (vm *VM) textOf(v Value) (text []byte, ok bool) {
	if v.tag() == TypeString {
		return vm.Bytes(v), true
	}
	if v.IsNumber() {
		vm.scratch = fixed.Append(vm.scratch[:0], v.Num())
		return vm.Bytes(vm.NewString(vm.scratch)), true
	}
	return nil, false
}

// ToNumber returns a number, or the number that a string spells.
func (vm *VM) ToNumber(v Value) (fixed.Num, bool) {
	if v.IsNumber() {
		return v.Num(), true
	}
	if v.tag() == TypeString {
		text := vm.Bytes(v)
		vm.Charge(4 + len(text))
		if n, ok := fixed.Parse(text); ok {
			return n, true
		}
	}
	return 0, false
}

// Return gives several values.
func (a Args) Return(values ...Value) Value { return a.signal(signalReturn, values) }

// ReturnEach gives count values, without allocating.
func (a Args) ReturnEach(count int, value func(i int) Value) Value {
	a.results = a.results[:0]
	for i := range count {
		a.results = append(a.results, value(i))
	}
	return signalReturn
}

// Suspend gives no values and makes [VM.Run] return. The next Run goes on after the call.
func (a Args) Suspend() Value { return a.signal(signalSuspend, nil) }

// Delegate ends the call with a call of a helper, which may be written in Lua.
func (a Args) Delegate(helper string, args ...Value) Value { return a.call(a.helper(helper), args...) }

func (a Args) call(f Value, args ...Value) Value {
	a.results = append(append(a.results[:0], f), args...)
	return signalCall
}

// Errorf raises a Lua error, whose text is P8SCII.
func (a Args) Errorf(format string, args ...any) Value {
	a.pending = pendingError{message: fmt.Sprintf(format, args...), positioned: true}
	return signalError
}

// Abortf is Errorf for an error that no coroutine can catch.
func (a Args) Abortf(format string, args ...any) Value {
	a.Errorf(format, args...)
	return signalAbort
}

func (a Args) signal(signal Value, values []Value) Value {
	overwrite(&a.results, values)
	return signal
}

// badArgument has PICO-8's wording, which gives every argument the number 0.
func (a Args) badArgument(function, problem string) Value {
	return a.Errorf("bad argument #0 to '%s' (%s)", function, problem)
}

func (a Args) expected(function string, i int, want Type) Value {
	got := "no value"
	if i < a.Count() {
		got = a.At(i).Type().String()
	}
	return a.badArgument(function, want.String()+" expected, got "+got)
}

func nativeValue(index int) Value { return reference(typeNative, uint32(index), uint32(index)) }

// nativeNamed returns a library function, whatever the program has done to its global.
func (vm *VM) nativeNamed(name string) Value {
	return nativeValue(slices.IndexFunc(vm.natives, func(n native) bool { return n.name == name }))
}
