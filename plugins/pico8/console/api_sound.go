package console

import (
	"fmt"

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
	c.reportEffect(channel)
	return lua.Int(channel)
}

func (c *Console) music(a lua.Args) lua.Value {
	a.Charge(20)
	a.Spend(8)
	c.soundNow().Music(c.soundRAM(), a.Int(0), a.Int(1), a.Int(2))
	if pattern, plays := c.sound.Pattern(); plays && a.Int(0) != -1 {
		c.output.Played(musicNames[pattern])
	}
	return lua.None
}

// reportEffect is for the channel that a call has just started an sfx on, if any.
func (c *Console) reportEffect(channel int) {
	if channel != sound.NoChannel {
		c.output.Played(sfxNames[c.sound.Effect(channel)])
	}
}

// These are made once, so that a frame allocates nothing.
var sfxNames, musicNames = numbered("sfx"), numbered("music")

func numbered(kind string) (names [sound.Count]string) {
	for i := range names {
		names[i] = fmt.Sprint(kind, " ", i)
	}
	return names
}

// Listen says whether the sound is made from now on.
func (c *Console) Listen(isHeard bool) {
	if !isHeard {
		c.synthesiser = nil
	} else if c.synthesiser == nil {
		c.synthesiser = &sound.Synthesiser{}
	}
}

// TakeSamples returns the sound that has been made since it was last called. Someone must be listening.
func (c *Console) TakeSamples() []int16 { return c.synthesiser.Take() }

// rest is the sound of a frame in which the cart stands still.
func (c *Console) rest() {
	if c.synthesiser != nil {
		c.synthesiser.Rest(ticksPerSecond / c.fps)
	}
}
