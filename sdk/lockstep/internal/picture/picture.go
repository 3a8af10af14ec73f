package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// mostEnlarged is the size, in pixels, within which a picture is enlarged unasked.
const mostEnlarged = 640

// Screen is a picture's checksum as results give it.
func Screen(picture image.Image) string { return Hex(game.Checksum(picture)) }

// Hex writes a checksum.
func Hex(sum uint32) string { return fmt.Sprintf("%08x", sum) }

// Scale returns the scale for a picture, given the one that was asked for or 0. It is never so large
// that a result would have to shrink the picture again.
func Scale(picture image.Image, asked int) int {
	size := picture.Bounds().Size()
	if asked == 0 {
		if asked = 1; 2*max(size.X, size.Y) <= mostEnlarged {
			asked = 2
		}
	}
	return max(min(asked, tool.MaxWidth/max(size.X, 1)), 1)
}

// Enlarged returns a picture at its [Scale].
func Enlarged(picture image.Image, asked int) image.Image {
	return tool.Enlarge(picture, Scale(picture, asked))
}

// Copy returns a picture that shares no memory with the first.
func Copy(picture image.Image) *image.RGBA { return Crop(picture, picture.Bounds()) }

// Crop returns a copy of a part of a picture.
func Crop(picture image.Image, area image.Rectangle) *image.RGBA {
	copied := image.NewRGBA(image.Rectangle{Max: area.Size()})
	draw.Draw(copied, copied.Rect, picture, area.Min, draw.Src)
	return copied
}

// Same reports whether two pictures look alike.
func Same(a, b image.Image) bool {
	p, aIsPaletted := a.(*image.Paletted)
	q, bIsPaletted := b.(*image.Paletted)
	if aIsPaletted && bIsPaletted && bytes.Equal(p.Pix, q.Pix) && slices.Equal(p.Palette, q.Palette) {
		return true
	}
	r, aIsRGBA := a.(*image.RGBA)
	s, bIsRGBA := b.(*image.RGBA)
	if aIsRGBA && bIsRGBA && r.Rect == s.Rect && bytes.Equal(r.Pix, s.Pix) {
		return true
	}
	return game.Checksum(a) == game.Checksum(b)
}

// Difference shows after in dim grey, with the pixels that differ from before in magenta.
func Difference(before, after image.Image) image.Image {
	was, marked := Copy(before), Copy(after)
	for y := range marked.Rect.Max.Y {
		for x := range marked.Rect.Max.X {
			shown := color.RGBA{0xff, 0, 0xff, 0xff}
			if pixel := marked.RGBAAt(x, y); pixel == was.RGBAAt(x, y) {
				grey := uint8((int(pixel.R) + int(pixel.G) + int(pixel.B)) / 8)
				shown = color.RGBA{grey, grey, grey, 0xff}
			}
			marked.SetRGBA(x, y, shown)
		}
	}
	return marked
}
