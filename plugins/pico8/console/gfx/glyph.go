package gfx

// textStyle is a set of print attributes. The low byte is laid out as at addrTextStyle.
type textStyle uint16

const (
	styleObserved textStyle = 1 << iota // in RAM: the other bits count
	stylePadding
	styleWide
	styleTall
	styleBackground
	styleInvert
	styleStripes
	styleCustomFont
	stylePinball // wide and tall, with stripes both ways
	styleUnderline
	styleWrap
	styleHollow // only the outline is drawn
)

func (s textStyle) has(bit textStyle) bool { return s&bit != 0 }

func (s textStyle) scale() (x, y int) {
	if s.has(stylePinball) {
		return 2, 2
	}
	return 1 + int(s&styleWide/styleWide), 1 + int(s&styleTall/styleTall)
}

// stencil is a glyph as drawn: a row of bits for each row of pixels. It has room for
// doubling, for padding at the left and top, and for an outline all round.
type stencil [stencilMargin + 16 + 1]uint32

// stencilMargin is where the glyph's own corner lies in a stencil.
const stencilMargin = 3

// drawGlyph draws g with its corner at a point of the screen.
func (d *Device) drawGlyph(c *canvas, g glyph, x, y int) {
	r, p := &d.RAM, &d.printer
	color := r.drawColor(r[addrPen])
	width, height := min(max(g.width, 0), 8), min(g.height, 8)
	d.work += 64
	if p.style&^(styleObserved|stylePadding|styleStripes|styleCustomFont|styleWrap) == 0 && p.outline == 0 {
		c.plainGlyph(g.rows, sized(x, y, width, height), color)
		return
	}
	d.work += 1024
	scaleX, scaleY := p.style.scale()
	pad := 0
	if p.style.has(stylePadding) && !g.unpadded {
		pad = 1
	}
	left := x - pad*scaleX
	if p.style.has(styleBackground) {
		d.underlay(c, between(left, y-pad*scaleY, x+g.width*scaleX-1, y+g.height*scaleY-1), r.drawColor(p.background))
	}
	shape := p.style.stencil(g.rows, width, height, pad)
	if p.outline != 0 {
		outline := shape.outline(p.outline)
		c.stencil(&outline, x, y, width*scaleX+1, r.drawColor(p.outlineColor))
	}
	if !p.style.has(styleHollow) {
		c.stencil(&shape, x, y, width*scaleX, color)
	}
	if p.style.has(styleUnderline) {
		under := y + height*scaleY
		d.underlay(c, between(left, under, left+g.width, under), color)
	}
}

// underlay paints a background or an underline. Unlike glyphs, these heed
// the bitplanes and the fill pattern, whose second colour is black.
func (d *Device) underlay(c *canvas, area box, color byte) {
	b := brush{canvas: *c}
	b.dip(&d.RAM, color, 0)
	d.work += b.fill(area)
}

// plainGlyph draws the part of a glyph that falls in a box of at most 8 by 8.
func (c *canvas) plainGlyph(rows uint64, to box, color byte) {
	visible := to.within(c.clip)
	if visible.empty() {
		return
	}
	rows >>= (visible.top-to.top)*8 + visible.left - to.left
	keep := byte(0xff) >> (8 - (visible.right - visible.left))
	at, shift := wordAt(visible.left)
	screen, ink := c.screen, repeat(color)
	for y := visible.top; y < visible.bottom && rows != 0; y, rows = y+1, rows>>8 {
		blend(screen, y*rowBytes+at, ink, uint64(nibbles[byte(rows)&keep])<<shift)
	}
}

func (s textStyle) stencil(rows uint64, width, height, pad int) (shape stencil) {
	scaleX, scaleY := s.scale()
	for y := -pad; y < height; y++ {
		var row uint32
		if y >= 0 {
			row = uint32(byte(rows >> (8 * y)))
		}
		if scaleX == 2 {
			row = s.widen(row)
		}
		top := stencilMargin + y*scaleY
		for i := range scaleY {
			if i == 0 || !s.has(styleStripes|stylePinball) {
				shape[top+i] = row << stencilMargin
			}
			if s.has(styleInvert) {
				shape[top+i] ^= 1<<(stencilMargin+width*scaleX) - 1<<(stencilMargin-pad*scaleX)
			}
		}
	}
	return shape
}

// widen doubles each of eight bits; upright stripes keep the right one of a pair.
func (s textStyle) widen(row uint32) uint32 {
	row = (row | row<<4) & 0x0f0f
	row = (row | row<<2) & 0x3333
	row = (row | row<<1) & 0x5555
	if s.has(stylePinball) || s.has(styleStripes) && !s.has(styleTall) {
		return row << 1
	}
	return row | row<<1
}

// outline returns the pixels beside a shape. The bits of sides are its eight neighbours in reading order.
func (s *stencil) outline(sides byte) (outline stencil) {
	for i, to := range [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}} {
		if sides>>i&1 == 0 {
			continue
		}
		for y := 1; y < len(s)-1; y++ {
			outline[y+to[1]] |= s[y] << (1 + to[0]) >> 1 &^ s[y+to[1]]
		}
	}
	return outline
}

// stencil paints a shape with the glyph's corner at (x, y), as far as width from there.
func (c *canvas) stencil(shape *stencil, x, y, width int, color byte) {
	to := sized(x-stencilMargin, y-stencilMargin, stencilMargin+width, len(shape))
	visible := to.within(c.clip)
	ink := repeat(color)
	for left := visible.left; left < visible.right; left += 8 {
		keep := byte(0xff) >> max(left+8-visible.right, 0)
		at, shift := wordAt(left)
		for y := visible.top; y < visible.bottom; y++ {
			if row := byte(shape[y-to.top]>>(left-to.left)) & keep; row != 0 {
				blend(c.screen, y*rowBytes+at, ink, uint64(nibbles[row])<<shift)
			}
		}
	}
}
