package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

const paletteSize = 256

// colour is the four bytes of an opaque pixel, red lowest, or unchanged.
type colour uint32

// unchanged lets the frame before show through.
const unchanged colour = 0

func (c colour) rgba() color.RGBA {
	return color.RGBA{byte(c), byte(c >> 8), byte(c >> 16), byte(c >> 24)}
}

// appendChanges adds the colours of a row. was may be nil.
func appendChanges(colours []colour, was, is []byte) []colour {
	for i := 0; i < len(is); i += 4 {
		pixel := binary.LittleEndian.Uint32(is[i:])
		if was != nil && binary.LittleEndian.Uint32(was[i:]) == pixel {
			colours = append(colours, unchanged)
		} else {
			colours = append(colours, colour(pixel|0xff<<24))
		}
	}
	return colours
}

// paletted keeps the exact colours of an area, if a palette can hold them.
func paletted(colours []colour, area image.Rectangle) *image.Paletted {
	picture, indices := image.NewPaletted(area, nil), map[colour]uint8{}
	for i, c := range colours {
		if i > 0 && c == colours[i-1] {
			picture.Pix[i] = picture.Pix[i-1]
			continue
		}
		index, isKnown := indices[c]
		if !isKnown && len(indices) == paletteSize {
			picture.Palette = approximate(colours, picture.Pix)
			break
		} else if !isKnown {
			index = uint8(len(indices))
			indices[c], picture.Palette = index, append(picture.Palette, c.rgba())
		}
		picture.Pix[i] = index
	}
	return picture
}

// shade is the colours whose channels agree in their top five bits.
type shade struct {
	sum   [3]int
	count int
	// mean and weight are set once all are counted. index is the nearest in the palette, at distance.
	mean             [3]int
	weight, distance float64
	index            uint8
}

func (c colour) shadeKey() int { return int(c>>3&0x1f | c>>6&0x3e0 | c>>9&0x7c00) }

// approximate chooses a palette, and writes each colour's nearest into indices. Each next entry is the
// shade that is worst served so far, so a small sprite keeps its colours before a wide gradient gets all of its.
func approximate(colours []colour, indices []uint8) color.Palette {
	var places [1 << 15]uint16
	shades := []shade{{}} // the first stands for none
	for _, c := range colours {
		if c == unchanged {
			continue
		}
		place := &places[c.shadeKey()]
		if *place == 0 {
			*place, shades = uint16(len(shades)), append(shades, shade{})
		}
		s := &shades[*place]
		s.sum[0], s.sum[1], s.sum[2], s.count = s.sum[0]+int(c&0xff), s.sum[1]+int(c>>8&0xff), s.sum[2]+int(c>>16&0xff), s.count+1
	}
	for i := range shades[1:] {
		s := &shades[1+i]
		s.mean, s.weight, s.distance = [3]int{s.sum[0] / s.count, s.sum[1] / s.count, s.sum[2] / s.count}, math.Sqrt(float64(s.count)), math.MaxFloat32
	}
	palette := color.Palette{unchanged.rgba()}
	for next := &shades[1]; next != nil && len(palette) < paletteSize; {
		chosen, worst := next.mean, 0.0
		next = nil
		for i := range shades[1:] {
			s := &shades[1+i]
			red, green, blue := s.mean[0]-chosen[0], s.mean[1]-chosen[1], s.mean[2]-chosen[2]
			if distance := float64(red*red + green*green + blue*blue); distance < s.distance {
				s.distance, s.index = distance, uint8(len(palette))
			}
			if loss := s.distance * s.weight; loss > worst {
				worst, next = loss, s
			}
		}
		palette = append(palette, color.RGBA{byte(chosen[0]), byte(chosen[1]), byte(chosen[2]), 0xff})
	}
	for i, c := range colours {
		if indices[i] = 0; c != unchanged {
			indices[i] = shades[places[c.shadeKey()]].index
		}
	}
	return palette
}
