package gfx

// printer is a print in progress. The text is not in it: the caller keeps that.
type printer struct {
	next int // the index of the next character; the text's length stands for the final newline

	x, y         int
	homeX, homeY int
	maxX, maxY   int
	lineHeight   int // of the tallest glyph on this line
	scrolls      bool

	style        textStyle
	metrics      metrics
	background   byte
	outline      byte // see stencil.outline
	outlineColor byte
	tab          int // 0 leaves it to the font
	wrapAt       int
	delay        int // frames after each glyph
	repeats      int // times that the next character or code is still to run

	// The last glyph, for backspace and decoration. While decorating, the position is the one to go back to.
	lastX, lastY, lastWidth int
	decorating              bool
}

// Pause is why Print stopped before the end of its text.
type Pause struct {
	Frames int    // to wait
	Sound  []byte // what follows \a, to play; nil when Frames is set
}

// StartPrint begins a print at the cursor, which scrolls the screen at its foot. color is
// print's colour argument, or 0: its high nibble is the background, should that be turned on.
func (d *Device) StartPrint(color int) {
	x, y := d.Cursor()
	d.startPrint(x, y, color)
	d.printer.homeX = d.cursorAt(addrHomeX)
	d.printer.scrolls = !d.RAM.option(optionNoScroll)
}

// StartPrintAt begins a print at a position.
func (d *Device) StartPrintAt(x, y, color int) {
	d.SetCursor(x, y)
	d.startPrint(x, y, color)
}

func (d *Device) startPrint(x, y, color int) {
	r, p := &d.RAM, &d.printer
	*p = printer{}
	p.background = byte(color >> 4)
	p.x, p.homeX, p.maxX = x, x, x
	p.y, p.homeY, p.maxY = y, y, y
	p.wrapAt, p.style = int(r[addrClip+2]), stylePadding
	if style := textStyle(r[addrTextStyle]); style.has(styleObserved) {
		p.style = style
	}
	if r.option(optionWrap) {
		p.style |= styleWrap
	}
	p.metrics = r.fontMetrics(p.style.has(styleCustomFont))
	if defaults := le.Uint32(r[addrTextStyle:]) >> 8; defaults != 0 && !r.option(optionOutside) {
		m := &p.metrics
		for i, field := range [...]*int{&m.width, &m.height, &m.wideWidth, &p.tab, &m.offsetX, &m.offsetY} {
			if v := int(defaults >> (4 * i) & 15); v != 0 {
				*field = v
			}
		}
		if p.tab != 0 {
			p.tab = 4*p.tab + 4
		}
	}
	p.lastWidth = p.metrics.width
}

// Print goes on with the print that was started, and must get the same text each
// time. Until it is done, the caller serves the pause and calls it again. An empty
// pause only lets the caller give up on a text that takes very long.
func (d *Device) Print(text []byte) (pause Pause, done bool) {
	p, enough := &d.printer, d.work+1<<20
	var c canvas
	c.load(&d.RAM)
	d.cycles += printCycles
	for p.next <= len(text) && pause.Frames == 0 && pause.Sound == nil && d.work < enough {
		start, repeats := p.next, p.repeats
		p.repeats = 0
		d.cycles += characterCycles
		if char := p.read(text); char >= 16 {
			pause.Frames = d.put(&c, d.RAM.glyph(char, &p.metrics, p.style.has(styleCustomFont)))
		} else {
			pause = d.control(&c, char, text)
		}
		if repeats > 1 && p.repeats == 0 {
			p.next, p.repeats = start, repeats-1
		}
		p.maxX, p.maxY = max(p.maxX, p.x), max(p.maxY, p.y)
	}
	d.storeCursor()
	return pause, p.next > len(text) && pause.Frames == 0 && pause.Sound == nil
}

// PrintExtent returns the furthest right and down that the cursor went in the last print.
func (d *Device) PrintExtent() (x, y int) { return d.printer.maxX, d.printer.maxY }

func (d *Device) storeCursor() {
	d.setCursorAt(addrCursor, d.printer.x)
	d.setCursorAt(addrCursor+1, d.printer.y)
}

// read takes a character. Every text ends in a newline, which a code's argument can swallow.
func (p *printer) read(text []byte) byte {
	p.next++
	if p.next > len(text) {
		return '\n'
	}
	return text[p.next-1]
}

// put draws a glyph at the cursor, moves on, and returns the frames to wait.
func (d *Device) put(c *canvas, g glyph) int {
	p := &d.printer
	scaleX, scaleY := p.style.scale()
	width, height := g.width*scaleX, g.height*scaleY
	if !p.decorating {
		p.lastX, p.lastY = p.x, p.y
		if p.style.has(styleWrap) && p.x+g.width > p.wrapAt { // even when drawn wide
			p.nextLine()
		}
	}
	cameraX, cameraY := d.Camera() // text alone does not wrap round at 32767
	x, y := p.x+p.metrics.offsetX-cameraX, p.y+p.metrics.offsetY-cameraY
	if excess := y + height - Size; p.scrolls && !p.decorating && excess > 0 {
		d.scroll(c, excess)
		y -= excess
	}
	d.drawGlyph(c, g, x, y-g.raise)
	if seen := sized(x, y, width, height-scaleY).within(c.clip); !seen.empty() {
		d.cycles += glyphCycles(seen.right-seen.left, seen.bottom-seen.top, p.outline != 0)
	}
	p.lineHeight, p.lastWidth = max(p.lineHeight, height), width
	if p.x += width; p.decorating {
		p.x, p.y, p.decorating = p.lastX, p.lastY, false
	}
	return p.delay
}

func (p *printer) nextLine() {
	if p.lineHeight == 0 {
		p.lineHeight = p.metrics.height
	}
	p.x, p.y, p.lineHeight = p.homeX, p.y+p.lineHeight, 0
}

func (d *Device) newline(c *canvas) {
	const scrollStep = 6
	p := &d.printer
	p.nextLine()
	if _, cameraY := d.Camera(); p.scrolls && p.y-cameraY > Size-scrollStep {
		d.scroll(c, scrollStep)
	}
}

// scroll moves the picture and the cursor up. Of the draw state, only the clipping applies.
func (d *Device) scroll(c *canvas, rows int) {
	d.printer.y -= rows
	d.work += c.clip.area()
	for left := c.clip.left; left < c.clip.right; left += 8 {
		at, shift := wordAt(left)
		mask := uint64(nibbles[0xff>>max(left+8-c.clip.right, 0)]) << shift
		for y := c.clip.top; y < c.clip.bottom; y++ {
			var below uint64
			if y+rows < Size {
				below = le.Uint64(c.screen[(y+rows)*rowBytes+at:])
			}
			blend(c.screen, y*rowBytes+at, below, mask)
		}
	}
}
