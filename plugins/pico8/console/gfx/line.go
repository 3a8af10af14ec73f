package gfx

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// BreakLine is line(): the next LineTo only sets the starting point.
func (d *Device) BreakLine() { d.RAM[addrLineBroken] = 1 }

// LineTo continues from the end of the last line.
func (d *Device) LineTo(x, y int) {
	if d.RAM[addrLineBroken] != 0 {
		d.endLine(x, y)
		return
	}
	x0, y0 := d.RAM.point(addrLineEnd)
	d.Line(x0, y0, x, y)
}

func (d *Device) endLine(x, y int) {
	d.RAM[addrLineBroken] = 0
	d.RAM.setPoint(addrLineEnd, x, y)
}

// Line draws a line that includes both ends.
func (d *Device) Line(x0, y0, x1, y1 int) {
	d.endLine(x1, y1)
	if x0 == x1 || y0 == y1 {
		d.Rect(x0, y0, x1, y1, Filled)
		return
	}
	var b brush
	b.loadPen(&d.RAM)
	w := d.walk(x0, y0, x1, y1)
	for ; w.step <= w.last; w.advance() {
		if x, y, ok := w.pixel(&b.clip); ok {
			b.dot(x, y)
			d.cycles++
		}
	}
}

// walk follows a line from its upper end, a pixel of its longer axis at a time.
type walk struct {
	x, y, dx, dy int64 // 16.16
	step, last   int   // only the steps that can be visible are taken
	length       int
	reversed     bool // it starts from the second point
}

func (d *Device) walk(x0, y0, x1, y1 int) walk {
	x0, y0 = d.RAM.toScreen(x0, y0)
	x1, y1 = d.RAM.toScreen(x1, y1)
	w := walk{reversed: y1 < y0, length: max(abs(x1-x0), abs(y1-y0))}
	if w.reversed {
		x0, y0, x1, y1 = x1, y1, x0, y0
	}
	switch w.length {
	case y1 - y0:
		w.step = -y0
	case x1 - x0:
		w.step = -x0
	default:
		w.step = x0 - (Size - 1)
	}
	w.step, w.last = max(w.step, 0), min(w.step+Size-1, w.length)
	steps := int64(max(w.length, 1))
	w.dx, w.dy = int64(x1-x0)<<16/steps, int64(y1-y0)<<16/steps
	w.x = int64(x0)<<16 + 0x8000 + w.dx*int64(w.step)
	w.y = int64(y0)<<16 + 0x8000 + w.dy*int64(w.step)
	d.work += max(w.last-w.step, 0) * wordPixels
	return w
}

func (w *walk) advance() {
	w.x += w.dx
	w.y += w.dy
	w.step++
}

// pixel says where the walk is. PICO-8 clips a point exactly on the left or top edge.
func (w *walk) pixel(clip *box) (x, y int, visible bool) {
	x, y = int(w.x>>16), int(w.y>>16)
	return x, y, w.x > int64(clip.left)<<16 && w.y > int64(clip.top)<<16 && x < clip.right && y < clip.bottom
}

// Texture says where a textured line reads the map: a start, and a step for each pixel.
type Texture struct {
	X, Y, DX, DY fixed.Num
	Layers       int
}

// defaultTextureBits measures a Texture in cells.
const defaultTextureBits = 13

// TextureBits returns how many bits of a Texture's numbers are a fraction of a pixel.
func (d *Device) TextureBits() int {
	if d.textureBits == 0 {
		return defaultTextureBits
	}
	return d.textureBits
}

// SetTextureBits is tline(bits).
func (d *Device) SetTextureBits(bits int) { d.textureBits = bits }

// Tline draws a line whose colours come from the map.
func (d *Device) Tline(x0, y0, x1, y1 int, t Texture) {
	r := &d.RAM
	var s stamp
	s.load(r)
	s.loadInk(r)
	if s.patterned {
		// Here alone, the secondary palette takes the place of the draw palette.
		for c, entry := range r.palette(DrawPalette) {
			if entry < transparent {
				s.loadPatternInk(r, c, byte(c))
			}
		}
	}
	tiles := r.tilemap()
	w := d.walk(x0, y0, x1, y1)
	skipped := fixed.Num(w.step)
	if w.reversed {
		skipped -= fixed.Num(w.length)
		t.DX, t.DY = -t.DX, -t.DY
	}
	u, v, bits := t.X+t.DX*skipped, t.Y+t.DY*skipped, d.TextureBits()&31
	// A size of 0 stands for 256 cells.
	maskU, maskV := int(r[addrTextureSize]-1)<<3|7, int(r[addrTextureSize+1]-1)<<3|7
	offsetU, offsetV := int(r[addrTextureOffset]), int(r[addrTextureOffset+1])
	for ; w.step <= w.last; w.advance() {
		if x, y, ok := w.pixel(&s.clip); ok {
			d.cycles += tlinePixelCycles
			mapX, mapY := int(u>>bits)&maskU, int(v>>bits)&maskV
			if tile := tiles.at(r, mapX>>3+offsetU, mapY>>3+offsetV); r.shows(tile, t.Layers) {
				s.dot(x, y, pixel(s.sheet, tile&15*8+mapX&7, tile>>4*8+mapY&7))
			}
		}
		u, v = u+t.DX, v+t.DY
	}
}
