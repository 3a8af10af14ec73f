package gfx

import (
	"bytes"
	"strings"
)

// number reads a code's argument: a hexadecimal digit, continued through g to z and beyond.
func (p *printer) number(text []byte) int { return digit(p.read(text)) }

func digit(char byte) int {
	switch {
	case char >= 'a':
		return int(char-'a') + 10
	case char >= '0' && char <= '9':
		return int(char - '0')
	}
	return 0
}

// take reads n characters, or as many as there are, and leaves the final newline.
func (p *printer) take(text []byte, n int) []byte {
	rest := p.rest(text)
	n = min(n, len(rest))
	p.next += n
	return rest[:n]
}

func (p *printer) rest(text []byte) []byte { return text[min(p.next, len(text)):] }

// cutShort is what shows for a \+ that ends the text, as when a cart types a line out.
const cutShort = 0x07_00_03_02_06

// control runs the P8SCII code of a character below 16.
func (d *Device) control(c *canvas, code byte, text []byte) (pause Pause) {
	p := &d.printer
	d.work += wordPixels
	switch code {
	case 0:
		p.next = len(text) + 1
	case 1: // \*
		if p.repeats = p.number(text); p.repeats == 0 {
			p.next++
		}
	case 2: // \#
		p.background = byte(p.number(text))
		p.style |= styleBackground
	case 3: // \-
		p.x += p.number(text) - 16
	case 4: // \|
		p.y += p.number(text) - 16
	case 5: // \+
		if len(p.rest(text)) == 0 {
			return Pause{Frames: d.put(c, glyph{rows: cutShort, width: p.metrics.width, height: p.metrics.height})}
		}
		p.x += p.number(text) - 16
		p.y += p.number(text) - 16
	case 6: // \^
		pause.Frames = d.command(c, text)
	case '\a':
		pause.Sound = p.sound(text)
	case '\b':
		p.x -= p.lastWidth
	case '\t':
		p.x = d.nextTabStop()
	case '\n':
		d.newline(c)
	case '\v':
		offset := p.number(text)
		p.x, p.lastX = p.lastX+offset%4-2, p.x
		p.y, p.lastY = p.lastY+offset/4-8, p.y
		p.decorating = true
	case '\f':
		d.RAM[addrPen] = byte(p.number(text))
	case '\r':
		p.x = p.homeX
	case 14, 15:
		p.setStyle(styleCustomFont, code == 14)
		p.metrics = d.RAM.fontMetrics(code == 14)
	}
	return pause
}

// sound reads the notes after \a. The result is never nil.
func (p *printer) sound(text []byte) []byte {
	rest := p.rest(text)
	end := bytes.IndexAny(rest, " \n\x00")
	if end < 0 {
		return p.take(text, len(rest))
	}
	if p.next += end; rest[end] != '\n' {
		p.next++
	}
	return rest[:end]
}

func (d *Device) nextTabStop() int {
	r, p := &d.RAM, &d.printer
	width, origin := p.tab, 0
	if p.style.has(styleCustomFont) {
		if width == 0 {
			width = int(r[addrFontTab])
		}
		if r[addrFontFlags]&fontTabFromHome != 0 {
			origin = p.homeX
		}
	}
	if width == 0 {
		width = 16
	}
	return origin + (p.x-origin+width)/width*width
}

// switches are the attributes that \^ turns on and \^- turns off.
var switches = [256]textStyle{
	'w': styleWide, 't': styleTall, '=': styleStripes, 'p': stylePinball,
	'i': styleInvert, 'b': stylePadding, '#': styleBackground, 'u': styleUnderline, '$': styleWrap,
}

func (p *printer) setStyle(style textStyle, on bool) {
	if p.style &^= style; on {
		p.style |= style
	}
}

// command runs what follows \^, and returns the frames to wait.
func (d *Device) command(c *canvas, text []byte) (frames int) {
	p := &d.printer
	switch name := p.read(text); name {
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return 1 << (name - '1')
	case '-':
		name = p.read(text)
		p.setStyle(switches[name], false)
		if name == 'o' {
			p.outline = 0
			p.style &^= styleHollow
		}
	case 'c':
		d.clearText(c, byte(p.number(text)))
	case 'd':
		p.delay = p.number(text)
	case 'g':
		p.x, p.y = p.homeX, p.homeY
	case 'h':
		p.homeX, p.homeY = p.x, p.y
	case 'j':
		p.x = p.number(text) * 4
		p.y = p.number(text) * 4
	case 'o':
		p.setOutline(text, d.RAM[addrPen])
	case 'r':
		p.wrapAt = p.number(text) * 4
		p.style |= styleWrap
	case 's':
		p.tab = p.number(text) * 4
	case 'x':
		font := d.RAM.fontMetrics(p.style.has(styleCustomFont))
		p.metrics.width = p.number(text)
		p.metrics.wideWidth = p.metrics.width + font.wideWidth - font.width
	case 'y':
		p.metrics.height = p.number(text)
	case '@':
		addr := p.address(text)
		d.pokeText(c, addr, p.take(text, p.address(text)))
	case '!':
		addr := p.address(text)
		d.pokeText(c, addr, p.rest(text))
		p.next = len(text) + 1
	case '.', ',', ':', ';':
		if rows, ok := p.inlineRows(text, name == ':' || name == ';'); ok {
			return d.put(c, glyph{rows: rows, width: 8, height: 8, placing: placing{unpadded: name == '.' || name == ':'}})
		}
	default:
		p.style |= switches[name]
	}
	return 0
}

// setOutline reads a colour, where $ is the pen and ! the pen with the glyph left out, and the sides.
func (p *printer) setOutline(text []byte, pen byte) {
	if len(p.rest(text)) < 2 {
		return
	}
	color := p.read(text)
	p.outlineColor = byte(digit(color))
	if color == '$' || color == '!' {
		p.outlineColor = pen
	}
	p.setStyle(styleHollow, color == '!')
	high := p.number(text)
	p.outline = byte(high*16 + p.number(text))
}

// clearText is \^c. Unlike Cls it keeps to the clipping, and keeps the margin.
func (d *Device) clearText(c *canvas, color byte) {
	b := brush{canvas: *c}
	for y := range b.color {
		b.color[y], b.mask[y] = repeat(color), ^uint64(0)
	}
	d.work += b.fill(b.clip)
	d.printer.x, d.printer.y = 0, 0
}

// address reads four hexadecimal digits.
func (p *printer) address(text []byte) (addr int) {
	for _, char := range p.take(text, 4) {
		addr = addr*16 + digit(char)
	}
	return addr
}

// pokeText writes to RAM. The rest of the print sees the new draw state and cursor.
func (d *Device) pokeText(c *canvas, addr int, data []byte) {
	d.work += len(data) * wordPixels
	for i, b := range data {
		at := (addr + i) & 0xffff
		d.RAM[d.RAM.Resolve(at)] = b
		switch at {
		case addrCursor:
			d.printer.x = int(b)
		case addrCursor + 1:
			d.printer.y = int(b)
		}
	}
	c.load(&d.RAM)
}

// inlineRows reads a one-off glyph: eight bytes, raw or in hexadecimal. One cut short is left as text.
func (p *printer) inlineRows(text []byte, hex bool) (rows uint64, ok bool) {
	switch left := len(p.rest(text)); {
	case !hex && left >= 8:
		return le.Uint64(p.take(text, 8)), true
	case hex && left >= 16:
		for i, char := range p.take(text, 16) {
			rows |= uint64(max(strings.IndexByte("0123456789abcdef", char|0x20), 0)) << (4 * (i ^ 1))
		}
		return rows, true
	}
	return 0, false
}
