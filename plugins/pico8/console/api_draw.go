package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

func (c *Console) drawFunctions() functions {
	return functions{
		"cls": c.cls, "pset": c.pset, "pget": c.pget, "line": c.line,
		"rect": c.rect(gfx.Outlined), "rectfill": c.rect(gfx.Filled),
		"rrect": c.rrect(gfx.Outlined), "rrectfill": c.rrect(gfx.Filled),
		"circ": c.circ(gfx.Outlined), "circfill": c.circ(gfx.Filled),
		"oval": c.oval(gfx.Outlined), "ovalfill": c.oval(gfx.Filled),
	}
}

// drawn charges for the drawing that a function has done, and returns no values.
func (c *Console) drawn(a lua.Args) lua.Value {
	const setUp, pixelsPerUnit = 4, 16
	a.Charge(setUp + c.TakeWork()/pixelsPerUnit)
	c.spend(c.TakeCycles())
	c.loop.did |= drew
	return lua.None
}

// penFrom sets the pen from an optional last argument. A nil there is colour 0.
func (c *Console) penFrom(a lua.Args, i int) {
	if i < a.Count() {
		c.SetPen(a.Num(i))
	}
}

// styleFrom returns a shape's style, which its colour argument may invert.
func (c *Console) styleFrom(a lua.Args, i int, style gfx.Style) gfx.Style {
	if style == gfx.Filled && i < a.Count() {
		return c.FillStyle(a.Num(i))
	}
	return style
}

func (c *Console) cls(a lua.Args) lua.Value {
	c.Cls(a.Int(0))
	return c.drawn(a)
}

func (c *Console) pget(a lua.Args) lua.Value {
	if a.Count() < 2 {
		return lua.Int(0)
	}
	return lua.Int(c.Pget(a.Int(0), a.Int(1)))
}

// pset returns 0, as rect and rectfill do.
func (c *Console) pset(a lua.Args) lua.Value {
	if a.Count() >= 2 {
		c.penFrom(a, 2)
		c.Pset(a.Int(0), a.Int(1))
	}
	return lua.Int(0)
}

func (c *Console) line(a lua.Args) lua.Value {
	switch a.Count() {
	case 0, 1:
		c.penFrom(a, 0)
		c.BreakLine()
	case 2, 3:
		c.penFrom(a, 2)
		c.LineTo(a.Int(0), a.Int(1))
	default:
		c.penFrom(a, 4)
		c.Line(a.Int(0), a.Int(1), a.Int(2), a.Int(3))
	}
	return c.drawn(a)
}

func (c *Console) rect(style gfx.Style) lua.Native {
	return func(a lua.Args) lua.Value {
		c.penFrom(a, 4)
		c.Rect(a.Int(0), a.Int(1), a.Int(2), a.Int(3), c.styleFrom(a, 4, style))
		c.drawn(a)
		return lua.Int(0)
	}
}

func (c *Console) rrect(style gfx.Style) lua.Native {
	return func(a lua.Args) lua.Value {
		c.penFrom(a, 5)
		c.RoundRect(a.Int(0), a.Int(1), a.Int(2), a.Int(3), a.Int(4), c.styleFrom(a, 5, style))
		return c.drawn(a)
	}
}

func (c *Console) circ(style gfx.Style) lua.Native {
	return func(a lua.Args) lua.Value {
		radius := numOr(a, 2, 4*fixed.One)
		// These calls do not even set the pen.
		if a.Count() < 2 || radius < 0 && style == gfx.Outlined {
			return lua.None
		}
		c.penFrom(a, 3)
		c.Circle(a.Int(0), a.Int(1), radius, c.styleFrom(a, 3, style))
		return c.drawn(a)
	}
}

func (c *Console) oval(style gfx.Style) lua.Native {
	return func(a lua.Args) lua.Value {
		c.penFrom(a, 4)
		c.Oval(a.Int(0), a.Int(1), a.Int(2), a.Int(3), c.styleFrom(a, 4, style))
		return c.drawn(a)
	}
}

// numOr is Num with a default for an argument that is left out. A nil is still 0.
func numOr(a lua.Args, i int, absent fixed.Num) fixed.Num {
	if i < a.Count() {
		return a.Num(i)
	}
	return absent
}
