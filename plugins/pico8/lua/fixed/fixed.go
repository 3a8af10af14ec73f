package fixed

import (
	"math"
	"math/bits"
)

// Num is a 16.16 fixed-point number. Go's +, -, comparisons and bitwise
// operators work on it as PICO-8's do.
type Num int32

// Values that arithmetic is built from.
const (
	One Num = 1 << 16
	Max Num = math.MaxInt32
	Min Num = math.MinInt32
)

// FromInt returns i, wrapped to 16 bits.
func FromInt(i int) Num { return Num(i << 16) }

// Int returns n rounded down.
func (n Num) Int() int { return int(n >> 16) }

// Mul returns a*b, rounded down and wrapped.
func Mul(a, b Num) Num { return Num(int64(a) * int64(b) >> 16) }

// Div returns a/b, rounded toward zero. Overflow and division by zero give
// ±Max, so only Min/1 is Min.
func Div(a, b Num) Num {
	if b != 0 {
		if q := int64(a) << 16 / int64(b); uint64(q+math.MaxInt32) <= 2*math.MaxInt32 || b == One {
			return Num(q)
		}
	}
	return (a^b)>>31 ^ Max | 1
}

// IDiv returns a\b.
func IDiv(a, b Num) Num { return Div(a, b) &^ (One - 1) }

// Mod returns a%b, which is never negative. A zero b gives 0.
func Mod(a, b Num) Num {
	if b == 0 {
		return 0
	}
	r := a % b
	if r < 0 {
		return r + max(b, -b)
	}
	return r
}

// Abs returns the magnitude of n; that of Min is Max.
func Abs(n Num) Num {
	if n == Min {
		return Max
	}
	return max(n, -n)
}

// Floor rounds down.
func Floor(n Num) Num { return n &^ (One - 1) }

// Ceil rounds up, and wraps.
func Ceil(n Num) Num { return Floor(n + (One - 1)) }

// Shl returns a<<b. A negative count shifts right, filling with zeros.
func Shl(a, b Num) Num {
	if b < 0 {
		return Num(uint32(a) >> uint(-(b >> 16)))
	}
	return a << uint(b>>16)
}

// Shr returns a>>b, which keeps the sign. A negative count shifts left.
func Shr(a, b Num) Num {
	if b < 0 {
		return a << uint(-(b >> 16))
	}
	return a >> uint(b>>16)
}

// LShr returns a>>>b, which fills with zeros. A negative count shifts left.
func LShr(a, b Num) Num {
	if b < 0 {
		return a << uint(-(b >> 16))
	}
	return Num(uint32(a) >> uint(b>>16))
}

// Rotl returns a<<>b.
func Rotl(a, b Num) Num { return Num(bits.RotateLeft32(uint32(a), b.Int())) }

// Rotr returns a>><b.
func Rotr(a, b Num) Num { return Num(bits.RotateLeft32(uint32(a), -b.Int())) }
