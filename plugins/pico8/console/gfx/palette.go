package gfx

// The palettes that pal names by number.
const (
	DrawPalette = iota
	ScreenPalette
	SecondPalette
)

// transparent marks an entry of the draw palette. Sprites also skip one with any higher bit poked.
const transparent = 0x10

var (
	paletteAddrs    = [...]int{addrDrawPalette, addrScreenPalette, addrSecondPalette}
	defaultPalettes = [...][16]byte{
		{transparent, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		{0x00, 0x01, 0x12, 0x13, 0x24, 0x15, 0xd6, 0x67, 0x48, 0x49, 0x9a, 0x3b, 0xdc, 0x5d, 0x8e, 0xef},
	}
)

func (r *RAM) palette(which int) *[16]byte { return (*[16]byte)(r[paletteAddrs[which]:]) }

// drawColor sends the low nibble of color through the draw palette.
func (r *RAM) drawColor(color byte) byte { return r[addrDrawPalette+int(color&15)] & 15 }

// ResetPalettes is pal().
func (d *Device) ResetPalettes() {
	for which := range defaultPalettes {
		d.ResetPalette(which)
	}
}

// ResetPalette is pal(which). It ignores a palette that does not exist.
func (d *Device) ResetPalette(which int) {
	if uint(which) < uint(len(defaultPalettes)) {
		*d.RAM.palette(which) = defaultPalettes[which]
	}
}

// SetPalette is pal(from, to, which). It ignores a palette that does not exist.
func (d *Device) SetPalette(from, to, which int) (old int) {
	if uint(which) >= uint(len(defaultPalettes)) {
		return 0
	}
	entry := &d.RAM.palette(which)[from&15]
	old = int(*entry)
	d.secretSet = d.secretSet || which == ScreenPalette && to&0x80 != 0
	if which == DrawPalette {
		old, to = old&^transparent, old&transparent|to&15
	}
	*entry = byte(to)
	return old
}

// SetTransparent is palt(color, on).
func (d *Device) SetTransparent(color int, on bool) (old bool) {
	entry := &d.RAM[addrDrawPalette+color&15]
	old = *entry&transparent != 0
	*entry &= 15
	if on {
		*entry |= transparent
	}
	return old
}

// DefaultTransparency has only black transparent.
const DefaultTransparency = 0x8000

// SetTransparency is palt(colors): a bit for each colour, the highest for colour 0.
func (d *Device) SetTransparency(colors uint16) (old uint16) {
	palette := d.RAM.palette(DrawPalette)
	for c, entry := range palette {
		old = old<<1 | uint16(entry>>4&1)
		palette[c] = entry&15 | byte(colors>>(15-c)&1)*transparent
	}
	return old
}
