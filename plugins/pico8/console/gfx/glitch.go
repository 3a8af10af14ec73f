package gfx

// The first time that a secret colour is in a palette on display, PICO-8 shows that
// frame, and then shakes the picture for this many sixtieths of a second.
const glitchTicks = 8

func (r *RAM) showsSecret() bool {
	hasSecret := func(which int) bool {
		p := r.palette(which)
		return (le.Uint64(p[:])|le.Uint64(p[8:]))&0x8080_8080_8080_8080 != 0
	}
	mode := r[addrScanlineMode]
	return hasSecret(ScreenPalette) || (mode == scanlinesSwap || mode&^15 == scanlinesGradient) && hasSecret(SecondPalette)
}

// Picture writes what the display shows, row by row, as indices into Palette.
func (d *Device) Picture(dst *[Size * Size]uint8) {
	d.RAM.Picture(dst)
	if age := d.ticks - d.secretAt; d.secretAt != 0 && age > 0 && age <= glitchTicks {
		glitch(dst, d.ticks)
	}
}

// glitch shifts every other row left by a pixel and scatters specks in a grid with holes.
func glitch(picture *[Size * Size]uint8, ticks int) {
	holes := 2 + 13*((ticks+183)/240) // they move every four seconds
	corner := picture[0]
	for y := 0; y < Size; y += 2 {
		row := picture[y*Size:][:Size]
		copy(row, picture[y*Size+1:])
		for x, c := range row {
			switch {
			case y%4 != 0 || x%8 > 1 || (x+1)*(y+13)*holes%19 == 1:
			case c%secret == 0:
				row[x] = 1
			default:
				row[x] = c ^ secret
			}
		}
	}
	picture[Size-1] = corner // the other rows end with the start of the row below
}
