package demo

import (
	"encoding/binary"
	"image"
	"math"
)

const (
	nearPlane = 0.2
	// focus is the focal length, in heights of the picture.
	focus = 1.15
)

// light is the sun and the sky at one time of day.
type light struct {
	sun basis
	// direct and ambient are shares of a surface's colour.
	direct, ambient            vec
	zenith, horizon, near, far vec
}

func daylight(hour float64) light {
	day := (hour - firstHour) / (lastHour - firstHour)
	height := math.Sin(day * math.Pi)
	low := math.Pow(1-height, 1.5)
	return light{
		sun:     looking(270+180*day, -14-36*height),
		direct:  vec{0.56, 0.52, 0.40}.mix(vec{0.95, 0.58, 0.22}, low),
		ambient: vec{0.58, 0.62, 0.74}.mix(vec{0.52, 0.46, 0.64}, low),
		zenith:  rgb(0x4f9bea).mix(rgb(0x5a58a8), low), horizon: rgb(0xdcf1fb).mix(rgb(0xffc08a), low),
		near: rgb(0x2a9fd0).mix(rgb(0x35629f), low), far: rgb(0x8fd0ec).mix(rgb(0xd79a9a), low),
	}
}

// paint is a surface's colour in the sun and out of it, as RGBA bytes.
type paint struct{ lit, shaded uint32 }

type paintedFace struct {
	corners [3]vec
	paint   uint16
}

// renderer draws flat-shaded meshes. It first finds the surface of each pixel,
// and then colours each pixel once. Its memory is kept from frame to frame.
type renderer struct {
	eye     basis
	light   light
	shadows bool

	faces  []paintedFace // in the eye's space
	paints []paint       // the first is the backdrop's
	screen target
	sun    shadowMap
}

func (r *renderer) begin(eye basis, light light, shadows bool) {
	r.eye, r.light, r.shadows = eye, light, shadows
	r.faces, r.paints = r.faces[:0], append(r.paints[:0], paint{})
	if shadows {
		r.sun.begin(light.sun)
	}
}

func (r *renderer) add(m mesh, place placement) {
	turned := looking(place.yaw, 0)
	for _, f := range m {
		var c [3]vec
		for i, p := range f.corners {
			c[i] = place.at.add(turned.right.times(p.x).sub(turned.forward.times(p.z)).add(vec{y: p.y}).times(place.size))
		}
		normal := c[1].sub(c[0]).cross(c[2].sub(c[0])).unit()
		sunlight := -normal.dot(r.light.sun.forward)
		// Faces turned from the sun cast the shadows, so lit ones do not speckle.
		if r.shadows && sunlight < 0 {
			r.sun.cast(c)
		}
		if normal.dot(r.eye.origin.sub(c[0])) > 0 {
			ambient := r.light.ambient.times(0.9 + 0.1*normal.y + 0.06*normal.x)
			tinted := func(by vec) uint32 { return pack(vec{f.colour.x * by.x, f.colour.y * by.y, f.colour.z * by.z}) }
			r.faces = append(r.faces, paintedFace{[3]vec{r.eye.point(c[0]), r.eye.point(c[1]), r.eye.point(c[2])}, uint16(len(r.paints))})
			r.paints = append(r.paints, paint{tinted(ambient.add(r.light.direct.times(max(0, sunlight)))), tinted(ambient)})
		}
	}
}

func (r *renderer) finish(picture *image.RGBA) {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	focal := focus * float64(height)
	r.screen.reset(width, height)
	for _, f := range r.faces {
		r.project(f, focal)
	}
	for y := range height {
		// ray passes through the row's first pixel, one metre ahead of the eye.
		rise := (float64(height)/2 - float64(y) - 0.5) / focal
		centre := r.eye.forward.add(r.eye.up.times(rise))
		ray := centre.add(r.eye.right.times((0.5 - float64(width)/2) / focal))

		backdrop := r.backdrop(centre.unit().y)
		r.paints[0] = paint{backdrop, backdrop}
		row, surfaces := picture.Pix[y*picture.Stride:][:4*width], r.screen.surface[y*width:][:width]
		for x, surface := range surfaces {
			binary.LittleEndian.PutUint32(row[4*x:], r.paints[surface].lit)
		}
		if r.shadows {
			r.sun.shade(row, surfaces, r.screen.depth[y*width:][:width], r.paints, r.eye.origin, ray, r.eye.right.times(1/focal))
		}
	}
	r.smooth(picture)
}

// project draws the part of a face that lies beyond the near plane.
func (r *renderer) project(f paintedFace, focal float64) {
	outline := make([]vec, 0, 4)
	keep := func(p vec) {
		outline = append(outline, vec{float64(r.screen.width)/2 + focal*p.x/p.z, float64(r.screen.height)/2 - focal*p.y/p.z, 1 / p.z})
	}
	for i, p := range f.corners {
		if p.z >= nearPlane {
			keep(p)
		}
		if q := f.corners[(i+1)%3]; (p.z >= nearPlane) != (q.z >= nearPlane) {
			keep(p.mix(q, (nearPlane-p.z)/(q.z-p.z)))
		}
	}
	for i := 2; i < len(outline); i++ {
		r.screen.fill(outline[0], outline[i-1], outline[i], f.paint)
	}
}

// backdrop is the colour of the sky or the sea, for the sine of a ray's tilt.
func (r *renderer) backdrop(rise float64) uint32 {
	if rise > 0 {
		return pack(r.light.horizon.mix(r.light.zenith, 1-math.Exp(-5*rise)))
	}
	return pack(r.light.far.mix(r.light.near, 1-math.Exp(9*rise)))
}

// smooth softens the stair-steps, by mixing the pixels where surfaces meet.
func (r *renderer) smooth(picture *image.RGBA) {
	width := r.screen.width
	for y := range r.screen.height - 1 {
		here, below := r.screen.surface[y*width:][:width], r.screen.surface[(y+1)*width:][:width]
		pixels := picture.Pix[y*picture.Stride:]
		for x := range width - 1 {
			if here[x] != here[x+1] || here[x] != below[x] {
				at := func(offset int) uint32 { return binary.LittleEndian.Uint32(pixels[4*x+offset:]) }
				binary.LittleEndian.PutUint32(pixels[4*x:], blend(at(0), blend(at(4), at(picture.Stride), 128), 140))
			}
		}
	}
}

func pack(colour vec) uint32 {
	return uint32(min(colour.x, 255)) | uint32(min(colour.y, 255))<<8 | uint32(min(colour.z, 255))<<16 | 0xff<<24
}

// blend goes from a to b as share goes from 0 to 256, two channels at a time.
func blend(a, b, share uint32) uint32 {
	const mask = 0x00ff00ff
	even := (a&mask*(256-share) + b&mask*share) >> 8 & mask
	odd := (a>>8&mask*(256-share) + b>>8&mask*share) &^ mask
	return even | odd
}
