package demo

import "encoding/binary"

const (
	shadowSize = 512
	// texelsPerMetre has the map cover the island and its shore.
	texelsPerMetre = shadowSize / (2.0 * (islandRadius + 4))
	// sunDistance keeps every depth positive.
	sunDistance = 100
	// shadowBias is in metres.
	shadowBias = 0.02
)

// shadowMap is the scene's depth as the sun sees it.
type shadowMap struct {
	sun basis
	target
}

func (s *shadowMap) begin(sun basis) {
	s.sun = sun
	s.reset(shadowSize, shadowSize)
}

// direction and point map the world to a texel position and a depth.
func (s *shadowMap) direction(d vec) vec {
	d = s.sun.direction(d)
	return vec{d.x * texelsPerMetre, d.y * texelsPerMetre, -d.z}
}

func (s *shadowMap) point(p vec) vec {
	return s.direction(p).add(vec{shadowSize / 2, shadowSize / 2, sunDistance})
}

// cast leaves out what lies under the ground, which can shade nothing.
func (s *shadowMap) cast(c [3]vec) {
	if max(c[0].y, c[1].y, c[2].y) > 0.1 {
		s.fill(s.point(c[0]), s.point(c[1]), s.point(c[2]), 0)
	}
}

// shade darkens the pixels of a row that the sun does not reach. ray passes
// through its first pixel, and moves by step from one to the next.
func (s *shadowMap) shade(row []byte, surfaces []uint16, depths []float32, paints []paint, eye, ray, step vec) {
	eye, ray, step = s.point(eye).sub(vec{0.5, 0.5, -shadowBias}), s.direction(ray), s.direction(step)
	for x, surface := range surfaces {
		paint := paints[surface]
		if paint.lit == paint.shaded {
			continue
		}
		p := eye.add(ray.add(step.times(float64(x))).times(1 / float64(depths[x])))
		if p.x < 0 || p.y < 0 || p.x >= shadowSize-1 || p.y >= shadowSize-1 {
			continue
		}
		// The four nearest texels each give their share, which softens the edge.
		texels, depth := s.depth[int(p.y)*shadowSize+int(p.x):][:shadowSize+2], float32(p.z)
		right, down := uint32(p.x*16)%16, uint32(p.y*16)%16
		var dark uint32
		if texels[0] > depth {
			dark += (16 - right) * (16 - down)
		}
		if texels[1] > depth {
			dark += right * (16 - down)
		}
		if texels[shadowSize] > depth {
			dark += (16 - right) * down
		}
		if texels[shadowSize+1] > depth {
			dark += right * down
		}
		if dark > 0 {
			binary.LittleEndian.PutUint32(row[4*x:], blend(paint.lit, paint.shaded, dark))
		}
	}
}
