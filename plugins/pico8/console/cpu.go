package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// cyclesPerSecond is the speed of PICO-8's CPU.
const cyclesPerSecond = 1 << 23

// callCycles is [lua.Library.Cycles] for the console's functions, measured on PICO-8 0.2.7.
var callCycles = map[string]int{
	"peek": -2, "peek2": -2, "peek4": -2, "poke": -2, "poke2": -2, "poke4": -2, "print": 70,
	"_menuitem": -1,
}

// shareOfFrame returns cycles as stat(1) tells them: 1 is all of a frame's time.
func (c *Console) shareOfFrame(cycles int) fixed.Num {
	return fixed.Num(min(cycles*c.fps<<16/cyclesPerSecond, int(fixed.Max)))
}

// CPU returns the share of its time that the last frame would have taken on PICO-8.
func (c *Console) CPU() fixed.Num {
	total, _ := c.vm.Cycles()
	if c.loop.isTimed { // the frame ended because its time was up
		return min(c.shareOfFrame(total), fixed.One)
	}
	return c.shareOfFrame(total)
}

// maxOverrun bounds the work of catching up after a frame that took very long.
const maxOverrun = 600

// catchUp lets pass the extra frames of real time that PICO-8 would have needed for the last one.
// The sound plays on through them, and held buttons come nearer to repeating.
func (c *Console) catchUp() {
	c.runLate()
	for range c.lateFrames() {
		c.readButtons()
	}
	c.overshoot, c.ranLate = 0, 0
}

func (c *Console) lateFrames() int {
	total, _ := c.vm.Cycles()
	return min(c.shareOfFrame(total-c.overshoot).Int(), maxOverrun)
}

// runLate brings the sound and the display to this point of a frame that may be running late. It goes
// before what they depend on, so that music started at the end of a slow _init starts at its first note.
func (c *Console) runLate() {
	frame := ticksPerSecond / c.fps
	for late := c.lateFrames() * frame; c.ranLate < late; c.ranLate += frame {
		c.sound.Advance(c.soundRAM(), frame, c.synthesiser)
		c.Show(c.fps)
	}
}

func (c *Console) soundNow() *sound.Sequencer {
	c.runLate()
	return &c.sound
}

// longCall is the cycles from which it is worth knowing whether a call overshot a frame.
const longCall = 2048

// spend counts the cycles of a call that may be long. PICO-8 lets a call finish when a frame's time
// runs out during it, and then starts the next frame's time afresh.
func (c *Console) spend(cycles int) {
	if c.vm.Spend(cycles); cycles > longCall {
		total, _ := c.vm.Cycles()
		frame, used := cyclesPerSecond/c.fps, total-c.overshoot
		if used/frame > (used-cycles)/frame {
			c.overshoot += used - (used-cycles)/frame*frame - frame
		}
	}
}
