package gfx

const spriteCount = 256

// Sget returns a pixel of the sprite sheet.
func (r *RAM) Sget(x, y int) int {
	if !inBitmap(x, y) {
		return r.outside(addrOutsideSheet)
	}
	return int(pixel(r.sheet(), x, y))
}

// Sset sets a pixel of the sprite sheet. No draw state applies.
func (r *RAM) Sset(x, y, color int) {
	if inBitmap(x, y) {
		setPixel(r.sheet(), x, y, byte(color), 15)
	}
}

// Fget returns the flags of a sprite.
func (r *RAM) Fget(n int) int {
	if uint(n) >= spriteCount {
		return 0
	}
	return int(r[addrFlags+n])
}

// Fset sets the flags of a sprite.
func (r *RAM) Fset(n, flags int) {
	if uint(n) < spriteCount {
		r[addrFlags+n] = byte(flags)
	}
}

// Spr draws w by h pixels from the corner of sprite n, as far as the sheet goes.
func (d *Device) Spr(n, x, y, w, h int, flipX, flipY bool) {
	r := &d.RAM
	srcX, srcY := n&15*8, n>>4*8
	x, y = r.toScreen(x, y)
	to := sized(x, y, min(w, Size-srcX), min(h, Size-srcY))
	area := to.within(r.clip()).area()
	d.cycles += max(spritePixelCycles*area, leastCycles)
	if uint(n) >= spriteCount || area == 0 {
		return
	}
	var s stamp
	if s.load(r); s.sheet == s.screen {
		before := *s.sheet // a sprite can be drawn over its own source
		s.sheet = &before
	}
	d.work += s.work(area)
	if !s.plain {
		s.loadInk(r)
	}
	if w == 8 && h == 8 && !flipX && !flipY {
		s.tile(n, x, y)
	} else {
		s.blit(srcX, srcY, to, flipX, flipY)
	}
}

// Stretch is one axis of Sspr: a run of the sheet, and the run of the screen that shows it.
type Stretch struct {
	From, FromSize int
	To, ToSize     int // a negative size runs backwards
	Flip           bool
}

// Sspr draws a rectangle of the sheet at any size.
func (d *Device) Sspr(across, down Stretch) {
	r := &d.RAM
	across.To, down.To = r.toScreen(across.To, down.To)
	var s stamp
	if s.load(r); s.sheet == s.screen {
		before := *s.sheet
		s.sheet = &before
	}
	var columns, rows [Size]uint8
	left, right := across.sample(&columns, s.clip.left, s.clip.right)
	top, bottom := down.sample(&rows, s.clip.top, s.clip.bottom)
	visible := box{left, top, right, bottom}
	d.cycles += max(spritePixelCycles*visible.area(), leastCycles)
	if visible.empty() {
		return
	}
	d.work += s.work(visible.area()) + 3*visible.area()
	s.loadInk(r)
	switch {
	case across.ToSize == across.FromSize && down.ToSize == down.FromSize:
		srcX, srcY := min(columns[left], columns[right-1]), min(rows[top], rows[bottom-1])
		s.blit(int(srcX), int(srcY), visible, across.Flip, down.Flip)
	case !s.patterned:
		s.stretch(visible, &columns, &rows)
	default:
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				s.dot(x, y, pixel(s.sheet, int(columns[x]), int(rows[y])))
			}
		}
	}
}

// sample finds the part of the screen from first up to end that shows some of
// the sheet, and notes in source where each of its pixels comes from.
func (a Stretch) sample(source *[Size]uint8, first, end int) (int, int) {
	if a.ToSize < 0 {
		a.To, a.ToSize, a.Flip = a.To+a.ToSize, -a.ToSize, !a.Flip
	}
	if a.FromSize <= 0 || a.FromSize > Size || a.ToSize == 0 {
		return 0, 0
	}
	first, end = max(first, a.To), min(end, a.To+a.ToSize)
	// A flip mirrors only what is inside the sheet.
	low, high := max(a.From, 0), min(a.From+a.FromSize, Size)-1
	step := a.FromSize << 16 / a.ToSize
	for i, offset := first, step/2+step*(first-a.To); i < end; i, offset = i+1, offset+step {
		switch at := a.From + offset>>16; {
		case at < low:
			first = i + 1
		case at > high:
			return first, i
		case a.Flip:
			source[i] = uint8(low + high - at)
		default:
			source[i] = uint8(at)
		}
	}
	return first, end
}

// stretch works a word of columns at a time, and reuses it while rows repeat.
func (s *stamp) stretch(to box, columns, rows *[Size]uint8) {
	for left := to.left; left < to.right; {
		right := min(left|(wordPixels-1)+1, to.right)
		var color, mask uint64
		for y := to.top; y < to.bottom; y++ {
			if y == to.top || rows[y] != rows[y-1] {
				color, mask = s.gather(columns[left:right], int(rows[y]))
				color, mask = color<<(left&15*4), mask<<(left&15*4)
			}
			blend(s.screen, y*rowBytes+left>>4*8, color, mask)
		}
		left = right
	}
}

// gather looks up as many as a word of pixels in one row of the sheet.
func (s *stamp) gather(columns []uint8, y int) (color, mask uint64) {
	row := (*[rowBytes]byte)(s.sheet[y*rowBytes:])
	for i := len(columns) - 1; i >= 0; i-- {
		x := columns[i]
		ink := s.ink[row[x>>1&(rowBytes-1)]>>(x&1*4)&15]
		color, mask = color<<4|ink&15, mask<<4|ink>>32
	}
	return color, mask
}
