package gfx

import "github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"

// Style says which part of a shape is painted.
type Style int

// The styles.
const (
	Outlined Style = iota
	Filled
	Inverted // everything but the shape
)

// Pget returns a pixel of the screen. What is clipped reads as black.
func (d *Device) Pget(x, y int) int {
	r := &d.RAM
	x, y = r.toScreen(x, y)
	switch {
	case !inBitmap(x, y):
		return r.outside(addrOutsideScreen)
	case !r.clip().has(x, y):
		return 0
	}
	return int(pixel(r.screen(), x, y))
}

// Pset paints a pixel.
func (d *Device) Pset(x, y int) {
	r := &d.RAM
	x, y = r.toScreen(x, y)
	if !r.clip().has(x, y) {
		return
	}
	if r[addrPattern]|r[addrPattern+1]|r[addrPatternFlags] == 0 {
		setPixel(r.screen(), x, y, r.drawColor(r[addrPen])&(r[addrBitplanes]>>4), r[addrBitplanes]&15)
		return
	}
	var b brush
	b.loadPen(r)
	b.dot(x, y)
}

// Rect draws the rectangle that includes two opposite corners.
func (d *Device) Rect(x0, y0, x1, y1 int, style Style) {
	d.shape(d.RAM.corners(x0, y0, x1, y1), 0, 0, style)
}

// RoundRect draws a rectangle with rounded corners.
func (d *Device) RoundRect(x, y, w, h, radius int, style Style) {
	if radius = min(radius, min(w, h)/2-1); radius > 0 {
		radius++
	} else {
		radius = 0
	}
	x, y = d.RAM.toScreen(x, y)
	d.shape(sized(x, y, w, h), radius, radius, style)
}

// Circle draws a circle. A negative radius gives an empty one.
func (d *Device) Circle(x, y int, radius fixed.Num, style Style) {
	r := radius.Int()
	diameter := 2*r + 1
	if d.RAM.option(optionEvenCircles) && radius&(fixed.One/2) != 0 {
		diameter++
	}
	x, y = d.RAM.toScreen(x, y)
	d.shape(sized(x-r, y-r, diameter, diameter), r, r, style)
}

// Oval draws the ellipse in the rectangle that includes two opposite corners.
func (d *Device) Oval(x0, y0, x1, y1 int, style Style) {
	bounds := d.RAM.corners(x0, y0, x1, y1)
	d.shape(bounds, (bounds.right-bounds.left-1)/2, (bounds.bottom-bounds.top-1)/2, style)
}

// shape draws a box whose corners are quarters of an ellipse. Every shape is one.
func (d *Device) shape(bounds box, radiusX, radiusY int, style Style) {
	visible := bounds.within(d.RAM.clip())
	if visible.empty() && style != Inverted {
		return
	}
	var b brush
	b.loadPen(&d.RAM)
	d.work += visible.area() + max(visible.bottom-visible.top, 0)*wordPixels
	if style == Inverted {
		d.work += b.clip.area()
		d.cycles += fillCycles(b.clip.area() - visible.area())
		if visible.empty() {
			b.fill(b.clip)
			return
		}
		b.fill(box{0, 0, Size, bounds.top})
		b.fill(box{0, bounds.bottom, Size, Size})
	}
	if radiusX == 0 || radiusY == 0 {
		d.cycles += rectCycles(bounds, b.clip, style)
		b.sides(bounds, style)
		if style == Outlined {
			b.span(bounds.left, bounds.right, bounds.top)
			b.span(bounds.left, bounds.right, bounds.bottom-1)
		}
		return
	}
	middle := box{bounds.left, bounds.top + radiusY + 1, bounds.right, bounds.bottom - radiusY - 1}
	b.sides(middle, style)
	filled := b.caps(bounds, ellipse{int64(radiusX), int64(radiusY)}, style)
	d.cycles += curveCycles(filled+middle.within(b.clip).area(), radiusX, radiusY, style)
	if style == Outlined {
		d.cycles += 2*max(visible.right-visible.left-2*radiusX-1, 0) + 2*max(visible.bottom-visible.top-2*radiusY-1, 0) // the straight edges
	}
}

// sides paints rows in which a shape has its full width.
func (b *brush) sides(rows box, style Style) {
	switch style {
	case Filled:
		b.fill(rows)
	case Outlined:
		b.fill(box{rows.left, rows.top, rows.left + 1, rows.bottom})
		b.fill(box{rows.right - 1, rows.top, rows.right, rows.bottom})
	case Inverted:
		b.fill(box{0, rows.top, rows.left, rows.bottom})
		b.fill(box{rows.right, rows.top, Size, rows.bottom})
	}
}

// caps paints the rounded rows at the top and the bottom of a shape. It walks only
// the part of the curve that is near the clipping, whatever the size of the shape.
// It returns the pixels of the whole rows that it painted.
func (b *brush) caps(bounds box, e ellipse, style Style) (filled int) {
	// The centres of the four quarters.
	left, right := bounds.left+int(e.a), bounds.right-1-int(e.a)
	top, bottom := bounds.top+int(e.b), bounds.bottom-1-int(e.b)

	nearX := max(left-b.clip.right, b.clip.left-right-1, 0)
	reach := min(max(left-b.clip.left, b.clip.right-right)+1, int(e.a))
	nearY := max(top-b.clip.bottom, b.clip.top-bottom, 0)
	farY := min(max(top-b.clip.top, b.clip.bottom-bottom), int(e.b))

	reach = e.reach(nearY, nearX, reach)
	for dy := nearY; dy <= farY; dy++ {
		next := e.reach(dy+1, nearX, reach)
		for side, y := range [2]int{top - dy, bottom + dy} {
			switch {
			case side == 1 && y == top:
			case style == Inverted:
				b.span(0, left-reach, y)
				b.span(right+reach+1, Size, y)
			case style == Filled || dy == int(e.b):
				b.span(left-reach, right+reach+1, y)
				filled += box{left - reach, y, right + reach + 1, y + 1}.within(b.clip).area()
			default:
				inner := min(next+1, reach)
				b.span(left-reach, left-inner+1, y)
				b.span(right+inner, right+reach+1, y)
			}
		}
		reach = next
	}
	return filled
}

// ellipse has the radii a across and b down, both below 32768.
type ellipse struct{ a, b int64 }

// reach returns how far from the centre the row dy extends, kept within least..most.
// A pixel belongs when the true curve passes beyond the middle of one of its inner edges.
func (e ellipse) reach(dy, least, most int) int {
	a2, b2, y := e.a*e.a, e.b*e.b, int64(dy)
	across, down := 4*a2*(b2-y*y), a2*(4*b2-(2*y-1)*(2*y-1))
	x := int64(most)
	for x > int64(least) && (2*x-1)*(2*x-1)*b2 > across && 4*x*x*b2 > down {
		x--
	}
	return int(x)
}

func abs(v int) int { return max(v, -v) }
