package picture

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Panel is one picture of a strip, with its frame.
type Panel struct {
	Frame   int
	Picture image.Image
}

const (
	stripGap      = 4
	captionHeight = 16
)

var stripBackground = image.NewUniform(color.Gray{Y: 0x30})

// Strip lays pictures side by side under their captions. It lowers the scale and then starts more
// rows rather than grow wider than a result may be, which would blur it.
func Strip(panels []Panel, askedScale int) image.Image {
	size, scale := panels[0].Picture.Bounds().Size(), Scale(panels[0].Picture, askedScale)
	fitting := func() int { return (tool.MaxWidth + stripGap) / (size.X*scale + stripGap) }
	for scale > 1 && fitting() < len(panels) {
		scale--
	}
	rows := (len(panels)-1)/max(fitting(), 1) + 1
	columns := (len(panels)-1)/rows + 1
	cell := size.Mul(scale).Add(image.Pt(stripGap, captionHeight))
	sheet := newSheet(columns*cell.X-stripGap, rows*cell.Y)
	for i, p := range panels {
		corner := image.Pt(i%columns*cell.X, i/columns*cell.Y)
		caption(sheet, corner, strconv.Itoa(p.Frame))
		large := tool.Enlarge(p.Picture, scale)
		place := image.Rectangle{Max: size.Mul(scale)}.Add(corner).Add(image.Pt(0, captionHeight))
		draw.Draw(sheet, place, large, large.Bounds().Min, draw.Src)
	}
	return sheet
}
