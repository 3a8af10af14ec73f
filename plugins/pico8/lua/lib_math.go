package lua

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// mathFunctions leaves rnd and srand to the console, whose RAM holds their state.
var mathFunctions = map[string]Native{
	"flr":  func(a Args) Value { return Number(fixed.Floor(a.Num(0))) },
	"ceil": func(a Args) Value { return Number(fixed.Ceil(a.Num(0))) },
	"abs":  func(a Args) Value { return Number(fixed.Abs(a.Num(0))) },
	"sgn":  func(a Args) Value { return Int(a.Int(0)>>16 | 1) },
	"min":  func(a Args) Value { return Number(min(a.Num(0), a.Num(1))) },
	"max":  func(a Args) Value { return Number(max(a.Num(0), a.Num(1))) },
	"mid":  mid,

	"sqrt":  sqrt,
	"sin":   func(a Args) Value { return Number(fixed.Sin(a.Num(0))) },
	"cos":   func(a Args) Value { return Number(fixed.Cos(a.Num(0))) },
	"atan2": func(a Args) Value { return Number(fixed.Atan2(a.Num(0), a.Num(1))) },

	"bnot": func(a Args) Value { return Number(^a.Num(0)) },
	"band": func(a Args) Value { return Number(a.Num(0) & a.Num(1)) },
	"bor":  func(a Args) Value { return Number(a.Num(0) | a.Num(1)) },
	"bxor": func(a Args) Value { return Number(a.Num(0) ^ a.Num(1)) },
	"shl":  func(a Args) Value { return Number(fixed.Shl(a.Num(0), a.Num(1))) },
	"shr":  func(a Args) Value { return Number(fixed.Shr(a.Num(0), a.Num(1))) },
	"lshr": func(a Args) Value { return Number(fixed.LShr(a.Num(0), a.Num(1))) },
	"rotl": func(a Args) Value { return Number(fixed.Rotl(a.Num(0), a.Num(1))) },
	"rotr": func(a Args) Value { return Number(fixed.Rotr(a.Num(0), a.Num(1))) },
}

func mid(a Args) Value {
	x, y, z := a.Num(0), a.Num(1), a.Num(2)
	return Number(max(min(x, y), min(max(x, y), z)))
}

func sqrt(a Args) Value {
	a.Spend(28)
	return Number(fixed.Sqrt(a.Num(0)))
}
