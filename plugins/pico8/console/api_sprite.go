package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

func (c *Console) spriteFunctions() functions {
	return functions{
		"sget": c.sget, "sset": c.sset, "fget": c.fget, "fset": c.fset, "mget": c.mget, "mset": c.mset,
		"spr": c.spr, "sspr": c.sspr, "map": c.drawMap, "tline": c.tline,
	}
}

func (c *Console) sget(a lua.Args) lua.Value { return lua.Int(c.RAM.Sget(a.Int(0), a.Int(1))) }

func (c *Console) sset(a lua.Args) lua.Value {
	c.RAM.Sset(a.Int(0), a.Int(1), a.IntOr(2, c.Pen()))
	return lua.None
}

func (c *Console) mget(a lua.Args) lua.Value { return lua.Int(c.RAM.Mget(a.Int(0), a.Int(1))) }

func (c *Console) mset(a lua.Args) lua.Value {
	if exact := c.RAM.Mset(a.Int(0), a.Int(1), a.Int(2)); !exact {
		c.unsupported("mset where the map shares the sprite sheet, after either was moved: the sheet may differ from PICO-8's")
	}
	return lua.None
}

// flagBit returns the mask of a sprite flag. One outside 0..7 selects none.
func flagBit(flag int) int { return 1 << uint(flag) & 0xff }

func (c *Console) fget(a lua.Args) lua.Value {
	switch flags := c.RAM.Fget(a.Int(0)); a.Count() {
	case 0:
		return lua.None
	case 1:
		return lua.Int(flags)
	default:
		return lua.Bool(flags&flagBit(a.Int(1)) != 0)
	}
}

func (c *Console) fset(a lua.Args) lua.Value {
	ram, n := &c.RAM, a.Int(0)
	switch {
	case a.Count() < 2:
	case a.Count() == 2:
		ram.Fset(n, a.Int(1))
	case a.Bool(2):
		ram.Fset(n, ram.Fget(n)|flagBit(a.Int(1)))
	default:
		ram.Fset(n, ram.Fget(n)&^flagBit(a.Int(1)))
	}
	return lua.None
}

func (c *Console) spr(a lua.Args) lua.Value {
	w, h := 8, 8
	if a.Count() > 3 {
		w, h = int(a.Num(3)>>13), int(a.Num(4)>>13) // sprites to pixels
	}
	c.Spr(a.Int(0), a.Int(1), a.Int(2), w, h, a.Bool(5), a.Bool(6))
	return c.drawn(a)
}

func (c *Console) sspr(a lua.Args) lua.Value {
	across := gfx.Stretch{From: a.Int(0), FromSize: a.Int(2), To: a.Int(4), ToSize: a.Int(2), Flip: a.Bool(8)}
	down := gfx.Stretch{From: a.Int(1), FromSize: a.Int(3), To: a.Int(5), ToSize: a.Int(3), Flip: a.Bool(9)}
	if a.Count() > 6 {
		across.ToSize, down.ToSize = a.Int(6), a.Int(7)
	}
	c.Sspr(across, down)
	return c.drawn(a)
}

// drawMap is the one function that takes a nil as a size left out.
func (c *Console) drawMap(a lua.Args) lua.Value {
	w, h := c.RAM.MapSize()
	if a.At(4) != lua.Nil {
		w = a.Int(4)
	}
	if a.At(5) != lua.Nil {
		h = a.Int(5)
	}
	c.Map(a.Int(0), a.Int(1), a.Int(2), a.Int(3), w, h, a.Int(6))
	return c.drawn(a)
}

func (c *Console) tline(a lua.Args) lua.Value {
	if a.Count() < 2 {
		old := c.TextureBits()
		c.SetTextureBits(a.IntOr(0, old))
		return lua.Int(old)
	}
	texture := gfx.Texture{X: a.Num(4), Y: a.Num(5), DX: numOr(a, 6, fixed.One/8), DY: a.Num(7), Layers: a.Int(8)}
	c.Tline(a.Int(0), a.Int(1), a.Int(2), a.Int(3), texture)
	return c.drawn(a)
}
