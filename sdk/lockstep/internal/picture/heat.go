package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Heat is a place, and the frames that it takes to get there.
type Heat struct {
	At     image.Point
	Frames int
}

// HeatOver tints the squares of a picture that hold some places, from yellow for the soonest to violet.
func HeatOver(backdrop image.Image, places []Heat, side, askedScale int) image.Image {
	const opacity = 0x90
	bounds := backdrop.Bounds()
	scale := Scale(backdrop, askedScale)
	if askedScale == 0 {
		scale = max(mostEnlarged/max(bounds.Dx(), bounds.Dy()), 1)
	}
	large := tool.Enlarge(Copy(backdrop), scale)
	sheet := newSheet(large.Bounds().Dx(), large.Bounds().Dy()+captionHeight)
	draw.Draw(sheet, large.Bounds(), large, image.Point{}, draw.Src)
	slowest := paintHeat(sheet, places, opacity, func(at image.Point) image.Rectangle {
		corner := at.Sub(at.Mod(image.Rect(0, 0, side, side))).Sub(bounds.Min).Mul(scale)
		return image.Rectangle{corner, corner.Add(image.Pt(side*scale, side*scale))}.Intersect(large.Bounds())
	})
	legend(sheet, slowest, "")
	return sheet
}

// HeatGrid is HeatOver on a grid that just holds the places, of which there must be some.
func HeatGrid(places []Heat) image.Image {
	const leastWidth, mostSide = 400, 24
	var span image.Rectangle
	for _, p := range places {
		span = span.Union(image.Rectangle{p.At, p.At.Add(image.Pt(1, 1))})
	}
	side := min(float64(mostEnlarged)/float64(max(span.Dx(), span.Dy())), mostSide)
	cornerOf := func(at image.Point) image.Point {
		return image.Pt(int(float64(at.X-span.Min.X)*side), int(float64(at.Y-span.Min.Y)*side))
	}
	size := cornerOf(span.Max)
	sheet := newSheet(max(size.X+1, leastWidth), size.Y+1+captionHeight)
	slowest := paintHeat(sheet, places, 0xff, func(at image.Point) image.Rectangle {
		corner, end := cornerOf(at), cornerOf(at.Add(image.Pt(1, 1)))
		return image.Rect(corner.X, corner.Y, max(end.X-1, corner.X+1), max(end.Y-1, corner.Y+1))
	})
	legend(sheet, slowest, fmt.Sprintf("%v to %v", span.Min, span.Max.Sub(image.Pt(1, 1))))
	return sheet
}

// paintHeat gives each area the tint of its soonest place, and returns the most frames of those.
func paintHeat(sheet *image.RGBA, places []Heat, opacity uint8, areaOf func(image.Point) image.Rectangle) (slowest int) {
	soonest := map[image.Rectangle]int{}
	for _, p := range slices.Backward(slices.SortedFunc(slices.Values(places), func(a, b Heat) int { return a.Frames - b.Frames })) {
		soonest[areaOf(p.At)] = p.Frames
	}
	for _, frames := range soonest {
		slowest = max(slowest, frames)
	}
	for area, frames := range soonest {
		fill(sheet, area, tint(float64(frames)/float64(max(slowest, 1)), opacity))
	}
	return slowest
}

// tint goes from yellow at 0, through red, to violet at 1.
func tint(share float64, opacity uint8) color.Color {
	return color.NRGBA{uint8(255 - 120*share*share), uint8(240 * (1 - share) * (1 - share)), uint8(40 + 215*share*share), opacity}
}

func legend(sheet *image.RGBA, slowest int, more string) {
	const barStart, barWidth = 16, 64
	top := sheet.Rect.Dy() - captionHeight
	caption(sheet, image.Pt(0, top), "0")
	for x := range barWidth {
		fill(sheet, image.Rect(barStart+x, top+4, barStart+x+1, top+captionHeight-3), tint(float64(x)/barWidth, 0xff))
	}
	caption(sheet, image.Pt(barStart+barWidth+2, top), fmt.Sprintf("%d frames  %s", slowest, more))
}
