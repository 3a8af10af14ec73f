package gfx

import "math/bits"

// brush paints shapes. It holds a word for each of the fill pattern's four rows.
type brush struct {
	canvas
	color, mask [4]uint64
}

// loadPen makes b paint as the draw state says.
func (b *brush) loadPen(r *RAM) {
	b.load(r)
	pen := r[addrPen]
	first, second := r.drawColor(pen), r.drawColor(pen>>4)
	if r[addrPatternFlags]&patternSecondPalette != 0 {
		both := r.palette(SecondPalette)[first]
		first, second = both, both>>4
	}
	b.dip(r, first, second)
}

// dip gives b the fill pattern in two colours, as they will be stored.
func (b *brush) dip(r *RAM, first, second byte) {
	color, mask := repeat(first&b.read), repeat(b.write)
	for y := range b.color {
		b.color[y], b.mask[y] = color, mask
	}
	pattern := r.pattern()
	if pattern == 0 {
		return
	}
	for y := range b.color {
		set := uint64(nibbles[pattern>>(4*y)&15]) * 0x0001_0001_0001_0001
		b.color[y] = color&^set | repeat(second&b.read)&set
		if r[addrPatternFlags]&patternTransparent != 0 {
			b.mask[y] &^= set
		}
	}
}

// pattern returns the fill pattern with the bit for (x, y) at 4*y + x.
func (r *RAM) pattern() uint16 { return bits.Reverse16(le.Uint16(r[addrPattern:])) }

// dot paints a pixel that is inside the clipping.
func (b *brush) dot(x, y int) {
	shift := x & 3 * 4
	setPixel(b.screen, x, y, byte(b.color[y&3]>>shift), byte(b.mask[y&3]>>shift)&15)
}

// span paints the pixels of row y from left up to right.
func (b *brush) span(left, right, y int) {
	left, right = max(left, b.clip.left), min(right, b.clip.right)
	if left >= right || y < b.clip.top || y >= b.clip.bottom {
		return
	}
	color, mask := b.color[y&3], b.mask[y&3]
	at, last := y*rowBytes+left>>4*8, y*rowBytes+(right-1)>>4*8
	edge := mask & (^uint64(0) << (left & 15 * 4))
	for ; at < last; at += 8 {
		blend(b.screen, at, color, edge)
		edge = mask
	}
	blend(b.screen, last, color, edge&(^uint64(0)>>(-right&15*4)))
}

// fill paints a box and returns how many pixels that was.
func (b *brush) fill(area box) int {
	area = area.within(b.clip)
	if area.empty() {
		return 0
	}
	screen := b.screen
	for x := area.left &^ (wordPixels - 1); x < area.right; x += wordPixels {
		edges := ^uint64(0) << (max(area.left-x, 0) * 4 & 63)
		edges &= ^uint64(0) >> (max(x+wordPixels-area.right, 0) * 4 & 63)
		at, end := area.top*rowBytes+x/2, area.bottom*rowBytes
		if edges&b.mask[0]&b.mask[1]&b.mask[2]&b.mask[3] == ^uint64(0) {
			for ; at < end; at += rowBytes {
				le.PutUint64(screen[at:at+8:at+8], b.color[at>>6&3])
			}
		}
		for ; at < end; at += rowBytes {
			blend(screen, at, b.color[at>>6&3], b.mask[at>>6&3]&edges)
		}
	}
	return area.area()
}
