package console

import (
	"fmt"
	"slices"
)

// PICO-8 shows the screen and reads the buttons by the clock, so a cart need never flip. Here a
// frame lasts until its flip, however slow it is. Only once it is known that none is coming do frames
// end by the cart's CPU time: the loop is then timed. So a frame that can finish is never cut short.

// loop is what is known of the code that has run since the last flip.
type loop struct {
	// did is what it has done since it was last looked at.
	did deeds
	// looks counts those looks, and turns the turns that it has left to come back to Console.lap.
	looks, turns int
	isTimed      bool
	// cycles is the CPU time of the timed frames so far.
	cycles int
	// owed is the frames of a wait that have yet to pass.
	owed int
}

type deeds uint8

const (
	readTime deeds = 1 << iota
	readDate
	readInput
	readUnsteady // something that changes even inside a frame, such as stat(1)
	waited       // in print or yield
	drew
)

const (
	// firstLook is a frame's time. Each later look comes after four times as long.
	firstLook = cyclesPerSecond / 30
	// lapTurns is the most turns of any loops that make one lap.
	lapTurns = 256
	// timedLook is how finely a timed frame is measured.
	timedLook = 2048
)

// watchForLoop goes before each run of Lua.
func (c *Console) watchForLoop() {
	if c.vm.Patience = timedLook; !c.loop.isTimed {
		c.vm.Patience, c.loop = firstLook, loop{}
	}
	c.loop.did = 0
}

// interrupted is called from time to time in a long frame, and may end it.
func (c *Console) interrupted() (endsFrame bool) {
	total, _ := c.vm.Cycles()
	switch {
	case c.previewing:
		return false
	case !c.loop.isTimed:
		if !c.isEndless() {
			return false
		}
		c.beginTiming()
	case total < cyclesPerSecond/c.fps && c.loop.owed == 0 && !c.vm.IsSpent():
		c.vm.InterruptIn(timedLook)
		return false
	case !c.isPurposeful():
		c.loop = loop{}
		c.vm.InterruptIn(firstLook)
		return false
	}
	c.loop.cycles += total
	c.overshoot = total // the frame is not late
	c.endLoopFrame()
	return true
}

// isPurposeful tells a loop that PICO-8 would show running from a hang.
func (c *Console) isPurposeful() bool {
	const changesAnywhere = readDate | readInput | waited
	switch did := c.loop.did; {
	case c.inMainLoop: // where PICO-8 moves no time and shows no drawing before the frame ends
		return did&changesAnywhere != 0
	case did&(changesAnywhere|readTime) != 0:
		return true
	case c.vm.InEpilogue(): // in _init
		return did&drew != 0 && !c.program.hasCallbacks
	default:
		return !c.program.hasCallbacks || slices.ContainsFunc(c.RAM[addrScreen:addrScreen+screenSize], func(b byte) bool { return b != 0 })
	}
}

// isEndless reports whether a purposeful loop is known not to end its frame. If not, it arranges the next look.
func (c *Console) isEndless() bool {
	// Once a cart is known for such loops, it is believed after this many looks: half a second.
	const looksForTrust = 2
	l := &c.loop
	switch {
	case c.vm.IsSpent():
		return c.isPurposeful()
	case l.turns > 0:
		if c.hasLapped() && c.isPurposeful() {
			return true
		}
		l.turns--
	case !c.isPurposeful():
	case c.hasNoWayOut() || c.looped > 0 && l.looks >= looksForTrust:
		return true
	case l.looks > 0:
		c.Save(&c.lap)
		l.turns, l.did = lapTurns, 0
	}
	if l.turns > 0 {
		c.vm.InterruptIn(0)
	} else {
		l.did = 0
		c.vm.InterruptIn(3 * firstLook << (2 * l.looks))
		l.looks++
	}
	return false
}

func (c *Console) hasNoWayOut() bool { return !c.program.canEndFrame && !c.vm.CanFinish() }

// hasLapped reports whether all that the cart can see is as it was, so that it can only go round again.
func (c *Console) hasLapped() bool {
	was := &c.lap.machine
	return c.loop.did&readUnsteady == 0 && c.vm.IsAsIn(&c.lap.lua) && c.RAM == was.RAM &&
		c.input.repeatIn == was.input.repeatIn && c.input.keyboard.typed == was.input.keyboard.typed
}

func (c *Console) beginTiming() {
	c.loop = loop{isTimed: true, did: c.loop.did}
	at := c.program.place(c.vm.Stack())
	c.output.Warn(fmt.Sprintf("%s:%d loops without flip(), so frames end by the clock there", at.File, at.Line))
}

// endLoopFrame lets a frame's time pass where there was no flip.
func (c *Console) endLoopFrame() {
	frame := ticksPerSecond / c.fps
	if c.looped += frame; !c.inMainLoop {
		c.ticks += frame
	}
	c.loop.owed = max(c.loop.owed-1, 0)
	c.Flip(c.fps)
}

// waitInLoop has a wait in a timed loop take real frames, from the loop's next turn. It reports false
// for any other wait.
func (c *Console) waitInLoop(frames int) bool {
	const pictureCost = 2000
	c.loop.did |= waited
	if c.vm.IsEvaluating() || c.previewing {
		return false
	}
	if !c.loop.isTimed && c.waited == 0 && c.hasNoWayOut() {
		c.beginTiming()
	}
	if c.loop.isTimed {
		c.loop.owed += frames
		c.holdPicture()
		c.vm.Charge(pictureCost)
		c.vm.InterruptIn(0)
	}
	return c.loop.isTimed
}
