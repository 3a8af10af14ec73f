package gfx

import "math"

// What PICO-8's CPU is charged for drawing, measured on 0.2.7. Only visible pixels count.
const (
	leastCycles       = 2 // even for a call that draws nothing
	spritePixelCycles = 2
	tlinePixelCycles  = 4
	printCycles       = 2
	characterCycles   = 4
)

// TakeCycles returns what PICO-8's CPU would have been charged since it was last called.
func (d *Device) TakeCycles() int {
	cycles := d.cycles
	d.cycles = 0
	return cycles
}

func fillCycles(pixels int) int { return max(pixels/16*2, leastCycles) }

// rectCycles is for a shape without curves.
func rectCycles(bounds, clip box, style Style) int {
	pixels := bounds.within(clip).area()
	if style == Outlined {
		pixels -= box{bounds.left + 1, bounds.top + 1, bounds.right - 1, bounds.bottom - 1}.within(clip).area()
	}
	return fillCycles(pixels)
}

// curveCycles is for a shape with curves, which are paid for even where they are clipped.
func curveCycles(filled, radiusX, radiusY int, style Style) int {
	curve := int(math.Sqrt(float64(25 * (radiusX*radiusX + radiusY*radiusY))))
	if style == Outlined {
		return curve + leastCycles
	}
	return min(fillCycles(filled)+curve/5, fillCycles(Size*Size))
}

func glyphCycles(width, height int, outlined bool) int {
	cycles := width*height*7/5 + 4
	if outlined {
		return 3 * cycles
	}
	return cycles
}
