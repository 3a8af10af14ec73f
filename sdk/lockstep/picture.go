package lockstep

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// checksum is the CRC-32 of a picture as RGB bytes, row by row.
func checksum(picture image.Image) string { return fmt.Sprintf("%08x", crcOf(picture)) }

func crcOf(picture image.Image) uint32 {
	bounds := picture.Bounds()
	row, sum := make([]byte, 3*bounds.Dx()), uint32(0)
	fill := rgbRows(picture)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		fill(row, y)
		sum = crc32.Update(sum, crc32.IEEETable, row)
	}
	return sum
}

// rgbRows returns a function that writes one row of a picture as RGB bytes.
func rgbRows(picture image.Image) func(row []byte, y int) {
	bounds := picture.Bounds()
	if paletted, ok := picture.(*image.Paletted); ok {
		var colors [256][3]byte
		for i, c := range paletted.Palette {
			r, g, b, _ := c.RGBA()
			colors[i] = [3]byte{byte(r >> 8), byte(g >> 8), byte(b >> 8)}
		}
		return func(row []byte, y int) {
			for x, index := range paletted.Pix[paletted.PixOffset(bounds.Min.X, y):][:bounds.Dx()] {
				*(*[3]byte)(row[3*x:]) = colors[index]
			}
		}
	}
	rgba, ok := picture.(*image.RGBA)
	if !ok {
		rgba = copyOf(picture)
	}
	return func(row []byte, y int) {
		pixels := rgba.Pix[rgba.PixOffset(bounds.Min.X, y):]
		for x := range bounds.Dx() {
			*(*[3]byte)(row[3*x:]) = [3]byte(pixels[4*x:])
		}
	}
}

func copyOf(picture image.Image) *image.RGBA {
	copied := image.NewRGBA(picture.Bounds())
	draw.Draw(copied, copied.Rect, picture, copied.Rect.Min, draw.Src)
	return copied
}

// panel is one picture of a strip, with its caption.
type panel struct {
	caption string
	picture image.Image
}

func framePanel(frame int, picture image.Image) panel {
	return panel{strconv.Itoa(frame), copyOf(picture)}
}

const (
	stripGap      = 4
	captionHeight = 16
)

var stripBackground = image.NewUniform(color.Gray{Y: 0x30})

// strip lays pictures side by side under their captions. It lowers the scale and then starts more
// rows rather than grow wider than a result may be, which would blur it.
func strip(panels []panel, scale int) image.Image {
	size := panels[0].picture.Bounds().Size()
	fitting := func() int { return (tool.MaxWidth + stripGap) / (size.X*scale + stripGap) }
	for scale > 1 && fitting() < len(panels) {
		scale--
	}
	rows := (len(panels)-1)/max(fitting(), 1) + 1
	columns := (len(panels)-1)/rows + 1
	cell := size.Mul(scale).Add(image.Pt(stripGap, captionHeight))
	sheet := image.NewRGBA(image.Rect(0, 0, columns*cell.X-stripGap, rows*cell.Y))
	draw.Draw(sheet, sheet.Rect, stripBackground, image.Point{}, draw.Src)
	for i, p := range panels {
		corner := image.Pt(i%columns*cell.X, i/columns*cell.Y)
		pen := font.Drawer{Dst: sheet, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(corner.X+3, corner.Y+captionHeight-4)}
		pen.DrawString(p.caption)
		large := tool.Enlarge(p.picture, scale)
		place := image.Rectangle{Max: size.Mul(scale)}.Add(corner).Add(image.Pt(0, captionHeight))
		draw.Draw(sheet, place, large, large.Bounds().Min, draw.Src)
	}
	return sheet
}
