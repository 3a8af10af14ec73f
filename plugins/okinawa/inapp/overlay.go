package inapp

import (
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// The overlay's measures, in points.
const (
	charWidth   = 8
	lineHeight  = 17
	padding     = 8
	consoleRows = 10
)

var (
	consoleGround = color.NRGBA{12, 14, 24, 235}
	consoleInk    = color.RGBA{214, 222, 240, 255}
	noticeGround  = color.NRGBA{255, 196, 72, 255}
	noticeInk     = color.RGBA{40, 26, 0, 255}
)

// overlay keeps its pictures, so that a frame draws no text unless that changed.
type overlay struct{ console, notice textBox }

type textBox struct {
	lines        []string
	width, scale int
	picture      image.Image
}

// DrawOverlay draws the console while it is open, and the [App.Notice] while
// input is blocked, over a frame of the window's size in pixels. A game that has
// text of its own can draw both itself.
func (a *App) DrawOverlay(frame *image.RGBA) {
	notice := a.Notice()
	if notice == "" && !a.console.open {
		return
	}
	scale := max(1, int(math.Round(a.game.Window().Scale)))
	if open, lines, typed := a.Console(); open {
		width := (frame.Rect.Dx() + scale - 1) / scale
		rows := make([]string, consoleRows)
		lines = lines[max(0, len(lines)-consoleRows):]
		copy(rows[consoleRows-len(lines):], lines)
		prompt := []rune("> " + typed + "_")
		prompt = prompt[max(0, len(prompt)-max(1, (width-2*padding)/charWidth)):]
		box := a.overlay.console.render(append(rows, string(prompt)), width, scale, consoleGround, consoleInk)
		draw.Draw(frame, frame.Rect, box, image.Point{}, draw.Over)
	}
	if notice != "" {
		box := a.overlay.notice.render([]string{notice}, len(notice)*charWidth+2*padding, scale, noticeGround, noticeInk)
		corner := frame.Rect.Max.Sub(box.Bounds().Max).Sub(image.Pt(padding, padding).Mul(scale))
		draw.Draw(frame, box.Bounds().Add(corner), box, image.Point{}, draw.Over)
	}
}

func (b *textBox) render(lines []string, width, scale int, ground, ink color.Color) image.Image {
	if width == b.width && scale == b.scale && slices.Equal(lines, b.lines) {
		return b.picture
	}
	small := image.NewRGBA(image.Rect(0, 0, width, len(lines)*lineHeight+padding))
	draw.Draw(small, small.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: small, Src: image.NewUniform(ink), Face: inconsolata.Regular8x16}
	for row, line := range lines {
		pen.Dot = fixed.P(padding, (row+1)*lineHeight)
		pen.DrawString(line)
	}
	*b = textBox{lines, width, scale, tool.Enlarge(small, scale)}
	return b.picture
}
