package fixed

import "math"

// Sqrt returns the square root, rounded down; that of a negative number is 0.
func Sqrt(n Num) Num {
	if n <= 0 {
		return 0
	}
	return Num(math.Sqrt(float64(int64(n) << 16)))
}

// Pow returns a^b.
func Pow(a, b Num) Num {
	return Num(int64(math.Pow(float64(a)/65536, float64(b)/65536) * 65536))
}
