package pico8

import (
	"image"

	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
)

const (
	tileSize     = 1 << tileShift
	tilesPerRow  = gfx.Size / tileSize
	mapColumns   = 128
	mapRows      = 64
	ownMapRows   = 32
	spritesView  = "sprites"
	wholeMapView = "map"
)

func (*builtin) Views() []string { return []string{spritesView, wholeMapView} }

// View draws memory as it is now, in the standard colours.
func (g *builtin) View(name string) image.Image {
	if name == spritesView {
		return g.drawTiles(tilesPerRow, tilesPerRow, func(column, row int) int { return row*tilesPerRow + column })
	}
	rows := ownMapRows
	for row := ownMapRows; row < mapRows; row++ { // the lower half may be sprites, and mostly is empty
		for column := range mapColumns {
			if g.RAM.Mget(column, row) != 0 {
				rows = mapRows
			}
		}
	}
	return g.drawTiles(mapColumns, rows, func(column, row int) int {
		if tile := g.RAM.Mget(column, row); tile != 0 {
			return tile
		}
		return -1
	})
}

// drawTiles leaves black where the tile is negative.
func (g *builtin) drawTiles(columns, rows int, tileAt func(column, row int) int) image.Image {
	shown := image.NewPaletted(image.Rect(0, 0, columns*tileSize, rows*tileSize), g.screen.Palette)
	for y := range shown.Rect.Max.Y {
		for x := range shown.Rect.Max.X {
			if tile := tileAt(x/tileSize, y/tileSize); tile >= 0 {
				shown.SetColorIndex(x, y, uint8(g.RAM.Sget(tile%tilesPerRow*tileSize+x%tileSize, tile/tilesPerRow*tileSize+y%tileSize)))
			}
		}
	}
	return shown
}
