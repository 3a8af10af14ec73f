package gfx

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// What PICO-8 draws is checked by the console's probes. These tests are for what holds in any state.

// drawAtRandom makes one drawing call, with positions that are mostly near the screen.
func drawAtRandom(d *Device, rng *rand.Rand) {
	n := func() int {
		if rng.IntN(8) == 0 {
			return int(int16(rng.Uint32()))
		}
		return rng.IntN(170) - 20
	}
	num := func() fixed.Num { return fixed.Num(n()<<16 | rng.IntN(1<<16)) }
	flip := func() bool { return rng.IntN(2) == 0 }
	style := Style(rng.IntN(3))
	switch rng.IntN(11) {
	case 0:
		d.Pset(n(), n())
	case 1:
		d.Line(n(), n(), n(), n())
	case 2:
		d.RoundRect(n(), n(), n(), n(), n(), style)
	case 3:
		d.Circle(n(), n(), num(), style)
	case 4:
		d.Oval(n(), n(), n(), n(), style)
	case 5:
		d.Spr(n(), n(), n(), n(), n(), flip(), flip())
	case 6:
		d.Spr(n(), n(), n(), 8, 8, false, false)
	case 7:
		d.Sspr(Stretch{n(), n(), n(), n(), flip()}, Stretch{n(), n(), n(), n(), flip()})
	case 8:
		d.Map(n(), n(), n(), n(), n(), n(), rng.IntN(4))
	case 9:
		d.Tline(n(), n(), n(), n(), Texture{num(), num(), num(), num(), rng.IntN(4)})
	default:
		const alphabet = "\x01\x02\x03\x04\x05\x06\x06\x06\x06\a\b\t\n\v\f\r\x0e\x0f-.:$#=0129abcdfghijoprstuwxyz\x87\xff"
		text := make([]byte, rng.IntN(24))
		for i := range text {
			text[i] = alphabet[rng.IntN(len(alphabet))]
		}
		d.StartPrint(n())
		for done := false; !done; {
			_, done = d.Print(text)
		}
	}
}

func TestAnyDrawStateKeepsToTheClipping(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	base := noisy(1)
	for i := range 4000 {
		d := *base
		for range rng.IntN(40) {
			d.RAM[addrDrawPalette+rng.IntN(128)] = byte(rng.Uint32())
		}
		d.SetCamera(rng.IntN(20), rng.IntN(20))
		d.SetCursor(rng.IntN(140), rng.IntN(140))
		want := d
		drawAtRandom(&d, rng)
		d.Picture(&shown)

		clip := want.RAM.clip()
		before, after := want.RAM.screen(), d.RAM.screen()
		for y := clip.top; y < clip.bottom; y++ {
			for x := clip.left; x < clip.right; x++ {
				setPixel(before, x, y, pixel(after, x, y), 15)
			}
		}
		copy(want.RAM[addrDrawPalette:addrStateEnd], d.RAM[addrDrawPalette:])
		if d.RAM != want.RAM {
			t.Fatalf("drawing %d wrote outside %v", i, clip)
		}
	}
}

// An empty pattern on sprites, through a secondary palette that changes nothing, must draw the same
// as none, though it takes the path that goes a pixel at a time.
func TestWordsMatchSinglePixels(t *testing.T) {
	for seed := range uint64(1500) {
		fast := noisy(seed % 4)
		*fast.RAM.palette(SecondPalette) = defaultPalettes[ScreenPalette]
		fast.SetClip(int(seed%9), int(seed%7), 128-int(seed%13), 128-int(seed%11), false)
		if seed%2 == 0 {
			fast.SetTransparency(uint16(seed * 997))
		}
		slow := *fast
		slow.SetPattern(fixed.One / 4)
		drawAtRandom(fast, rand.New(rand.NewPCG(seed, 2)))
		drawAtRandom(&slow, rand.New(rand.NewPCG(seed, 2)))
		if *fast.RAM.screen() != *slow.RAM.screen() {
			t.Fatalf("seed %d: the screens differ", seed)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, test := range []struct {
		pages         [3]byte // sheet, screen, map
		sheet, screen int
	}{
		{[3]byte{0x00, 0x60, 0x20}, 0x0000, 0x6000},
		{[3]byte{0x60, 0x00, 0x20}, 0x6000, 0x0000},
		{[3]byte{0xe0, 0xc0, 0x20}, 0xe000, 0xc000},
		{[3]byte{0x20, 0x40, 0x20}, 0x0000, 0x6000},
		{[3]byte{0x81, 0xbf, 0x20}, 0x0000, 0x6000},
		{[3]byte{0x80, 0xa0, 0xa0}, 0x8000, 0x6000},
		{[3]byte{0x80, 0xa0, 0x9f}, 0x0000, 0x6000},
	} {
		var r RAM
		copy(r[addrSheetPage:], test.pages[:])
		got := [3]int{r.Resolve(0x1fff), r.Resolve(0x6000), r.Resolve(0x2000)}
		if want := [3]int{test.sheet + 0x1fff, test.screen, 0x2000}; got != want {
			t.Errorf("pages %x: got %x, want %x", test.pages, got, want)
		}
	}
}

func TestDrawnCells(t *testing.T) {
	d := noisy(1)
	expect := func(when string, want image.Rectangle) {
		t.Helper()
		if got := d.DrawnCells(); got != want {
			t.Errorf("%s: got %v, want %v", when, got, want)
		}
	}
	d.SetCamera(132, -8)
	d.Map(0, 0, 0, 0, 128, 64, 0)
	expect("under a camera", image.Rect(16, 0, 33, 15))
	d.Flip(30)
	d.Flip(30)
	expect("after a frame without a map", image.Rect(16, 0, 33, 15))
	d.SetCamera(0, 0)
	d.Map(40, 5, 0, 0, 2, 2, 0)
	d.Map(44, 6, 0, 0, 1, 3, 0)
	expect("after two calls", image.Rect(40, 5, 45, 9))
}
