package console

import "github.com/playhead-dev/playhead/plugins/pico8/lua"

func (c *Console) printFunctions() functions { return functions{"print": c.print} }

// printHelpers are for prelude_print.lua.
func (c *Console) printHelpers() functions { return functions{"resume_print": c.resumePrint} }

func (c *Console) print(a lua.Args) lua.Value {
	switch {
	case a.Count() == 0:
		return lua.None
	case a.HasToString():
		return a.AgainWithString("print")
	case a.Count() < 3:
		c.penFrom(a, 1)
		c.StartPrint(a.Int(1))
	default:
		c.penFrom(a, 3)
		c.StartPrintAt(a.Int(1), a.Int(2), a.Int(3))
	}
	if frames := c.printUntilWait(a); frames > 0 {
		// The text waits on the Lua stack, where a snapshot finds it. Such a print returns nothing.
		return a.Delegate("finish_print", a.At(0), lua.Int(frames))
	}
	x, y := c.PrintExtent()
	return a.Return(lua.Int(x), lua.Int(y))
}

// resumePrint goes on after a wait, and returns the frames of the next one.
func (c *Console) resumePrint(a lua.Args) lua.Value { return lua.Int(c.printUntilWait(a)) }

// printUntilWait prints more of the first argument. It returns 0 when there is none left.
func (c *Console) printUntilWait(a lua.Args) (frames int) {
	const soundCost = 32
	var text []byte
	if v := a.At(0); v.Type() == lua.TypeString {
		text = a.Bytes(v)
	} else {
		c.text = a.AppendString(c.text[:0], v)
		text = c.text
	}
	for {
		pause, done := c.Print(text)
		c.drawn(a)
		if pause.Sound != nil {
			a.Charge(soundCost + len(pause.Sound))
			c.sound.PlayText(c.soundRAM(), pause.Sound)
		}
		if done || pause.Frames > 0 || a.Unspent() < 0 {
			return pause.Frames
		}
	}
}
