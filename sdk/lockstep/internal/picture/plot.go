package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// MostCurves is how many a plot has room for.
const MostCurves = 8

// Range is the extremes of some numbers. Both are NaN while there are none.
type Range struct{ Low, High float64 }

// Add takes in a number, unless it is NaN.
func (r *Range) Add(number float64) {
	if math.IsNaN(r.Low) {
		*r = Range{number, number}
	} else if !math.IsNaN(number) {
		*r = Range{min(r.Low, number), max(r.High, number)}
	}
}

// Curve is a value over evenly spaced stretches of frames.
type Curve struct {
	Name   string
	Points []Range
}

// Plot draws curves one above another, each to its own scale, over the frames from one to another.
func Plot(curves []Curve, from, to int) image.Image {
	const width, height, margin = 640, 72, 4
	sheet := newSheet(width, len(curves)*(height+captionHeight)+captionHeight)
	ink := color.RGBA{0x6c, 0xc4, 0xff, 0xff}
	for i, curve := range curves {
		top, whole := i*(height+captionHeight)+captionHeight, curve.Points[0]
		for _, p := range curve.Points {
			whole.Add(p.Low)
			whole.Add(p.High)
		}
		caption(sheet, image.Pt(0, top-captionHeight), fmt.Sprintf("%.50s: %.6g to %.6g", curve.Name, whole.Low, whole.High))
		fill(sheet, image.Rect(0, top, width, top+height), color.Gray{Y: 0x18})
		row := func(value float64) int {
			return top + margin + int((height-2*margin)*(whole.High-value)/max(whole.High-whole.Low, math.SmallestNonzeroFloat32))
		}
		before := curve.Points[0]
		for j, p := range curve.Points {
			if left := j * width / len(curve.Points); !math.IsNaN(p.Low) {
				fill(sheet, image.Rect(left, row(p.High), max((j+1)*width/len(curve.Points), left+1), row(p.Low)+1), ink)
				if !math.IsNaN(before.Low) { // the step up or down from the one before
					fill(sheet, image.Rect(left, row(max(p.High, before.Low)), left+1, row(min(p.Low, before.High))+1), ink)
				}
			}
			before = p
		}
	}
	foot, last := sheet.Rect.Dy()-captionHeight, strconv.Itoa(to)
	caption(sheet, image.Pt(0, foot), "frame "+strconv.Itoa(from))
	caption(sheet, image.Pt(width-captionWidth(last), foot), last)
	return sheet
}

func newSheet(width, height int) *image.RGBA {
	sheet := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(sheet, sheet.Rect, stripBackground, image.Point{}, draw.Src)
	return sheet
}

func fill(sheet *image.RGBA, area image.Rectangle, ink color.Color) {
	draw.Draw(sheet, area, image.NewUniform(ink), image.Point{}, draw.Over)
}

// caption writes a line of captionHeight, whose top left corner is given.
func caption(sheet *image.RGBA, corner image.Point, text string) {
	pen := font.Drawer{Dst: sheet, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(corner.X+3, corner.Y+captionHeight-4)}
	pen.DrawString(text)
}

func captionWidth(text string) int { return font.MeasureString(basicfont.Face7x13, text).Ceil() + 6 }
