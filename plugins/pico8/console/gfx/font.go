package gfx

import (
	_ "embed" // for the font
	"fmt"
	"math/bits"
	"strings"
)

//go:embed font.txt
var fontTable string

// builtinFont has eight rows for each character: the top one in the lowest byte, bit 0 leftmost.
var builtinFont = func() (font [256]uint64) {
	for line := range strings.Lines(fontTable) {
		if line[0] == '#' {
			continue
		}
		var code byte
		var rows uint64
		fields := strings.Split(line, "\t")
		if _, err := fmt.Sscanf(fields[0]+" "+fields[len(fields)-1], "%d %x", &code, &rows); err != nil {
			panic(fmt.Sprintf("font.txt: %q: %v", line, err))
		}
		font[code] = bits.ReverseBytes64(rows)
	}
	return font
}()

// metrics are a font's sizes in pixels, as a print may have changed them.
type metrics struct {
	width, wideWidth int // the second is for characters from 128
	height           int
	offsetX, offsetY int
}

// The header of the custom font.
const (
	addrFontFlags  = addrFont + 5
	addrFontTab    = addrFont + 6
	addrFontAdjust = addrFont + 8 // a nibble for each character from 16

	fontAdjusts     = 1
	fontTabFromHome = 2
)

func (r *RAM) fontMetrics(custom bool) metrics {
	if !custom {
		return metrics{width: 4, wideWidth: 8, height: 6}
	}
	header := r[addrFont:]
	return metrics{int(header[0]), int(header[1]), int(header[2]), int(header[3]), int(header[4])}
}

// glyph is a character ready to draw.
type glyph struct {
	rows          uint64 // as in builtinFont
	width, height int
	placing       // as a fifth field would keep a glyph out of the CPU's registers
}

type placing struct {
	raise    int
	unpadded bool
}

func (r *RAM) glyph(char byte, m *metrics, custom bool) glyph {
	g := glyph{rows: builtinFont[char], width: m.width, height: m.height}
	if char >= 128 {
		g.width = m.wideWidth
	}
	if !custom {
		return g
	}
	g.rows = le.Uint64(r[addrFont+int(char)*8:])
	if r[addrFontFlags]&fontAdjusts != 0 {
		adjust := r[addrFontAdjust+int(char-16)/2] >> (char & 1 * 4)
		g.width += int(int8(adjust<<5) >> 5)
		g.raise = int(adjust >> 3 & 1)
	}
	return g
}
