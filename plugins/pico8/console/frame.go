package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

const (
	ticksPerSecond = 60
	// startTicks is the time that a cart's first line sees.
	startTicks = 2
	// startCost is charged for each start of a cart, so that one that only restarts is an endless loop.
	startCost = 200_000
)

// Step runs one frame. It does nothing unless the console is [Ready].
func (c *Console) Step(input Input) {
	if c.State() != Ready {
		return
	}
	c.undrawn = false
	if c.frame++; c.menu.isOpen {
		if runs := c.workMenu(input); !runs {
			c.rest()
			return
		}
	} else {
		c.catchUp()
		c.input.take(input)
		c.menu.isAsked = c.menu.isAsked || c.input.fresh&pauseButton != 0
	}
	c.beginFrame()
	if c.loop.owed > 0 {
		c.endLoopFrame()
		c.afterFrame()
		return
	}
	c.still = nil
	if c.resetIn--; c.resetIn == 0 {
		c.next = &launch{program: c.program}
	}
	c.runFrame()
}

// beginFrame does what the hardware does between two frames.
func (c *Console) beginFrame() {
	c.readButtons()
	c.sound.Advance(c.soundRAM(), ticksPerSecond/c.fps, c.synthesiser)
}

// passFrame begins one of PICO-8's frames in the middle of one of ours.
func (c *Console) passFrame() {
	c.catchUp()
	c.vm.RestartCycles()
	c.beginFrame()
}

// runFrame runs Lua to a break or to the end of the frame, through any carts that start on the way.
func (c *Console) runFrame() {
	for c.vm.Budget = c.config.budget; ; c.vm.Budget = c.vm.Unspent() - startCost {
		if c.next != nil {
			c.start(*c.next)
		}
		if c.vm.Status() == lua.Suspended {
			c.watchForLoop()
		}
		status := c.vm.Run()
		for status == lua.Paused && c.debugger != nil && !c.debugger.wantsBreak() {
			status = c.vm.Run()
		}
		if status != lua.Suspended || c.next == nil && !c.callChosen() {
			break
		}
	}
	if c.vm.Budget = c.config.budget; c.vm.Status() != lua.Paused {
		if !c.isStarting && !c.booting && !c.loop.isTimed {
			c.peaks.ranFrame(c.frame, c.CPU(), c.output)
		}
		c.afterFrame()
	}
}

func (c *Console) afterFrame() {
	c.booting, c.isStarting = false, false
	c.reportRegisters()
	c.settleMenu()
}

func (c *Console) frameFunctions() functions {
	now := func(lua.Args) lua.Value {
		c.loop.did |= readTime
		c.asked.isUnsteady = true
		return lua.Number(fixed.Num(c.ticks << 16 / ticksPerSecond))
	}
	return functions{
		"flip": c.flip, "__flip": c.flip, "yield": c.yield, "time": now, "t": now, "_set_fps": c.setFPS,
		// These steer a host that shows unfinished frames and skips late ones. This one does neither.
		"holdframe": ignore, "_startframe": ignore, "_mark_cpu": ignore, "_update_framerate": ignore,
		"_set_mainloop_exists": ignore,
	}
}

func (c *Console) flip(a lua.Args) lua.Value {
	c.endFrame()
	return a.Suspend()
}

func (c *Console) endFrame() {
	c.runLate()
	c.ticks += ticksPerSecond / c.fps
	c.waited, c.loop, c.still = 0, loop{}, nil
	c.Flip(c.fps)
}

// wait lets real time pass inside a frame. The sound plays on and held buttons come nearer to
// repeating, but only flip ends a frame and moves time().
func (c *Console) wait(frames int) {
	const frameCost, patience = 60, 60 * ticksPerSecond
	if c.waitInLoop(frames) {
		return
	}
	for range frames {
		c.vm.Charge(frameCost)
		c.Flip(c.fps)
		c.passFrame()
		before := c.waited
		if c.waited += ticksPerSecond / c.fps; before < patience && c.waited >= patience {
			c.unsupported("a minute of waiting in print or yield: only flip() ends a frame")
		}
	}
}

// yield outside a coroutine waits for the display.
func (c *Console) yield(a lua.Args) lua.Value {
	if !a.InsideCoroutine() {
		c.wait(1)
	}
	return a.Yield()
}

func (c *Console) setFPS(a lua.Args) lua.Value {
	switch c.fps = a.Int(0); c.fps {
	case 15, 30, 60:
	default:
		c.unsupported("_set_fps(%d): the rates are 15, 30 and 60", c.fps)
		c.fps = 30
	}
	return lua.None
}

// enterMainLoop takes the time of one frame. Only frame 0 ends here: a cart that has flipped
// already, or was started by another, goes straight on to its first update.
func (c *Console) enterMainLoop(a lua.Args) lua.Value {
	c.runLate()
	c.fps, c.isStarting, c.inMainLoop = 30, false, true
	if a.Bool(0) {
		c.fps = 60
	}
	c.endFrame()
	if c.booting {
		c.undrawn = true
		return a.Suspend()
	}
	c.passFrame()
	return lua.None
}
