package console

// register is some neighbouring bytes of the draw state or the hardware state.
type register struct {
	first, last int
	meaning     string // for the reference page
	// unmodelled are the bits of the first byte that change a run on PICO-8 and do nothing here.
	unmodelled byte
}

// addrKeepRAM outlasts the start of a cart.
const addrKeepRAM = 0x5f37

var registers = []register{
	{0x5f00, 0x5f1f, "The draw palette with its transparency, and the display palette", 0},
	{0x5f20, 0x5f23, "The clipping rectangle", 0},
	{0x5f24, 0x5f27, "The text's left margin, the pen, and the cursor", 0},
	{0x5f28, 0x5f2b, "The camera", 0},
	{0x5f2c, 0x5f2c, "The screen mode: stretched, mirrored, flipped or turned", 0},
	{0x5f2d, 0x5f2d, "The mouse and the keyboard", 0},
	{0x5f2e, 0x5f2e, "What the console keeps after a cart stops. No run can tell.", 0},
	{0x5f2f, 0x5f2f, "Pauses the sound", 0x01},
	{0x5f30, 0x5f30, "1 keeps the pause menu shut, for one press", 0},
	{0x5f31, 0x5f33, "The fill pattern", 0},
	{0x5f34, 0x5f34, "Patterns in colour arguments, and inverted shapes", 0},
	{0x5f35, 0x5f35, "Whether the next `line` starts afresh", 0},
	{0x5f36, 0x5f36, "More displays (0x01), even circles (0x02), sprite 0 in maps (0x08), values out of range (0x10), no scrolling (0x40), wrapping (0x80)", 0x01},
	{0x5f37, 0x5f37, "Keeps RAM when an editor closes. No run can tell.", 0},
	{0x5f38, 0x5f3b, "The wrapping and the offset of `tline`", 0},
	{0x5f3c, 0x5f3f, "The end of the last `line`", 0},
	{0x5f40, 0x5f43, "For each channel: half speed (0x0f) or an octave lower, reverb, distortion and dampening", 0x0f},
	{0x5f44, 0x5f4b, "The state of `rnd`", 0},
	{0x5f4c, 0x5f53, "The buttons", 0},
	{0x5f54, 0x5f57, "Where the sprite sheet, the screen and the map lie, and the map's width", 0},
	{0x5f58, 0x5f5b, "The default style of text, or the values out of range", 0},
	{0x5f5c, 0x5f5d, "The delays of `btnp`", 0},
	{0x5f5e, 0x5f5e, "The bitplanes that drawing reads and writes", 0},
	{0x5f5f, 0x5f7f, "The secondary palette, and the rows that show it", 0},
	{0x5f80, 0x5fff, "GPIO: plain memory, as on a computer without pins", 0},
}

// reportRegisters looks at what a frame has left set, so that pokes themselves stay fast.
func (c *Console) reportRegisters() {
	for i := range registers {
		if r := &registers[i]; c.RAM[r.first]&r.unmodelled != 0 {
			c.unsupported("poke(%#x, %#x)", r.first, c.RAM[r.first]&r.unmodelled)
		}
	}
}
