package gfx

import (
	"math/bits"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// DefaultPen is the colour after a reset, and of color().
const DefaultPen = 6

// Bits of addrPatternFlags.
const (
	patternTransparent = 1 << iota // the second colour is not drawn
	patternSprites
	patternSecondPalette // shapes take both colours from the secondary palette
	patternFlags         = 1<<iota - 1
)

// Bits of addrColorMode, and those of a colour argument that they give a meaning.
const (
	modePatternInColor = 1
	modeInvertInColor  = 2

	colorHasPattern = 0x1000_0000
	colorInverts    = 0x1800_0000
)

// Pen returns the current colour, with a pattern's second colour in its high nibble.
func (d *Device) Pen() int { return int(d.RAM[addrPen]) }

// SetPen takes a colour argument, which may carry a fill pattern.
func (d *Device) SetPen(color fixed.Num) {
	r := &d.RAM
	r[addrPen] = byte(color >> 16)
	if r[addrColorMode]&modePatternInColor != 0 && color&colorHasPattern != 0 {
		le.PutUint16(r[addrPattern:], uint16(color))
		r[addrPatternFlags] = byte(color>>24) & patternFlags
	}
}

// FillStyle says how to draw a filled shape that was given this colour argument.
func (d *Device) FillStyle(color fixed.Num) Style {
	if d.RAM[addrColorMode]&modeInvertInColor != 0 && color&colorInverts == colorInverts {
		return Inverted
	}
	return Filled
}

// SetPattern is fillp. The pattern that it returns lacks the secondary palette's bit, as PICO-8's does.
func (d *Device) SetPattern(pattern fixed.Num) (old fixed.Num) {
	r := &d.RAM
	oldFlags := bits.Reverse8(r[addrPatternFlags] & (patternTransparent | patternSprites))
	old = fixed.Num(le.Uint16(r[addrPattern:]))<<16 | fixed.Num(oldFlags)<<8
	le.PutUint16(r[addrPattern:], uint16(pattern>>16))
	r[addrPatternFlags] = bits.Reverse8(byte(pattern>>8)) & patternFlags
	return old
}

// Cursor returns where the next print without a position starts.
func (d *Device) Cursor() (x, y int) { return d.cursorAt(addrCursor), d.cursorAt(addrCursor + 1) }

// SetCursor moves the text cursor and the margin that a new line returns to.
func (d *Device) SetCursor(x, y int) {
	d.setCursorAt(addrHomeX, x)
	d.setCursorAt(addrCursor, x)
	d.setCursorAt(addrCursor+1, y)
}

// cursorAt reads a coordinate of the cursor. RAM has only its low byte, which is all of it once poked.
func (d *Device) cursorAt(addr int) int {
	if whole := d.cursor[addr-addrHomeX]; byte(whole) == d.RAM[addr] {
		return whole
	}
	return int(d.RAM[addr])
}

func (d *Device) setCursorAt(addr, v int) { d.cursor[addr-addrHomeX], d.RAM[addr] = v, byte(v) }

// Camera returns the offset that is taken from every position.
func (d *Device) Camera() (x, y int) { return d.RAM.point(addrCamera) }

// SetCamera is camera(x, y).
func (d *Device) SetCamera(x, y int) { d.RAM.setPoint(addrCamera, x, y) }

// Clip returns the clipping rectangle.
func (d *Device) Clip() (x, y, w, h int) {
	c := d.RAM[addrClip:]
	return int(c[0]), int(c[1]), int(c[2]) - int(c[0]), int(c[3]) - int(c[1])
}

// ResetClip is clip().
func (d *Device) ResetClip() { copy(d.RAM[addrClip:], []byte{0, 0, Size, Size}) }

// SetClip limits drawing to a rectangle of the screen or, if nested, of the present rectangle.
func (d *Device) SetClip(x, y, w, h int, nested bool) {
	if !nested {
		d.ResetClip()
	}
	c := d.RAM[addrClip:]
	within := func(v, axis int) byte { return byte(max(min(v, int(c[axis+2])), int(c[axis]))) }
	c[0], c[1], c[2], c[3] = within(x, 0), within(y, 1), within(x+w, 0), within(y+h, 1)
}
