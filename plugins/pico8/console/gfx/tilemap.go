package gfx

import "image"

const defaultMapPage = 0x20

// tilemap says where the map lies. Below addrUpper it runs from 0x2000 to 0x3fff,
// whose second half stands for 0x1000..0x1fff, the lower half of the sprite sheet.
type tilemap struct{ start, width, height int }

func (r *RAM) tilemap() tilemap {
	page, width, end := int(r[addrMapPage]), int(r[addrMapWidth]-1)+1, 0x4000
	switch {
	case page == defaultMapPage && width == 128:
		return tilemap{defaultMapPage << 8, 128, 64}
	case page >= addrUpper>>8:
		end = len(r)
	case page>>4 == 1:
		page += 0x20
	case page < 0x10 || page >= 0x40:
		page = defaultMapPage
	}
	return tilemap{page << 8, width, (end - page<<8) / width}
}

func (m tilemap) has(x, y int) bool { return uint(x) < uint(m.width) && uint(y) < uint(m.height) }

func (m tilemap) addr(x, y int) uint16 {
	addr := uint16(m.start + y*m.width + x)
	if addr>>12 == 3 {
		return addr - 0x2000
	}
	return addr
}

func (m tilemap) at(r *RAM, x, y int) int {
	if m.has(x, y) {
		return int(r[m.addr(x, y)])
	}
	return r.outside(addrOutsideMap)
}

// MapSize returns the size of the map in cells.
func (r *RAM) MapSize() (w, h int) {
	m := r.tilemap()
	return m.width, m.height
}

// Mget returns the tile in a cell of the map.
func (r *RAM) Mget(x, y int) int { return r.tilemap().at(r, x, y) }

// Mset puts a tile in a cell of the map. It is not exact for a cell in the sprite sheet, once the map or
// the sheet has moved: PICO-8 keeps two copies of those bytes, and then lets them part.
func (r *RAM) Mset(x, y, tile int) (exact bool) {
	m := r.tilemap()
	if !m.has(x, y) {
		return true
	}
	addr := m.addr(x, y)
	r[addr] = byte(tile)
	return addr >= bitmapBytes || m.start == defaultMapPage<<8 && r[addrSheetPage] == addrSheet>>8
}

// shows reports whether map and tline draw a tile: any flag among the layers will do.
func (r *RAM) shows(tile, layers int) bool {
	return (tile != 0 || r.option(optionDrawTileZero)) && (layers == 0 || int(r[addrFlags+tile&255])&layers != 0)
}

// Map draws w by h cells of the map, from (cellX, cellY), at (x, y).
func (d *Device) Map(cellX, cellY, x, y, w, h, layers int) {
	r := &d.RAM
	x, y = r.toScreen(x, y)
	visible := sized(x, y, w*8, h*8).within(r.clip())
	if visible.empty() {
		return
	}
	var s stamp
	if s.load(r); !s.plain {
		s.loadInk(r)
	}
	d.work += s.work(visible.area())
	x, y = x-cellX*8, y-cellY*8 // where cell (0, 0) would be
	cells := image.Rect((visible.left-x)>>3, (visible.top-y)>>3, (visible.right-x+7)>>3, (visible.bottom-y+7)>>3)
	tiles := r.tilemap()
	for row := cells.Min.Y; row < cells.Max.Y; row++ {
		for column := cells.Min.X; column < cells.Max.X; column++ {
			if tile := tiles.at(r, column, row); r.shows(tile, layers) {
				s.tile(tile, x+column*8, y+row*8)
				d.cycles += spritePixelCycles * sized(x+column*8, y+row*8, 8, 8).within(visible).area()
			}
		}
	}
	d.noteCells(cells.Intersect(image.Rect(0, 0, tiles.width, tiles.height)))
}

func (d *Device) noteCells(cells image.Rectangle) {
	if d.cellsStale && !cells.Empty() {
		d.cells, d.cellsStale = image.Rectangle{}, false
	}
	d.cells = d.cells.Union(cells)
}

// DrawnCells returns the smallest rectangle around the cells that were on screen
// in the last frame that drew the map. It is empty until there is such a frame.
func (d *Device) DrawnCells() image.Rectangle { return d.cells }
