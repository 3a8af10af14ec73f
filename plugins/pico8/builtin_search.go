package pico8

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

// What makes a search of a cart on the builtin engine quicker.
var _ interface {
	lockstep.Surveyor
	lockstep.BatchEvaluator
	lockstep.Hurrier
} = (*builtin)(nil)

const tileShift = 3

// Variables drops the fractions of numbers, apart from eighths of the small ones, such as speeds.
func (g *builtin) Variables(into []lockstep.Variable) []lockstep.Variable {
	g.facts = g.Facts(&g.survey)
	for i := range g.facts {
		f := &g.facts[i]
		v := lockstep.Variable{Name: f.Name, Item: f.Item, Value: f.Hash()}
		switch n := f.Value.Num(); {
		case !f.Value.IsNumber():
			v.IsFlag = f.Value.Type() == lua.TypeBoolean
		case -2*fixed.One <= n && n <= 2*fixed.One:
			v.Value, v.IsFlag = uint32(n&^(fixed.One/8-1)), n%fixed.One == 0
		default:
			v.Value = uint32(n &^ (fixed.One - 1))
		}
		if f.Index != 0 {
			v.Value = explore.Mix(f.Index, v.Value)
		}
		if into = append(into, v); f.IsPlace { // it may count pixels or tiles
			x, y := uint32(f.Value.Num().Int()), uint32(f.Y.Int())
			into = append(into,
				lockstep.Variable{
					Name: f.Name + 1, Item: f.Item, Value: x<<16 ^ y, IsPlace: true,
					Thing: thingOf(f), X: float32(f.Value.Num()) / float32(fixed.One), Y: float32(f.Y) / float32(fixed.One),
				},
				lockstep.Variable{Name: f.Name + 2, Item: f.Item, Value: x>>tileShift<<16 ^ y>>tileShift, IsPlace: true})
		}
	}
	return g.memoryVariables(into)
}

func thingOf(f *lua.Fact) uint32 { return (f.Name + f.Shape) | 1 }

func (g *builtin) PathsOf(thing uint32) (x, y string) {
	return g.survey.PathsOf(slices.IndexFunc(g.facts, func(f lua.Fact) bool { return f.IsPlace && thingOf(&f) == thing }))
}

// memoryVariables adds the map as one variable, and the first bytes in use of the memory that is the cart's own.
func (g *builtin) memoryVariables(into []lockstep.Variable) []lockstep.Variable {
	const mapStart, mapEnd, ownStart, ownEnd, most = 0x2000, 0x3000, 0x4300, 0x5f00, 256
	into = append(into, lockstep.Variable{Name: mapStart, Value: crc32.ChecksumIEEE(g.RAM[mapStart:mapEnd])})
	for addr, end := ownStart, len(into)+most; addr < ownEnd && len(into) < end; addr += 8 {
		for i, word := 0, binary.LittleEndian.Uint64(g.RAM[addr:]); word != 0; i, word = i+1, word>>8 {
			into = append(into, lockstep.Variable{Name: uint32(addr + i), Value: uint32(byte(word))})
		}
	}
	return into
}
