package gfx

import (
	"image"
	"image/color"
)

// Palette holds the 16 standard colours, then the 16 that a cart reaches as 128..143.
var Palette = [32]color.RGBA{
	rgb(0x000000), rgb(0x1d2b53), rgb(0x7e2553), rgb(0x008751), rgb(0xab5236), rgb(0x5f574f), rgb(0xc2c3c7), rgb(0xfff1e8),
	rgb(0xff004d), rgb(0xffa300), rgb(0xffec27), rgb(0x00e436), rgb(0x29adff), rgb(0x83769c), rgb(0xff77a8), rgb(0xffccaa),
	rgb(0x291814), rgb(0x111d35), rgb(0x422136), rgb(0x125359), rgb(0x742f29), rgb(0x49333b), rgb(0xa28879), rgb(0xf3ef7d),
	rgb(0xbe1250), rgb(0xff6c24), rgb(0xa8e72e), rgb(0x00b543), rgb(0x065ab5), rgb(0x754665), rgb(0xff6e59), rgb(0xff9d81),
}

func rgb(v uint32) color.RGBA {
	return color.RGBA{R: byte(v >> 16), G: byte(v >> 8), B: byte(v), A: 0xff}
}

// secret is the step from a colour of Palette to its secret twin.
const secret = 16

func paletteIndex(entry byte) uint8 { return entry&15 + entry>>7*secret }

// Picture writes what the display shows, row by row, as indices into Palette.
// Device.Picture adds the one effect that RAM does not determine.
func (r *RAM) Picture(dst *[Size * Size]uint8) {
	var pairs pixelPairs
	palette, byRow := *r.palette(ScreenPalette), r[addrScanlineMode] != 0
	isPlain := !byRow && palette == defaultPalettes[ScreenPalette]
	if !isPlain {
		pairs.load(&palette)
	}
	for y := range Size {
		if byRow {
			if next := r.rowPalette(y); next != palette {
				palette = next
				pairs.load(&palette)
			}
		}
		if row, screen := (*[Size]uint8)(dst[y*Size:]), (*[rowBytes]byte)(r[addrScreen+y*rowBytes:]); isPlain {
			expandPlain(row, screen)
		} else {
			pairs.expand(row, screen)
		}
	}
	if r[addrScreenMode] == 1 && r[addrScanlineMode] == scanlinesMasked {
		r.showMasked(dst)
	}
	if mode := r.screenMode(); mode != 0 {
		rearrange(dst, mode)
	}
}

// rearrange applies a screen mode. In each, a pixel's source is a part that depends on its column plus
// a part that depends on its row.
func rearrange(picture *[Size * Size]uint8, mode byte) {
	source := func(x, y int) int {
		x, y = sourceOf(x, y, mode)
		return y*Size + x
	}
	var columns [Size]int16
	for x := range columns {
		columns[x] = int16(source(x, 0) - source(0, 0))
	}
	before := *picture
	for y := range Size {
		row, start := (*[Size]uint8)(picture[y*Size:]), source(0, y)
		if y > 0 && start == source(0, y-1) {
			copy(row[:], picture[(y-1)*Size:])
			continue
		}
		for x, column := range &columns {
			row[x] = before[(start+int(column))&(Size*Size-1)]
		}
	}
}

// expandPlain writes one row in which each colour is itself.
func expandPlain(row *[Size]uint8, screen *[rowBytes]byte) {
	var before, left, right uint64
	for i := 0; i < rowBytes; i += 8 {
		if word := le.Uint64(screen[i : i+8]); word != before { // a background repeats
			before, left, right = word, spread(word&0xffff_ffff), spread(word>>32)
		}
		to := (*[16]uint8)(row[2*i:])
		le.PutUint64(to[:8], left)
		le.PutUint64(to[8:], right)
	}
}

// spread gives each of eight pixels a byte.
func spread(pixels uint64) uint64 {
	pixels = (pixels | pixels<<16) & 0x0000_ffff_0000_ffff
	pixels = (pixels | pixels<<8) & 0x00ff_00ff_00ff_00ff
	return (pixels | pixels<<4) & 0x0f0f_0f0f_0f0f_0f0f
}

// pixelPairs turns a byte of the screen into two indices into Palette.
type pixelPairs [256]uint16

func (p *pixelPairs) load(palette *[16]byte) {
	var index [16]uint16
	for c, entry := range palette {
		index[c] = uint16(paletteIndex(entry))
	}
	for high, right := range &index {
		row := (*[16]uint16)(p[high*16:])
		for low, left := range &index {
			row[low] = left | right<<8
		}
	}
}

// expand writes one row of the picture.
func (p *pixelPairs) expand(row *[Size]uint8, screen *[rowBytes]byte) {
	four := func(w uint32) uint64 {
		return uint64(p[byte(w)]) | uint64(p[byte(w>>8)])<<16 | uint64(p[byte(w>>16)])<<32 | uint64(p[w>>24])<<48
	}
	for i := 0; i < rowBytes; i += 8 {
		word := le.Uint64(screen[i : i+8])
		to := (*[16]uint8)(row[2*i:])
		le.PutUint64(to[:8], four(uint32(word)))
		le.PutUint64(to[8:], four(uint32(word>>32)))
	}
}

// Values of addrScanlineMode.
const (
	scanlinesSwap     = 0x10 // marked rows show through the secondary palette
	scanlinesMasked   = 0x20 // see showMasked
	scanlinesGradient = 0x30 // plus a colour, which runs through the secondary palette down the screen
)

func (r *RAM) rowPalette(y int) [16]byte {
	palette, mode := *r.palette(ScreenPalette), r[addrScanlineMode]
	marked := int(r[addrScanlines+y/8] >> (y & 7) & 1)
	switch {
	case mode == scanlinesSwap && marked == 1:
		return *r.palette(SecondPalette)
	case mode&^15 == scanlinesGradient:
		palette[mode&15] = r.palette(SecondPalette)[(y/8+marked)&15]
	}
	return palette
}

// showMasked is for the 64x128 mode. Where the hidden half of the screen is not
// black, the visible half shows through the secondary palette.
func (r *RAM) showMasked(picture *[Size * Size]uint8) {
	screen := (*bitmap)(r[addrScreen:])
	for y := range Size {
		for x := range Size / 2 {
			if pixel(screen, x+Size/2, y) != 0 {
				picture[y*Size+x] = paletteIndex(r.palette(SecondPalette)[pixel(screen, x, y)])
			}
		}
	}
}

// screenMode returns 0 unless the display moves pixels. Bits 0 and 1 choose the axes; the others, what
// is done to them.
func (r *RAM) screenMode() byte {
	if mode := r[addrScreenMode] &^ 0x40; mode&^0x87 == 0 && mode&3 != 0 {
		return mode
	}
	return 0
}

// SourceOf returns the pixel of the screen that the display shows at a place.
func (r *RAM) SourceOf(shown image.Point) image.Point {
	return image.Pt(sourceOf(shown.X, shown.Y, r.screenMode()))
}

func sourceOf(x, y int, mode byte) (int, int) {
	const last, stretch, mirror, turn = Size - 1, 0x00, 0x04, 0x84
	kind := mode &^ 3
	if kind == turn {
		for range mode & 3 {
			x, y = y, last-x
		}
		return x, y
	}
	along := func(v int, chosen bool) int {
		switch {
		case !chosen:
			return v
		case kind == stretch:
			return v / 2
		case kind == mirror:
			return min(v, last-v)
		}
		return last - v
	}
	return along(x, mode&1 != 0), along(y, mode&2 != 0)
}
