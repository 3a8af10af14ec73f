package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

func (c *Console) soundRAM() *[MemorySize]byte { return (*[MemorySize]byte)(&c.RAM) }

func (c *Console) soundFunctions() functions { return functions{"sfx": c.sfx, "music": c.music} }

func (c *Console) sfx(a lua.Args) lua.Value {
	if a.Count() == 0 {
		return lua.None
	}
	a.Charge(20)
	a.Spend(8)
	channel := c.soundNow().Sfx(c.soundRAM(), a.Int(0), a.IntOr(1, -1), a.Int(2), a.Int(3))
	if channel == sound.NoResult {
		return lua.None
	}
	return lua.Int(channel)
}

func (c *Console) music(a lua.Args) lua.Value {
	a.Charge(20)
	a.Spend(8)
	c.soundNow().Music(c.soundRAM(), a.Int(0), a.Int(1), a.Int(2))
	return lua.None
}
