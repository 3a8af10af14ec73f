package gfx

// Device is the console's memory with the little draw state that lives outside it.
// Call ResetDrawState before the first drawing.
type Device struct {
	RAM RAM
}

var defaultSecondPalette = [16]byte{
	0x00, 0x01, 0x12, 0x13, 0x24, 0x15, 0xd6, 0x67, 0x48, 0x49, 0x9a, 0x3b, 0xdc, 0x5d, 0x8e, 0xef,
}

// ResetDrawState sets 0x5f00..0x5f7f as reset() and the start of a cart do. It keeps
// the text cursor, as they do, and the random state, which is the caller's to seed.
func (d *Device) ResetDrawState() {
	r := &d.RAM
	clear(r[addrCamera:addrRandom])
	clear(r[addrRandom+8 : addrStateEnd])
	for c := range byte(16) {
		r[addrDrawPalette+int(c)], r[addrScreenPalette+int(c)] = c, c
	}
	r[addrDrawPalette] |= 0x10
	copy(r[addrSecondPalette:], defaultSecondPalette[:])
	copy(r[addrClip:], []byte{0, 0, Size, Size})
	r[addrPen] = 6
	r[addrScreenPage], r[addrMapPage], r[addrMapWidth] = addrScreen>>8, 0x20, 128
	r[addrBitplanes] = 0xff
}

// Cls fills the screen with a colour, homes the text cursor and lifts the clipping.
func (d *Device) Cls(color int) {
	r := &d.RAM
	screen := r.screen()
	for i := range screen {
		screen[i] = byte(color&15) * 0x11
	}
	copy(r[addrClip:], []byte{0, 0, Size, Size})
	r[addrHomeX], r[addrCursor], r[addrCursor+1] = 0, 0, 0
}
