package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// drawStateFunctions set the draw state. Each returns what it replaced.
func (c *Console) drawStateFunctions() functions {
	return functions{
		"color": c.color, "cursor": c.cursor, "camera": c.camera, "clip": c.clip,
		"pal": c.pal, "palt": c.palt, "fillp": c.fillp,
	}
}

func (c *Console) color(a lua.Args) lua.Value {
	old := c.Pen()
	c.SetPen(numOr(a, 0, gfx.DefaultPen*fixed.One))
	return lua.Int(old)
}

func (c *Console) cursor(a lua.Args) lua.Value {
	x, y := c.Cursor()
	pen := c.Pen()
	c.SetCursor(a.Int(0), a.Int(1))
	c.penFrom(a, 2)
	return a.Return(lua.Int(x), lua.Int(y), lua.Int(pen))
}

func (c *Console) camera(a lua.Args) lua.Value {
	x, y := c.Camera()
	c.SetCamera(a.Int(0), a.Int(1))
	return a.Return(lua.Int(x), lua.Int(y))
}

func (c *Console) clip(a lua.Args) lua.Value {
	x, y, w, h := c.Clip()
	if a.Count() < 4 {
		c.ResetClip()
	} else {
		c.SetClip(a.Int(0), a.Int(1), a.Int(2), a.Int(3), a.Bool(4))
	}
	return a.Return(lua.Int(x), lua.Int(y), lua.Int(w), lua.Int(h))
}

func (c *Console) pal(a lua.Args) lua.Value {
	const allPalettes = -1
	switch first := a.At(0); {
	case first.Type() == lua.TypeTable:
		c.runLate()
		c.palFromTable(a, first, a.Int(1))
	case a.Count() >= 2:
		if a.Count() > 2 {
			c.runLate()
		}
		return lua.Int(c.SetPalette(a.Int(0), a.Int(1), a.Int(2)))
	case first.IsNumber() && a.Int(0) != allPalettes:
		c.ResetPalette(a.Int(0))
	default:
		c.ResetPalettes()
	}
	return lua.None
}

func (c *Console) palFromTable(a lua.Args, table lua.Value, which int) {
	a.Charge(a.Room(table))
	for from, value := range a.Entries(table) {
		a.Spend(4)
		if from.IsNumber() {
			to, _ := a.ToNumber(value)
			c.SetPalette(from.Num().Int(), to.Int(), which)
		}
	}
}

func (c *Console) palt(a lua.Args) lua.Value {
	if a.Count() >= 2 {
		return lua.Bool(c.SetTransparent(a.Int(0), a.Bool(1)))
	}
	return lua.Int(int(c.SetTransparency(uint16(a.IntOr(0, gfx.DefaultTransparency)))))
}

func (c *Console) fillp(a lua.Args) lua.Value { return lua.Number(c.SetPattern(a.Num(0))) }
