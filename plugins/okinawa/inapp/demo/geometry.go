package demo

import "math"

// vec is a point or a direction in metres. y is up, and north is along -z.
type vec struct{ x, y, z float64 }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(k float64) vec { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) unit() vec           { return a.times(1 / math.Sqrt(a.dot(a))) }
func (a vec) cross(b vec) vec     { return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x} }

// mix goes from a to b as share goes from 0 to 1. A vec is also a colour.
func (a vec) mix(b vec, share float64) vec { return a.add(b.sub(a).times(share)) }

func radians(degrees float64) float64 { return degrees * math.Pi / 180 }

// basis is the space of something that looks at the world.
type basis struct{ origin, right, up, forward vec }

// looking gives the basis for a compass facing and a tilt, in degrees.
func looking(yaw, pitch float64) basis {
	sinYaw, cosYaw := math.Sincos(radians(yaw))
	sinPitch, cosPitch := math.Sincos(radians(pitch))
	b := basis{right: vec{cosYaw, 0, sinYaw}, forward: vec{sinYaw * cosPitch, sinPitch, -cosYaw * cosPitch}}
	b.up = b.right.cross(b.forward)
	return b
}

func (b *basis) direction(d vec) vec { return vec{d.dot(b.right), d.dot(b.up), d.dot(b.forward)} }
func (b *basis) point(p vec) vec     { return b.direction(p.sub(b.origin)) }

// placement puts a mesh in the world.
type placement struct {
	at        vec
	yaw, size float64
}

// face is a triangle whose corners run anticlockwise, seen from outside.
type face struct {
	corners [3]vec
	colour  vec
}

type mesh []face

func rgb(hex uint32) vec {
	return vec{float64(hex >> 16), float64(hex >> 8 & 0xff), float64(hex & 0xff)}
}

// ring is a level outline of a solid: its radius at a height.
type ring struct{ y, radius float64 }

// lathe adds a closed solid with that many sides, through rings that run upwards.
func (m *mesh) lathe(at vec, sides int, colour uint32, rings ...ring) {
	m.stretched(at, vec{1, 1, 1}, sides, colour, rings...)
}

// box adds a box that stands on at.
func (m *mesh) box(at, size vec, colour uint32) {
	m.stretched(at, size, 4, colour, ring{0, math.Sqrt2 / 2}, ring{1, math.Sqrt2 / 2})
}

func (m *mesh) stretched(at, size vec, sides int, colour uint32, rings ...ring) {
	corner := func(r ring, side int) vec {
		sin, cos := math.Sincos((float64(side%sides) + 0.5) * 2 * math.Pi / float64(sides))
		return at.add(vec{sin * r.radius * size.x, r.y * size.y, cos * r.radius * size.z})
	}
	below := ring{y: rings[0].y}
	for _, above := range append(rings, ring{y: rings[len(rings)-1].y}) {
		for side := range sides {
			if below.radius > 0 {
				*m = append(*m, face{[3]vec{corner(below, side), corner(below, side+1), corner(above, side+1)}, rgb(colour)})
			}
			if above.radius > 0 {
				*m = append(*m, face{[3]vec{corner(below, side), corner(above, side+1), corner(above, side)}, rgb(colour)})
			}
		}
		below = above
	}
}
