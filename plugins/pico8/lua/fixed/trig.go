package fixed

import "math"

const (
	quarterTurn = One / 4
	sineSteps   = 1 << 12 // in a quarter turn
	slopeSteps  = 1 << 11 // in an eighth of a turn
)

// No entry of these tables lies near a rounding boundary (a test checks), so
// the last bits of floating point, which differ between CPUs, cannot change them.
var (
	sines  [sineSteps + 1]Num
	angles [slopeSteps + 1]Num
)

func exactSine(step int) float64 { return math.Sin(float64(step)/sineSteps*math.Pi/2) * float64(One) }
func exactAngle(step int) float64 {
	return math.Atan(float64(step)/slopeSteps) / (2 * math.Pi) * float64(One)
}

func init() {
	for i := range sines {
		sines[i] = Num(math.Round(exactSine(i)))
	}
	for i := range angles {
		angles[i] = Num(math.Round(exactAngle(i)))
	}
}

// Cos returns the cosine of an angle in turns.
func Cos(n Num) Num { return Sin(n - quarterTurn) }

// Sin returns the sine of an angle in turns, negated because y points down.
func Sin(n Num) Num {
	step := uint32(n+2) >> 2
	i := step % sineSteps
	if step&sineSteps != 0 {
		i = sineSteps - i
	}
	if step&(2*sineSteps) != 0 {
		return sines[i]
	}
	return -sines[i]
}

// Atan2 returns the direction of (dx, dy) in turns, from 0 to 1, with y pointing down.
func Atan2(dx, dy Num) Num {
	angle := quarterTurn
	if dx != 0 {
		if slope := Abs(Div(Abs(dy), dx)); slope <= One {
			angle = angles[slope/(One/slopeSteps)]
		} else {
			angle -= angles[Div(One, slope)/(One/slopeSteps)]
		}
	}
	if dx < 0 {
		angle = One/2 - angle
	}
	if dy > 0 {
		angle = -angle
	}
	return angle & (One - 1)
}
