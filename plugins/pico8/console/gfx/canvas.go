package gfx

// Pixels are handled in words, a nibble each with the leftmost lowest.
const wordPixels = 16

// repeat returns a word of pixels of one colour.
func repeat(color byte) uint64 { return uint64(color&15) * 0x1111_1111_1111_1111 }

// nibbles turns each bit of a byte into a pixel's mask.
var nibbles = func() (masks [256]uint32) {
	for b := range masks {
		for i := range 8 {
			masks[b] |= uint32(b>>i&1) * 15 << (4 * i)
		}
	}
	return masks
}()

// blend replaces the bits that mask selects in the word at a byte offset.
func blend(b *bitmap, offset int, color, mask uint64) {
	word := b[offset : offset+8 : offset+8]
	old := le.Uint64(word)
	le.PutUint64(word, old^(old^color)&mask)
}

// wordAt finds a word of a row that holds the eight pixels from x, or all that
// are left of the row: its byte offset, and the position of x in bits.
func wordAt(x int) (offset int, shift uint) {
	offset = min(x>>1, rowBytes-8)
	return offset, uint(x-2*offset) * 4 & 63
}

// box is a rectangle in pixels; right and bottom are exclusive.
type box struct{ left, top, right, bottom int }

// corners returns the box of the screen that includes two opposite corners.
func (r *RAM) corners(x0, y0, x1, y1 int) box {
	x0, y0 = r.toScreen(x0, y0)
	x1, y1 = r.toScreen(x1, y1)
	return between(x0, y0, x1, y1)
}

func between(x0, y0, x1, y1 int) box {
	return box{min(x0, x1), min(y0, y1), max(x0, x1) + 1, max(y0, y1) + 1}
}

func sized(x, y, w, h int) box { return box{x, y, x + w, y + h} }

func (b box) empty() bool { return b.left >= b.right || b.top >= b.bottom }

func (b box) has(x, y int) bool { return x >= b.left && x < b.right && y >= b.top && y < b.bottom }

func (b box) within(o box) box {
	return box{max(b.left, o.left), max(b.top, o.top), min(b.right, o.right), min(b.bottom, o.bottom)}
}

func (b box) area() int { return max(b.right-b.left, 0) * max(b.bottom-b.top, 0) }

// canvas is the screen as one drawing call sees it.
type canvas struct {
	screen *bitmap
	clip   box
	// A drawn pixel changes the bits in write, and loses those of its own that are not in read.
	write, read byte
}

func (c *canvas) load(r *RAM) {
	c.screen = r.screen()
	c.clip = r.clip()
	c.write, c.read = r[addrBitplanes]&15, r[addrBitplanes]>>4
}

func (r *RAM) clip() box {
	return box{int(r[addrClip]), int(r[addrClip+1]), min(int(r[addrClip+2]), Size), min(int(r[addrClip+3]), Size)}
}

// toScreen applies the camera. The result wraps as the cart's numbers do.
func (r *RAM) toScreen(x, y int) (int, int) {
	cameraX, cameraY := r.point(addrCamera)
	return int(int16(x - cameraX)), int(int16(y - cameraY))
}
