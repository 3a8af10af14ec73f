package lua

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// Value is a Lua value: a payload in the high 32 bits, a hash in the next 24 and a type in the low 8.
//
// A number has only its payload, so numbers add and compare without being unpacked, and the zero
// Value is 0, not nil. Any other payload is a handle into the machine that made the value. Strings
// are interned, so two values are raw-equal exactly when their bits are.
type Value uint64

// Type is the type of a value.
type Type uint8

// The types.
const (
	TypeNumber Type = iota
	TypeNil
	TypeBoolean
	TypeString
	TypeTable
	TypeFunction
	TypeThread

	typeNative // a function too, to the program
	typeCell   // holds a captured variable; the program never sees one
	typeSignal // what a native function returns in place of a single value
)

var typeNames = [...]string{"number", "nil", "boolean", "string", "table", "function", "thread"}

// String returns what Lua's type function does.
func (t Type) String() string { return typeNames[t] }

// The values that have no payload.
const (
	Nil   = Value(TypeNil)
	False = Value(TypeBoolean)
	True  = Value(TypeBoolean) | 1<<8
)

// Number returns n as a value.
func Number(n fixed.Num) Value { return Value(n) << 32 }

// Int returns i as a value, wrapping as PICO-8's numbers do.
func Int(i int) Value { return Value(i) << 48 }

// Bool returns b as a value.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

func reference(t Type, handle, hash uint32) Value {
	return Value(handle)<<32 | Value(hash<<8) | Value(t)
}

// Type returns the value's type.
func (v Value) Type() Type {
	if v.tag() == typeNative {
		return TypeFunction
	}
	return v.tag()
}

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return uint32(v) == 0 }

// Num returns the number that the value must be.
func (v Value) Num() fixed.Num { return fixed.Num(v >> 32) }

// IsTrue reports whether the value is neither nil nor false.
func (v Value) IsTrue() bool { return v-Nil > False-Nil }

func (v Value) tag() Type      { return Type(v) }
func (v Value) handle() uint32 { return uint32(v >> 32) }
func (v Value) hash() uint32   { return uint32(v) >> 8 }

// bit is one of 32, by the top of the hash.
func (v Value) bit() uint32 { return 1 << (uint32(v) >> 27) }

// listIndex returns k-1 for a whole number k from 1 up. For any other value it returns a figure
// that is beyond every array, because the bits that should be zero rotate to the top.
func (v Value) listIndex() uint64 {
	v -= Int(1)
	return uint64(v>>48 | v<<16)
}

func bothNumbers(a, b Value) bool { return uint32(a|b) == 0 }
