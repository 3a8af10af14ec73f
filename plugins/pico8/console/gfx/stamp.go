package gfx

import "math/bits"

// stamp copies pixels from the sprite sheet to the screen.
type stamp struct {
	canvas
	sheet *bitmap
	// plain is the usual state: every colour is itself and only black is transparent.
	plain     bool
	patterned bool
	pattern   uint16
	// ink has, for each colour of the sheet, what to store and, 32 bits higher, its
	// mask. The second sixteen are for where the pattern's bit is set.
	ink [32]uint64
}

func (s *stamp) load(r *RAM) {
	s.canvas.load(r)
	s.sheet = r.sheet()
	s.patterned = r[addrPatternFlags]&patternSprites != 0
	s.plain = !s.patterned && s.sheet != s.screen &&
		r[addrBitplanes] == 0xff && *r.palette(DrawPalette) == defaultPalettes[DrawPalette]
}

// loadInk must follow load, except for blit in the plain state.
func (s *stamp) loadInk(r *RAM) {
	if s.patterned {
		s.pattern = r.pattern()
	}
	for c, entry := range r.palette(DrawPalette) {
		switch {
		case entry >= transparent:
		case s.patterned:
			s.loadPatternInk(r, c, entry)
		default:
			s.ink[c] = s.inkOf(entry)
		}
	}
}

// loadPatternInk draws colour c of the sheet with an entry of the secondary palette.
func (s *stamp) loadPatternInk(r *RAM, c int, entry byte) {
	both := r.palette(SecondPalette)[entry]
	s.ink[c] = s.inkOf(both)
	if r[addrPatternFlags]&patternTransparent == 0 {
		s.ink[16+c] = s.inkOf(both >> 4)
	}
}

func (s *stamp) inkOf(color byte) uint64 { return uint64(s.write)<<32 | uint64(color&s.read) }

// work weighs pixels by how slowly they are drawn in this state.
func (s *stamp) work(pixels int) int {
	switch {
	case s.plain:
		return pixels
	case s.patterned || s.sheet == s.screen:
		return pixels * 8
	}
	return pixels * 2
}

// dot draws a colour of the sheet at a pixel that is inside the clipping.
func (s *stamp) dot(x, y int, color byte) {
	ink := s.ink[byte(s.pattern>>(y&3*4+x&3)&1)<<4|color&15]
	setPixel(s.screen, x, y, byte(ink), byte(ink>>32))
}

// inked looks up eight pixels of the sheet at once.
func (s *stamp) inked(p uint32) (color, mask uint32) {
	ink := &s.ink
	all := ink[p&15] | ink[p>>4&15]<<4 | ink[p>>8&15]<<8 | ink[p>>12&15]<<12 |
		ink[p>>16&15]<<16 | ink[p>>20&15]<<20 | ink[p>>24&15]<<24 | ink[p>>28]<<28
	return uint32(all), uint32(all >> 32)
}

// notBlack returns the mask of the pixels that are not 0.
func notBlack(p uint32) uint32 {
	p |= p >> 2
	return (p | p>>1) & 0x1111_1111 * 15
}

func mirror(p uint32) uint32 {
	p = bits.ReverseBytes32(p)
	return p&0x0f0f_0f0f<<4 | p>>4&0x0f0f_0f0f
}

// blit copies the sheet from (srcX, srcY) to a box of the screen. The source must lie in the sheet.
func (s *stamp) blit(srcX, srcY int, to box, flipX, flipY bool) {
	visible := to.within(s.clip)
	// Move the source to the first visible pixel.
	stepX, stepY, skipX, skipY := 1, 1, visible.left-to.left, visible.top-to.top
	if flipX {
		stepX, skipX = -1, to.right-1-visible.left
	}
	if flipY {
		stepY, skipY = -1, to.bottom-1-visible.top
	}
	srcX, srcY = srcX+skipX, srcY+skipY
	// When a map is drawn from the screen, each pixel may feed the next.
	if s.patterned || s.sheet == s.screen {
		for y := visible.top; y < visible.bottom; y, srcY = y+1, srcY+stepY {
			for x, u := visible.left, srcX; x < visible.right; x, u = x+1, u+stepX {
				s.dot(x, y, pixel(s.sheet, u, srcY))
			}
		}
		return
	}
	for x := visible.left; x < visible.right; x, srcX = x+8, srcX+8*stepX {
		s.strip(srcX, srcY, stepY*rowBytes, box{x, visible.top, min(x+8, visible.right), visible.bottom}, flipX)
	}
}

// strip copies a visible box that is at most eight pixels wide.
func (s *stamp) strip(srcX, srcY, stride int, to box, flipX bool) {
	width := to.right - to.left
	unused := uint(8-width) * 4 & 31
	if flipX {
		srcX -= width - 1
	}
	from, fromShift := wordAt(srcX)
	at, shift := wordAt(to.left)
	from, at = from+srcY*rowBytes, at+to.top*rowBytes
	sheet, screen, keep := s.sheet, s.screen, ^uint32(0)>>unused
	for end := to.bottom * rowBytes; at < end; at, from = at+rowBytes, from+stride {
		color := uint32(le.Uint64(sheet[from:from+8:from+8]) >> fromShift)
		if flipX {
			color = mirror(color) >> unused
		}
		var mask uint32
		if s.plain {
			mask = notBlack(color)
		} else {
			color, mask = s.inked(color)
		}
		blend(screen, at, uint64(color)<<shift, uint64(mask&keep)<<shift)
	}
}

// tile is blit for one whole cell of the map, the commonest drawing of all.
func (s *stamp) tile(n, x, y int) {
	to := sized(x, y, 8, 8)
	if !s.plain || to.within(s.clip) != to {
		s.blit(n&15*8, n>>4*8, to, false, false)
		return
	}
	const span = 7*rowBytes + 4
	at, shift := wordAt(x)
	src := (*[span]byte)(s.sheet[n>>4*8*rowBytes+n&15*4:])
	dst := (*[span + 4]byte)(s.screen[y*rowBytes+at:])
	for i := 0; i < 8*rowBytes; i += rowBytes {
		color := le.Uint32(src[i : i+4])
		old := le.Uint64(dst[i : i+8])
		le.PutUint64(dst[i:i+8], old&^(uint64(notBlack(color))<<shift)|uint64(color)<<shift)
	}
}
