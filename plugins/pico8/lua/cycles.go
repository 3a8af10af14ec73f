package lua

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// standardCycles is [Library.Cycles] for the standard library, measured on PICO-8 0.2.7.
var standardCycles = map[string]int{
	"flr": -1, "ceil": -1, "bnot": -1,
	"band": -2, "bor": -2, "bxor": -2, "shl": -2, "shr": -2, "lshr": -2, "rotl": -2, "rotr": -2,
	"pairs": 9, "ipairs": 9, "all": 10, "foreach": 12, "tostr": 36, "coresume": 34,
}

func powerCycles(exponent fixed.Num) int {
	if exponent != fixed.Floor(exponent) {
		return 32
	}
	return 16
}
