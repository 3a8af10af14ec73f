package demo

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var (
	panelGround = color.RGBA{0x1b, 0x20, 0x33, 0xff}
	wellGround  = color.RGBA{0x27, 0x2e, 0x47, 0xff}
	trackGround = color.RGBA{0x3b, 0x44, 0x66, 0xff}
	brightInk   = color.RGBA{0xf2, 0xf5, 0xff, 0xff}
	dimInk      = color.RGBA{0x9a, 0xa5, 0xc8, 0xff}
	accent      = color.RGBA{0x3f, 0x7f, 0xe8, 0xff}
	accentHeld  = color.RGBA{0x2b, 0x5c, 0xb0, 0xff}
	cardGround  = color.RGBA{0xff, 0xd9, 0x7a, 0xff}
	cardInk     = color.RGBA{0x4a, 0x36, 0x08, 0xff}
)

var typeface = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gomedium.TTF)) })

// must is for the embedded font, which cannot be wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// panelArt keeps the panel's pictures, as text is slow to draw and seldom changes.
type panelArt struct {
	look        panelLook
	rows, scale int
	side, card  *image.RGBA
}

func (p *panel) draw(frame *image.RGBA, scale int) {
	art := &p.art
	if art.look != p.panelLook || art.rows != len(p.rows) || art.scale != scale {
		*art = panelArt{p.panelLook, len(p.rows), scale, p.paintSide(scale), p.paintCard(scale)}
	}
	draw.Draw(frame, art.side.Rect, art.side, image.Point{}, draw.Src)
	at := image.Pt(int(math.Round(p.card.x*float64(scale))), int(math.Round(p.card.y*float64(scale))))
	draw.Draw(frame, art.card.Rect.Add(at), art.card, image.Point{}, draw.Over)
}

func (p *panel) paintSide(scale int) *image.RGBA {
	c := newCanvas(panelBox, scale)
	draw.Draw(c.picture, c.picture.Rect, image.NewUniform(panelGround), image.Point{}, draw.Src)
	c.text(16, 30, 0, 17, brightInk, "Playhead")
	c.text(16, 46, 0, 11, dimInk, "A live app to drive")

	ground := accent
	if p.held == button {
		ground = accentHeld
	}
	c.rounded(buttonBox, 8, ground)
	c.text(96, buttonBox.y+22, 0.5, 13, brightInk, fmt.Sprint("Clicks: ", p.clicks))

	c.text(16, sliderBox.y-6, 0, 11, dimInk, "Time of day")
	c.text(176, sliderBox.y-6, 1, 11, brightInk, clockText(hourAt(p.slider)))
	filled := sliderBox.w * p.slider
	c.rounded(box{sliderBox.x, sliderBox.y + 7, sliderBox.w, 6}, 3, trackGround)
	c.rounded(box{sliderBox.x, sliderBox.y + 7, filled, 6}, 3, accent)
	c.rounded(box{sliderBox.x + filled - 8, sliderBox.y + 2, 16, 16}, 8, brightInk)

	c.text(16, listBox.y-8, 0, 11, dimInk, "Scene items")
	c.rounded(listBox, 8, wellGround)
	for row, name := range p.rows[p.scrolled:][:visibleRows] {
		c.text(listBox.x+10, listBox.y+float64(row*rowHeight)+14, 0, 12, brightInk, name)
	}
	perRow := (listBox.h - 8) / float64(len(p.rows))
	c.rounded(box{listBox.x + listBox.w - 8, listBox.y + 4 + perRow*float64(p.scrolled), 4, perRow * visibleRows}, 2, dimInk)

	c.rounded(cardHome, 8, wellGround)
	c.text(16, 400, 0, 11, dimInk, "WASD walks, arrows turn")
	c.text(16, 416, 0, 11, dimInk, "1, 2: camera    grave: console")
	return c.picture
}

func (p *panel) paintCard(scale int) *image.RGBA {
	c := newCanvas(p.card, scale)
	c.rounded(box{0, 0, p.card.w, p.card.h}, 8, cardGround)
	for dot := range 6 {
		c.rounded(box{float64(14 + dot%2*7), float64(19 + dot/2*7), 4, 4}, 2, cardInk)
	}
	c.text(36, 26, 0, 14, cardInk, "Drag this card")
	c.text(36, 42, 0, 11, cardInk, fmt.Sprint("Steps moved: ", p.moves))
	return c.picture
}

// canvas is a picture that is drawn on in points.
type canvas struct {
	picture *image.RGBA
	scale   float64
}

func newCanvas(size box, scale int) canvas {
	return canvas{image.NewRGBA(image.Rect(0, 0, int(size.w)*scale, int(size.h)*scale)), float64(scale)}
}

// text puts x at a share of the text's width: 0 for its left end, 1 for its right.
func (c canvas) text(x, baseline, share, size float64, ink color.Color, text string) {
	face := must(opentype.NewFace(typeface(), &opentype.FaceOptions{Size: size * c.scale, DPI: 72}))
	pen := font.Drawer{Dst: c.picture, Src: image.NewUniform(ink), Face: face}
	pen.Dot = fixed.P(int(x*c.scale-share*float64(pen.MeasureString(text).Round())), int(baseline*c.scale))
	pen.DrawString(text)
}

func (c canvas) rounded(b box, radius float64, ink color.Color) {
	b, radius = box{b.x * c.scale, b.y * c.scale, b.w * c.scale, b.h * c.scale}, radius*c.scale
	mask := image.NewAlpha(image.Rect(int(b.x), int(b.y), int(math.Ceil(b.x+b.w)), int(math.Ceil(b.y+b.h))))
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		for x := mask.Rect.Min.X; x < mask.Rect.Max.X; x++ {
			// The shape is all that lies within radius of a smaller box.
			dx := max(0, math.Abs(float64(x)+0.5-b.x-b.w/2)-b.w/2+radius)
			dy := max(0, math.Abs(float64(y)+0.5-b.y-b.h/2)-b.h/2+radius)
			mask.SetAlpha(x, y, color.Alpha{uint8(255 * max(0, min(radius+0.5-math.Sqrt(dx*dx+dy*dy), 1)))})
		}
	}
	draw.DrawMask(c.picture, mask.Rect, image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}
