package lockstep

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"math"
	"slices"
)

// MaxGIFFrames is the most frames that one GIF should be given: each is held until it is encoded.
const MaxGIFFrames = 9000

// leastDelay is the shortest time, in hundredths of a second, that browsers show a frame for.
// They slow anything shorter down to a tenth of a second.
const leastDelay = 2

// GIF gathers frames into an animation that plays at the game's own speed. The zero value is empty.
type GIF struct {
	gif gif.GIF
	// seconds is the game's time so far, and shown the hundredths that the delays add up to.
	seconds float64
	shown   int
}

// Add appends a frame. One that comes too soon after the last takes its place.
func (g *GIF) Add(picture image.Image, fps int) {
	frame, last := palettedCopy(picture), len(g.gif.Image)-1
	switch {
	case last >= 0 && g.gif.Delay[last] < leastDelay:
		g.gif.Image[last] = frame
	case last < 0 || !bytes.Equal(frame.Pix, g.gif.Image[last].Pix) || !slices.Equal(frame.Palette, g.gif.Image[last].Palette):
		g.gif.Image, g.gif.Delay = append(g.gif.Image, frame), append(g.gif.Delay, 0)
	}
	g.seconds += 1 / float64(fps)
	end := int(math.Round(g.seconds * 100))
	g.gif.Delay[len(g.gif.Delay)-1] += end - g.shown
	g.shown = end
}

// Encode returns the file.
func (g *GIF) Encode() ([]byte, error) {
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &g.gif)
	return file.Bytes(), err
}

// palettedCopy keeps a picture's exact colours, if there are at most 256.
func palettedCopy(picture image.Image) *image.Paletted {
	if p, ok := picture.(*image.Paletted); ok {
		return &image.Paletted{Pix: slices.Clone(p.Pix), Stride: p.Stride, Rect: p.Rect, Palette: slices.Clone(p.Palette)}
	}
	rgba, copied := copyOf(picture), image.NewPaletted(picture.Bounds(), nil)
	indices := map[[4]byte]int{}
	for i := range copied.Pix {
		pixel := [4]byte(rgba.Pix[4*i:])
		if _, ok := indices[pixel]; !ok {
			indices[pixel] = len(indices)
			copied.Palette = append(copied.Palette, color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]})
		}
		if len(indices) > 256 {
			copied.Palette = palette.Plan9
			draw.FloydSteinberg.Draw(copied, copied.Rect, rgba, rgba.Rect.Min)
			break
		}
		copied.Pix[i] = uint8(indices[pixel])
	}
	return copied
}
