package gfx

import "image"

// Device is the console's memory with the little draw state that lives outside it.
// Call ResetDrawState before the first drawing.
type Device struct {
	RAM RAM
	Hidden
}

// Hidden is the part of a [Device] that no address reaches.
type Hidden struct {
	printer     printer
	cursor      [4]int // see cursorAt
	textureBits int    // of fraction in tline's coordinates; 0 is the default
	ticks       int    // sixtieths of a second shown
	secretAt    int    // ticks when a secret colour was first shown, or 0
	secretSet   bool   // pal has given the display a secret colour, if only for a moment
	cells       image.Rectangle
	cellsStale  bool // cells is of an earlier frame
	work        int
	cycles      int
}

// ResetDrawState sets 0x5f00..0x5f7f as reset() and the start of a cart do. It keeps
// the text cursor, as they do, and the random state, which is the caller's to seed.
func (d *Device) ResetDrawState() {
	r := &d.RAM
	clear(r[addrCamera:addrRandom])
	clear(r[addrRandom+8 : addrStateEnd])
	d.ResetPalettes()
	d.ResetClip()
	r[addrPen] = DefaultPen
	r[addrScreenPage], r[addrMapPage], r[addrMapWidth] = addrScreen>>8, defaultMapPage, 128
	r[addrBitplanes] = 0xff
}

// Flip ends a frame of a cart that runs at fps. Call it wherever PICO-8 shows the
// screen, the entry to the main loop included, and before asking for that Picture.
func (d *Device) Flip(fps int) {
	d.cellsStale = true
	d.Show(fps)
}

// Show is for each frame's time on the display, also that which passes while a frame is late.
func (d *Device) Show(fps int) {
	d.ticks += 60 / fps
	if d.secretAt == 0 && (d.secretSet || d.RAM.showsSecret()) {
		d.secretAt = d.ticks
	}
}

// TakeWork returns what the drawing since its last call cost, counted in pixels of a plain sprite.
func (d *Device) TakeWork() int {
	work := d.work
	d.work = 0
	return work
}

// Cls fills the screen with a colour, homes the text cursor and lifts the clipping.
func (d *Device) Cls(color int) {
	screen := d.RAM.screen()
	if color&15 == 0 {
		clear(screen[:])
	} else {
		le.PutUint64(screen[:], repeat(byte(color)))
		for n := 8; n < len(screen); n *= 2 {
			copy(screen[n:], screen[:n])
		}
	}
	d.work += Size * Size
	d.cycles += fillCycles(Size * Size)
	d.ResetClip()
	d.SetCursor(0, 0)
}
