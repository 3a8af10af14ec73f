package demo

import (
	"math"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

// The panel's measures, in points.
const (
	panelWidth  = 192
	rowHeight   = 20
	visibleRows = 6
)

// box is a rectangle in points.
type box struct{ x, y, w, h float64 }

func (b box) holds(p inapp.Pointer) bool {
	return p.Present && b.x <= p.X && p.X < b.x+b.w && b.y <= p.Y && p.Y < b.y+b.h
}

var (
	panelBox  = box{0, 0, panelWidth, windowHeight}
	buttonBox = box{16, 60, 160, 34}
	sliderBox = box{16, 128, 160, 20}
	listBox   = box{16, 180, 160, rowHeight * visibleRows}
	cardHome  = box{16, 316, 160, 56}
)

type widget int

const (
	nothing widget = iota
	button
	slider
	card
	scenery
)

// panelLook is all that decides the panel's picture.
type panelLook struct {
	clicks   int
	slider   float64
	scrolled int
	// held is what the left button went down on.
	held widget
	// moves counts the frames in which the card has moved.
	moves int
}

type panel struct {
	panelLook
	rows []string
	card box
	// gripX and gripY are where on the card it is held.
	gripX, gripY float64
	// wheel is the part of a notch that has not yet scrolled a row.
	wheel float64

	art panelArt
}

func newPanel(rows []string) panel {
	return panel{panelLook: panelLook{slider: 0.25}, rows: rows, card: cardHome}
}

// update reports whether the panel has the pointer.
func (p *panel) update(pointer inapp.Pointer) bool {
	if pointer.Pressed.Has(inapp.Left) {
		p.held = p.widgetAt(pointer)
		p.gripX, p.gripY = pointer.X-p.card.x, pointer.Y-p.card.y
	}
	switch down := pointer.Down.Has(inapp.Left); {
	case !down:
		if p.held == button && buttonBox.holds(pointer) {
			p.clicks++
		}
		p.held = nothing
	case p.held == slider:
		p.slider = thousandths(max(0, min((pointer.X-sliderBox.x)/sliderBox.w, 1)))
	case p.held == card:
		// A corner stays in the window, to be picked up by.
		const corner = 16
		x := thousandths(max(corner-p.card.w, min(pointer.X-p.gripX, windowWidth-corner)))
		y := thousandths(max(corner-p.card.h, min(pointer.Y-p.gripY, windowHeight-corner)))
		if x != p.card.x || y != p.card.y {
			p.card.x, p.card.y = x, y
			p.moves++
		}
	}
	if listBox.holds(pointer) {
		var whole float64
		whole, p.wheel = math.Modf(p.wheel - pointer.Wheel)
		p.scrolled = int(max(0, min(float64(p.scrolled)+whole, float64(len(p.rows)-visibleRows))))
	}
	return p.held != scenery && (p.held != nothing || p.widgetAt(pointer) != scenery)
}

func (p *panel) widgetAt(pointer inapp.Pointer) widget {
	switch {
	case p.card.holds(pointer):
		return card
	case buttonBox.holds(pointer):
		return button
	case sliderBox.holds(pointer):
		return slider
	case panelBox.holds(pointer):
		return nothing
	}
	return scenery
}

type widgetReport struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	W     float64 `json:"w"`
	H     float64 `json:"h"`
	Value float64 `json:"value"`
}

// report is in pixels, as the mouse tool is.
func (p *panel) report(scale float64) map[string]widgetReport {
	at := func(b box, value float64) widgetReport {
		return widgetReport{b.x * scale, b.y * scale, b.w * scale, b.h * scale, value}
	}
	return map[string]widgetReport{
		"button": at(buttonBox, float64(p.clicks)), "slider": at(sliderBox, p.slider),
		"list": at(listBox, float64(p.scrolled)), "card": at(p.card, float64(p.moves)),
	}
}
