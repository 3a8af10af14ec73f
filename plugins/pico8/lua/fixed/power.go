package fixed

import "math"

// Sqrt returns the square root, rounded down; that of a negative number is 0.
func Sqrt(n Num) Num {
	if n <= 0 {
		return 0
	}
	// Exact: the radicand has 47 bits, and IEEE 754 rounds a square root correctly.
	return Num(math.Sqrt(float64(int64(n) << 16)))
}

// Pow returns a^b: the product of a's repeated squares for the whole bits of b,
// and of its repeated square roots for the fraction, rounded at every step.
func Pow(a, b Num) Num {
	if b < 0 {
		a, b = Div(One, a), max(-b, 0) // Min has no opposite, and counts as 0
	}
	product := One
	for whole, square := uint32(b)>>16, a; whole != 0; whole, square = whole>>1, Mul(square, square) {
		if whole&1 != 0 {
			product = Mul(product, square)
		}
	}
	for fraction, root := uint16(b), a; fraction != 0; fraction <<= 1 {
		if root = Sqrt(root); fraction&0x8000 != 0 {
			product = Mul(product, root)
		}
	}
	return product
}
