package lockstep

import (
	"bytes"
	"hash/crc32"
	"image"
	"sort"

	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

// senses tell a game's states apart by its lines, its picture and its variables. They report only
// what has changed since they last looked.
type senses struct {
	game Game
	// lines were reached since then.
	lines []explore.Mark
	// variables are as they are now, and held has each one's last value, by a hash of which it is.
	variables []Variable
	held      [1 << 14]struct{ round, which, value uint32 }
	// round counts the restores. What is held from an earlier one is forgotten.
	round  uint32
	memory []byte
	blocks [gridSize * gridSize]uint8
}

const (
	// gridSize is how many blocks across and down a coarse picture has.
	gridSize = 16
	// These bound the cost of a look at a game with much memory.
	mostWatchedRAM = 128 << 10
	mostJoinedRAM  = 32 << 10
)

func newSenses(game Game, memorySize int) *senses {
	s := &senses{game: game, round: 1}
	if memory, ok := game.(Memory); ok {
		s.memory = make([]byte, sort.Search(min(memorySize, mostWatchedRAM), func(addr int) bool {
			_, err := memory.Peek(addr, 1)
			return err != nil
		}))
	}
	return s
}

func (s *senses) reached(line Line) {
	s.lines = append(s.lines, explore.Mark{Kind: explore.Line, Value: explore.Mix(hashOf([]byte(line.File)), uint32(line.Line))})
}

func hashOf(text []byte) uint32 { return crc32.ChecksumIEEE(text) }

func (s *senses) seeLines(sight *explore.Sight) {
	sight.Marks, s.lines = append(sight.Marks, s.lines...), s.lines[:0]
}

// seeFlags reports whether the game is a [Surveyor].
func (s *senses) seeFlags(sight *explore.Sight) bool {
	surveyor, ok := s.game.(Surveyor)
	if ok {
		s.variables = surveyor.Variables(s.variables[:0])
	}
	for _, v := range s.variables {
		if v.IsFlag {
			sight.Flags.Set(explore.Mix(v.Name, v.Value))
		}
	}
	return ok
}

func (s *senses) seeVariables(sight *explore.Sight) {
	if !s.seeFlags(sight) {
		s.seeMemory(sight)
		return
	}
	var whole uint32
	for _, v := range s.variables {
		which := explore.Mix(v.Name, v.Item)
		if !v.IsPlace && !sight.Restless.Has(v.Name) {
			whole += explore.Mix(which, v.Value)
		}
		held := &s.held[which%uint32(len(s.held))]
		if held.round == s.round && held.which == which && held.value == v.Value {
			continue
		}
		held.round, held.which, held.value = s.round, which, v.Value
		mark := explore.Mark{Kind: explore.Variable, Group: v.Name, Value: v.Value}
		if v.IsPlace {
			mark.Kind = explore.Place
		}
		sight.Marks = append(sight.Marks, mark)
	}
	sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Whole, Value: whole})
}

func (s *senses) seeMemory(sight *explore.Sight) {
	const stretch = 64
	if len(s.memory) == 0 {
		return
	}
	now, _ := s.game.(Memory).Peek(0, len(s.memory)) // what cannot be read has not changed
	for start := 0; start < len(now); start += stretch {
		end := min(start+stretch, len(now))
		if bytes.Equal(now[start:end], s.memory[start:end]) {
			continue
		}
		for addr := start; addr < end; addr++ {
			if now[addr] != s.memory[addr] {
				sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Variable, Group: uint32(addr), Value: uint32(now[addr])})
			}
		}
	}
	copy(s.memory, now)
	var whole uint32
	for addr, value := range now[:min(len(now), mostJoinedRAM)] {
		if value != 0 && !sight.Restless.Has(uint32(addr)) {
			whole += explore.Mix(uint32(addr), uint32(value))
		}
	}
	sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Whole, Value: whole})
}

// seePicture marks the brightness of each block, and a still coarser picture as a whole. The first
// notices a small thing in a new place, and the second a new screen.
func (s *senses) seePicture(sight *explore.Sight) {
	const blockGroup, wholeGroup, merged = 1, 0, 4
	var whole [gridSize / merged * gridSize / merged]int
	var wholeHash uint32
	blocks := coarse(s.game.Picture())
	for i, level := range blocks {
		whole[i/gridSize/merged*(gridSize/merged)+i%gridSize/merged] += int(level)
	}
	for _, sum := range whole {
		wholeHash = explore.Mix(wholeHash, uint32(sum/(2*merged*merged)))
	}
	sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Picture, Group: wholeGroup, Value: wholeHash})
	for i, level := range blocks {
		if level != s.blocks[i] {
			sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Picture, Group: blockGroup, Value: uint32(i)<<8 | uint32(level)})
		}
	}
	s.blocks = blocks
}

// coarse returns the brightness of each block of a picture, from 0 to 15, out of 3 by 3 of its pixels.
func coarse(picture image.Image) (blocks [gridSize * gridSize]uint8) {
	const samples = 3 * gridSize
	bounds, brightness := picture.Bounds(), brightnessOf(picture)
	var sums [len(blocks)]int
	var columns [samples]int
	for i := range columns {
		columns[i] = bounds.Min.X + (2*i+1)*bounds.Dx()/(2*samples)
	}
	var row [samples]uint8
	for j := 0; j < samples && !bounds.Empty(); j++ {
		brightness(row[:], columns[:], bounds.Min.Y+(2*j+1)*bounds.Dy()/(2*samples))
		for i, level := range row {
			sums[j/3*gridSize+i/3] += int(level)
		}
	}
	for i, sum := range sums {
		blocks[i] = uint8(sum / (9 * 16))
	}
	return blocks
}

// brightnessOf returns a function that measures some pixels of a row.
func brightnessOf(picture image.Image) func(levels []uint8, columns []int, y int) {
	level := func(r, g, b, _ uint32) uint8 { return uint8((2*r + 5*g + b) >> 11) }
	switch p := picture.(type) {
	case *image.Paletted:
		var palette [256]uint8
		for i, c := range p.Palette {
			palette[i] = level(c.RGBA())
		}
		return func(levels []uint8, columns []int, y int) {
			for i, x := range columns {
				levels[i] = palette[p.Pix[p.PixOffset(x, y)]]
			}
		}
	case image.RGBA64Image:
		return func(levels []uint8, columns []int, y int) {
			for i, x := range columns {
				levels[i] = level(p.RGBA64At(x, y).RGBA())
			}
		}
	default:
		return brightnessOf(copyOf(picture))
	}
}
