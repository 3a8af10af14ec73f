package console

import (
	"image"
	"image/color"

	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

type pixels = [gfx.Size * gfx.Size]uint8

// NewScreen returns a picture for [Console.Picture] to fill.
func NewScreen() *image.Paletted {
	palette := make(color.Palette, len(gfx.Palette))
	for i, c := range gfx.Palette {
		palette[i] = c
	}
	return image.NewPaletted(image.Rect(0, 0, gfx.Size, gfx.Size), palette)
}

// Picture writes what the display shows.
func (c *Console) Picture(screen *image.Paletted) {
	if picture := (*pixels)(screen.Pix); c.menu.isOpen {
		c.drawMenu(picture)
	} else {
		c.shown(picture)
	}
}

// shown writes the cart's own picture.
func (c *Console) shown(picture *pixels) {
	if c.still != nil {
		*picture = *c.still
	} else {
		c.whenDrawn(func() { c.Device.Picture(picture) })
	}
}

// holdPicture keeps what the display shows now, whatever is drawn in the rest of the frame.
func (c *Console) holdPicture() {
	c.still = new(pixels)
	c.Device.Picture(c.still)
}

// CellsOnScreen returns the cells of the map that were last drawn. It is empty until some are.
func (c *Console) CellsOnScreen() (cells image.Rectangle) {
	c.whenDrawn(func() { cells = c.DrawnCells() })
	return cells
}

// whenDrawn lets look see the screen. Before the first frame, that is what a first _draw leaves on a
// throwaway copy; if that fails, the screen as boot left it.
func (c *Console) whenDrawn(look func()) {
	drew := false
	if c.undrawn && c.State() == Ready {
		c.aside(func() {
			if drew = c.preview(); drew {
				look()
			}
		})
	}
	if !drew {
		look()
	}
}

// preview runs the first _draw, and reports whether that went well. It is only for a throwaway copy.
func (c *Console) preview() bool {
	c.previewing, c.vm.Budget = true, observerBudget
	return c.vm.Run() == lua.Suspended
}
