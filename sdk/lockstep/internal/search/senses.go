package search

import (
	"bytes"
	"context"
	"encoding/json"
	"hash/crc32"
	"image"
	"sort"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

// senses tell a game's states apart by its lines, its picture and its variables. They report only
// what has changed since they last looked.
type senses struct {
	// lines were reached since then.
	lines []explore.Mark
	// variables are as they are now, and held has each one's last value, by a hash of which it is.
	variables []game.Variable
	held      [1 << 14]struct{ round, which, value uint32 }
	// listed is what they came from, in a game that lists them as JSON.
	listed json.RawMessage
	// needsThings prefers that listing to a survey that has no [game.Variable.Thing].
	needsThings bool
	// round counts the restores. What is held from an earlier one is forgotten.
	round uint32
	// memory is nil until it has been looked at.
	memory     []byte
	memorySize int
	blocks     [gridSize * gridSize]uint8
}

const (
	// gridSize is how many blocks across and down a coarse picture has.
	gridSize = 16
	// These bound the cost of a look at a game with much memory.
	mostWatchedRAM = 128 << 10
	mostJoinedRAM  = 32 << 10
)

func newSenses(memorySize int) *senses {
	return &senses{round: 1, memorySize: min(memorySize, mostWatchedRAM)}
}

func (s *senses) reached(lines []game.Line) {
	for _, line := range lines {
		s.lines = append(s.lines, explore.Mark{Kind: explore.Line, Value: explore.Mix(hashOf([]byte(line.File)), uint32(line.Line))})
	}
}

func hashOf(text []byte) uint32 { return crc32.ChecksumIEEE(text) }

func (s *senses) seeLines(sight *explore.Sight) {
	sight.Marks, s.lines = append(sight.Marks, s.lines...), s.lines[:0]
}

// survey lists the game's variables, if it can.
func (s *senses) survey(ctx context.Context, c *run.Cursor) (err error) {
	if c.Can.Survey != nil && (!s.needsThings || c.Can.PathsOf != nil || c.Can.Variables == nil) {
		s.variables, err = run.Ask(ctx, c, func(ctx context.Context) ([]game.Variable, error) { return c.Can.Survey(ctx, s.variables[:0]) })
	} else if c.Can.Variables != nil {
		s.listed, err = run.Ask(ctx, c, func(ctx context.Context) (json.RawMessage, error) { return c.Can.QuickVariables()(ctx, surveyedDepth) })
		s.variables = flatten(s.variables[:0], s.listed)
	}
	return err
}

func (s *senses) seeFlags(ctx context.Context, c *run.Cursor, sight *explore.Sight) error {
	err := s.survey(ctx, c)
	for _, v := range s.variables {
		if v.IsFlag {
			sight.Flags.Set(explore.Mix(v.Name, v.Value))
		}
	}
	return err
}

func (s *senses) seeVariables(ctx context.Context, c *run.Cursor, sight *explore.Sight) error {
	if c.Can.Survey == nil && c.Can.Variables == nil {
		return s.seeMemory(ctx, c, sight)
	}
	if err := s.seeFlags(ctx, c, sight); err != nil {
		return err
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
	return nil
}

func (s *senses) seeMemory(ctx context.Context, c *run.Cursor, sight *explore.Sight) error {
	const stretch = 64
	peek := func(addr, length int) ([]byte, error) {
		return run.Ask(ctx, c, func(ctx context.Context) ([]byte, error) { return c.Can.Peek(ctx, addr, length) })
	}
	if s.memory == nil && c.Can.Peek != nil { // this game's may end before its engine's
		s.memory = make([]byte, sort.Search(s.memorySize, func(addr int) bool {
			_, err := peek(addr, 1)
			return err != nil
		}))
	}
	if len(s.memory) == 0 {
		return nil
	}
	now, err := peek(0, len(s.memory))
	if err != nil && !game.IsRefusal(err) { // what cannot be read has not changed
		return err
	}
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
	return nil
}

// seePicture marks the brightness of each block, and a still coarser picture as a whole. The first
// notices a small thing in a new place, and the second a new screen.
func (s *senses) seePicture(shown image.Image, sight *explore.Sight) {
	const blockGroup, wholeGroup, merged = 1, 0, 4
	var whole [gridSize / merged * gridSize / merged]int
	var wholeHash uint32
	blocks := coarse(shown)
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
func coarse(shown image.Image) (blocks [gridSize * gridSize]uint8) {
	const samples = 3 * gridSize
	bounds, brightness := shown.Bounds(), brightnessOf(shown)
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
func brightnessOf(shown image.Image) func(levels []uint8, columns []int, y int) {
	level := func(r, g, b, _ uint32) uint8 { return uint8((2*r + 5*g + b) >> 11) }
	switch p := shown.(type) {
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
		return brightnessOf(picture.Copy(shown))
	}
}
