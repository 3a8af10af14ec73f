package console

import "github.com/playhead-dev/playhead/plugins/pico8/lua"

func (c *Console) printFunctions() functions { return functions{"print": c.print} }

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
	if waited := c.printText(a); waited {
		return lua.None
	}
	x, y := c.PrintExtent()
	return a.Return(lua.Int(x), lua.Int(y))
}

// printText prints the first argument, with its sounds and its waits.
func (c *Console) printText(a lua.Args) (waited bool) {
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
			channel, _ := c.soundNow().PlayText(c.soundRAM(), pause.Sound)
			c.reportEffect(channel)
		}
		if pause.Frames > 0 {
			c.wait(pause.Frames)
			waited = true
		}
		if done || a.Unspent() < 0 {
			return waited
		}
	}
}
