package demo

import "math"

// target is a depth buffer that also keeps which surface won each pixel. Depth
// is any measure that is linear on screen, positive, and greater when nearer.
type target struct {
	width, height int
	depth         []float32
	surface       []uint16
}

func (t *target) reset(width, height int) {
	if t.width != width || t.height != height {
		*t = target{width, height, make([]float32, width*height), make([]uint16, width*height)}
	}
	clear(t.depth)
	clear(t.surface)
}

// fill draws a triangle whose corners are a pixel position and a depth.
func (t *target) fill(a, b, c vec, surface uint16) {
	if a.y > b.y {
		a, b = b, a
	}
	if b.y > c.y {
		b, c = c, b
	}
	if a.y > b.y {
		a, b = b, a
	}
	normal := b.sub(a).cross(c.sub(a))
	if math.Abs(normal.z) < 1e-9 {
		return
	}
	perX, perY := -normal.x/normal.z, -normal.y/normal.z
	// A pixel is covered if its centre is.
	pixel := func(at float64, most int) int { return int(max(0, min(math.Ceil(at-0.5), float64(most)))) }
	crossing := func(p, q vec, y float64) float64 { return p.x + (q.x-p.x)*(y-p.y)/(q.y-p.y) }

	for row, end := pixel(a.y, t.height), pixel(c.y, t.height); row < end; row++ {
		y := float64(row) + 0.5
		from, to := a, b
		if y >= b.y {
			from, to = b, c
		}
		left, right := pixel(crossing(a, c, y), t.width), pixel(crossing(from, to, y), t.width)
		if left > right {
			left, right = right, left
		}
		depths := t.depth[row*t.width+left : row*t.width+right]
		surfaces := t.surface[row*t.width+left:][:len(depths)]
		depth := a.z + perX*(float64(left)+0.5-a.x) + perY*(y-a.y)
		for i, old := range depths {
			if float32(depth) > old {
				depths[i], surfaces[i] = float32(depth), surface
			}
			depth += perX
		}
	}
}
