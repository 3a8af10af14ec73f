package fixed

import "math"

// Cos returns the cosine of an angle in turns.
func Cos(n Num) Num { return Sin(n - One/4) }

// Sin returns the sine of an angle in turns, negated because y points down.
func Sin(n Num) Num {
	return Num(math.Round(-65536 * math.Sin(float64((n+2)&0xfffc)*math.Pi/32768)))
}

// Atan2 returns the direction of (dx, dy) in turns, with y pointing down.
func Atan2(dx, dy Num) Num {
	if dx == 0 && dy == 0 {
		return One / 4
	}
	return Num(math.Round(math.Atan2(-float64(dy), float64(dx))*32768/math.Pi)) & 0xffff
}
