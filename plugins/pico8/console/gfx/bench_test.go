package gfx

import (
	"math/rand/v2"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// noisy returns a device with random sprites, map, flags, font and screen.
func noisy(seed uint64) *Device {
	d, rng := new(Device), rand.New(rand.NewPCG(seed, 0))
	for i := range d.RAM {
		d.RAM[i] = byte(rng.Uint32())
	}
	d.ResetDrawState()
	return d
}

func printAt(d *Device, text []byte, x, y int) {
	d.StartPrintAt(x, y, 0)
	for done := false; !done; {
		_, done = d.Print(text)
	}
}

var (
	plainText    = []byte("score: 12345 pts")
	outlinedText = []byte("\x06o1ffscore: 12345 pts")
	shown        [Size * Size]uint8
)

var drawings = []struct {
	name string
	draw func(d *Device)
}{
	{"cls", func(d *Device) { d.Cls(1) }},
	{"pset", func(d *Device) { d.Pset(31, 40) }},
	{"line", func(d *Device) { d.Line(3, 9, 120, 70) }},
	{"rectfill/small", func(d *Device) { d.Rect(31, 40, 33, 42, Filled) }},
	{"rectfill/screen", func(d *Device) { d.Rect(0, 0, 127, 127, Filled) }},
	{"circfill/small", func(d *Device) { d.Circle(31, 40, 2*fixed.One, Filled) }},
	{"circfill/large", func(d *Device) { d.Circle(64, 64, 60*fixed.One, Filled) }},
	{"circfill/huge", func(d *Device) { d.Circle(-21000, -21000, 29800*fixed.One, Filled) }},
	{"spr/plain", func(d *Device) { d.Spr(1, 31, 40, 8, 8, false, false) }},
	{"spr/flipped", func(d *Device) { d.Spr(1, 31, 40, 8, 8, true, false) }},
	{"spr/recoloured", func(d *Device) { d.SetPalette(1, 2, DrawPalette); d.Spr(1, 31, 40, 8, 8, false, false) }},
	{"spr/from-screen", func(d *Device) { d.RAM[addrSheetPage] = 0x60; d.Spr(1, 31, 40, 8, 8, false, false) }},
	{"sspr", func(d *Device) { d.Sspr(Stretch{0, 16, 31, 48, false}, Stretch{0, 16, 40, 48, false}) }},
	{"map/plain", func(d *Device) { d.Map(0, 0, -3, -3, 128, 64, 0) }},
	{"map/recoloured", func(d *Device) { d.SetPalette(1, 2, DrawPalette); d.Map(0, 0, -3, -3, 128, 64, 0) }},
	{"tline", func(d *Device) { d.Tline(0, 9, 127, 9, Texture{DX: fixed.One / 9, DY: fixed.One / 30}) }},
	{"print/plain", func(d *Device) { printAt(d, plainText, 31, 40) }},
	{"print/outlined", func(d *Device) { printAt(d, outlinedText, 31, 40) }},
	{"picture", func(d *Device) { d.Picture(&shown) }},
}

func BenchmarkDraw(b *testing.B) {
	for _, drawing := range drawings {
		b.Run(drawing.name, func(b *testing.B) {
			d := noisy(1)
			for b.Loop() {
				drawing.draw(d)
			}
		})
	}
}

func TestDrawingAllocatesNothing(t *testing.T) {
	for _, drawing := range drawings {
		d := noisy(1)
		if n := testing.AllocsPerRun(3, func() { drawing.draw(d) }); n != 0 {
			t.Errorf("%s allocates %v times", drawing.name, n)
		}
	}
}
