package console

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

const (
	addrDrawState = 0x5f00
	drawStateSize = 0x80
	addrClip      = 0x5f20
	addrScreen    = 0x6000
	screenSize    = 0x2000
)

// painters are the functions that draw on the screen, inside the clipping rectangle.
var painters = strings.Fields("pset line rect rectfill rrect rrectfill circ circfill oval ovalfill spr sspr map mapdraw tline print")

// WatchAddress reports the calls that write a byte of RAM. It sees every call that changes the byte. Of
// those that leave it as it was, it sees the pokes, the copies and the drawing.
func (c *Console) WatchAddress(ctx context.Context, addr int, wrote func(Write)) (stop func()) {
	return c.watchBits(ctx, c.RAM.Resolve(addr), 0xff, wrote)
}

// WatchPixel reports the calls that draw a pixel of the display, even in the colour that it had.
// If the cart has yet to draw when watching stops, they include those that make its first picture.
func (c *Console) WatchPixel(ctx context.Context, shown image.Point, wrote func(Write)) (stop func(), err error) {
	if !shown.In(image.Rect(0, 0, gfx.Size, gfx.Size)) {
		return nil, fmt.Errorf("pixel [%d, %d] is off the screen, which is %d by %d at scale 1", shown.X, shown.Y, gfx.Size, gfx.Size)
	}
	p := c.RAM.SourceOf(shown)
	detach := c.watchBits(ctx, addrScreen+(p.Y*gfx.Size+p.X)/2, 0x0f<<(p.X%2*4), wrote)
	return func() {
		if c.undrawn && c.State() == Ready {
			c.aside(func() { c.vm.Seen(func() { c.preview() }) })
		}
		detach()
	}, nil
}

// ramWatch is some bits of one byte, which only built-in functions can write.
type ramWatch struct {
	*Console
	addr int // as stored, after any remapping
	mask byte
	// poked is set by the memory functions when they write the byte.
	poked bool
}

func (c *Console) watchBits(ctx context.Context, addr int, mask byte, wrote func(Write)) (stop func()) {
	w, check := &ramWatch{Console: c, addr: addr, mask: mask}, c.deadline(ctx)
	own := c.library().Globals
	detach := c.attach(&lua.Probe{Around: func(name string, f lua.Native) lua.Native {
		if own[name] == nil {
			return nil
		}
		paints := w.isOnScreen() && slices.Contains(painters, name)
		return func(a lua.Args) lua.Value {
			old := c.RAM[addr] & mask
			w.poked = paints && w.wouldPaint(name, f, a) || name == "cls" && w.isOnScreen() && w.screenIsShown()
			result := f(a)
			if now := c.RAM[addr] & mask; w.poked || now != old {
				wrote(c.newWrite(w.show(old), w.show(now), now != old, name, a.Values))
			}
			check()
			return result
		}
	}})
	c.watch = w
	return func() {
		c.watch = nil
		detach()
	}
}

// notePoke is for the memory functions, when they write length bytes at a stored address.
func (c *Console) notePoke(addr, length int) {
	if w := c.watch; w != nil && addr <= w.addr && w.addr < addr+length {
		w.poked = true
	}
}

func (w *ramWatch) show(bits byte) json.RawMessage {
	if w.mask == 0xf0 {
		bits >>= 4
	}
	return strconv.AppendInt(nil, int64(bits), 10)
}

func (w *ramWatch) isOnScreen() bool { return addrScreen <= w.addr && w.addr < addrScreen+screenSize }

// screenIsShown reports whether drawing goes to the screen, and not to the sprite sheet, say.
func (w *ramWatch) screenIsShown() bool { return w.RAM.Resolve(addrScreen) == addrScreen }

// wouldPaint rehearses a drawing call on the watched bits turned over, and says whether it changed
// them. Together with a change in the real call, that catches every colour.
func (w *ramWatch) wouldPaint(name string, f lua.Native, a lua.Args) bool {
	switch text := a.At(0); {
	case !w.screenIsShown():
		return false
	case name == "print" && (a.Count() < 3 || text.Type() == lua.TypeString && hasControlCodes(a.Bytes(text))):
		return w.rehearseAnything(f, a) // it may scroll, poke, play or wait
	default:
		return w.rehearseClipped(f, a)
	}
}

func (w *ramWatch) rehearse(f lua.Native, a lua.Args) (paints bool) {
	w.RAM[w.addr] ^= w.mask
	turned := w.RAM[w.addr] & w.mask
	w.vm.Unmetered(func() { f(a) })
	return w.RAM[w.addr]&w.mask != turned
}

func (w *ramWatch) rehearseAnything(f lua.Native, a lua.Args) (paints bool) {
	saved, output := w.machine, w.output
	w.output = silence{}
	paints = w.rehearse(f, a)
	w.machine, w.output = saved, output
	return paints
}

// rehearseClipped narrows the clipping to the watched byte, which is cheap to do and to undo.
func (w *ramWatch) rehearseClipped(f lua.Native, a lua.Args) (paints bool) {
	state := (*[drawStateSize]byte)(w.RAM[addrDrawState:])
	saved, hidden, overshoot := *state, w.Hidden, w.overshoot
	// A line is clipped differently on the rectangle's very edge, so leave room above and to the left.
	x, y := byte((w.addr-addrScreen)%64*2), byte((w.addr-addrScreen)/64)
	clip := (*[4]byte)(w.RAM[addrClip:])
	*clip = [4]byte{max(clip[0], max(x, 2)-2), max(clip[1], max(y, 1)-1), min(clip[2], x+2), min(clip[3], y+1)}
	row, rowAbove := (*[2]byte)(w.RAM[w.addr-1:]), (*[2]byte)(w.RAM[w.addr-65:])
	here, above := *row, *rowAbove
	paints = w.rehearse(f, a)
	*row, *rowAbove, *state, w.Hidden, w.overshoot = here, above, saved, hidden, overshoot
	return paints
}

func hasControlCodes(text []byte) bool {
	return slices.ContainsFunc(text, func(c byte) bool { return c < 16 })
}
