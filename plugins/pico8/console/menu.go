package console

import (
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

const (
	addrKeepMenuShut = 0x5f30

	menuSlots   = 5
	longestItem = 16

	leftButton, rightButton, upButton, downButton = 1, 2, 4, 8
	sideButtons                                   = leftButton | rightButton
	// chooseButtons are o, x and pause. A callback is given all three for any of them.
	chooseButtons = 0x70

	volumeSteps, usualVolume = 8, 6
)

// menu is the pause menu. While it is open the cart, its time and its sound stand still.
type menu struct {
	// isAsked means that it opens when this frame ends.
	isAsked, isOpen, showsOptions bool
	cursor                        int
	// behind is the picture that it opened over.
	behind *pixels
	// filters has the buttons that each slot ignores.
	filters [menuSlots + 1]uint8
	// slot is the cart's item that was last chosen, and buttons how, until its callback has returned.
	slot      int
	buttons   uint8
	isCalling bool
	// hasRun means that the cart has run since the menu opened. PICO-8 lets it have one frame
	// before the first callback.
	hasRun bool
	// The options change only what the menu shows.
	isMuted bool
	quieter int
}

// menuEntry is a line of the menu. choose is given the buttons that were pressed on it.
type menuEntry struct {
	gfx.MenuLine
	choose func(buttons uint8)
}

// plainEntry is an entry that left and right do nothing to.
func plainEntry(label string, choose func()) menuEntry {
	return menuEntry{gfx.MenuLine{Label: label}, func(buttons uint8) {
		if buttons&chooseButtons != 0 {
			choose()
		}
	}}
}

func (c *Console) entries() []menuEntry {
	if c.menu.showsOptions {
		return c.optionEntries()
	}
	return c.mainEntries()
}

func (c *Console) mainEntries() []menuEntry {
	m := &c.menu
	entries := []menuEntry{plainEntry("continue", func() { m.isOpen = false })}
	for slot := 1; slot <= menuSlots; slot++ {
		if label := c.itemLabel(slot); label != "" {
			entries = append(entries, menuEntry{gfx.MenuLine{Label: label}, func(buttons uint8) {
				if buttons &^= m.filters[slot]; buttons != 0 {
					m.isOpen, m.slot, m.buttons = false, slot, buttons
				}
			}})
		}
	}
	entries = append(entries,
		plainEntry("options", func() { m.showsOptions, m.cursor = true, 0 }),
		plainEntry("reset cart", func() { m.isOpen, c.next = false, new(c.launch) }))
	if c.breadcrumb != "" {
		entries = append(entries, plainEntry(c.breadcrumb[:min(len(c.breadcrumb), longestItem)], func() { m.isOpen, c.next = false, c.previous }))
	}
	return entries
}

func (c *Console) optionEntries() []menuEntry {
	m := &c.menu
	sound, step, volume := "sound:on", "\x10", usualVolume-m.quieter
	if m.isMuted {
		sound, step = "sound:off", "\x12"
	}
	gauge := strings.Repeat(step, volume) + strings.Repeat("-", volumeSteps-volume)
	return []menuEntry{
		{gfx.MenuLine{Label: sound}, func(uint8) { m.isMuted = !m.isMuted }},
		{gfx.MenuLine{Label: "volume:", Gauge: gauge}, func(buttons uint8) {
			if buttons&sideButtons != 0 {
				volume += int(buttons&rightButton>>1) - int(buttons&leftButton)
				m.isMuted, m.quieter = false, usualVolume-min(max(volume, 0), volumeSteps)
			}
		}},
		plainEntry("controls", func() { c.unsupported("the pause menu's page of controls") }),
		plainEntry("back", func() { m.showsOptions, m.cursor = false, 0 }),
	}
}

// itemField reads _pausemenu[slot][name], and changes nothing.
func (c *Console) itemField(slot int, name string) lua.Value {
	item, _ := c.vm.Index(c.vm.Global("_pausemenu"), lua.Int(slot))
	field, _ := c.vm.Index(item, c.vm.FindString([]byte(name)))
	return field
}

func (c *Console) itemLabel(slot int) string {
	label := c.itemField(slot, "label")
	if label == lua.Nil {
		return ""
	}
	text := c.vm.AppendString(nil, label)
	return string(text[:min(len(text), longestItem)])
}

// menuSlot takes menuitem's index, whose high byte filters buttons. It returns the slot to fill, if any.
func (c *Console) menuSlot(a lua.Args) lua.Value {
	slot := c.menu.slot
	if index := a.At(0); index.IsNumber() {
		if slot = a.Int(0) & 0xff; slot > menuSlots {
			return lua.Nil
		}
		c.menu.filters[slot] = uint8(a.Int(0) >> 8)
	} else if index.IsTrue() {
		return a.Abortf("bad menuitem index: it is a %v, and must be a number from 1 to %d", index.Type(), menuSlots)
	}
	if slot == 0 {
		return lua.Nil
	}
	return lua.Int(slot)
}

func (c *Console) askForMenu(lua.Args) lua.Value {
	c.menu.isAsked = true
	return lua.Nil
}

// workMenu gives a step's input to the open menu, and reports whether Lua is to run in that step.
func (c *Console) workMenu(input Input) (runs bool) {
	m := &c.menu
	c.catchUp()
	c.vm.RestartCycles()
	c.input.take(input)
	c.input.ignored = c.input.held
	pressed, entries := c.input.fresh, c.entries()
	m.cursor = min(m.cursor, len(entries)-1)
	// A person's quick presses can fall in one frame, so the cursor moves first.
	if pressed&upButton != 0 {
		m.cursor = (m.cursor + len(entries) - 1) % len(entries)
	} else if pressed&downButton != 0 {
		m.cursor = (m.cursor + 1) % len(entries)
	}
	if pressed&chooseButtons != 0 {
		entries[m.cursor].choose(chooseButtons)
	} else if pressed&sideButtons != 0 {
		entries[m.cursor].choose(pressed & sideButtons)
	}
	if m.isOpen {
		return false
	}
	if m.hasRun {
		c.callChosen()
	}
	m.hasRun = true
	return c.State() == Ready
}

// callChosen sets a suspended cart to call back the item that was chosen, if one waits.
func (c *Console) callChosen() (calls bool) {
	m := &c.menu
	if m.buttons == 0 || m.isCalling || c.stopped {
		return false
	}
	m.isCalling = true
	c.ticks -= ticksPerSecond / c.fps // it sees the time of the last frame
	c.vm.Interject(c.itemField(m.slot, "callback"), lua.Int(int(m.buttons)))
	return true
}

// settleMenu opens the menu at the end of a frame, if that was asked for or a callback keeps it open.
func (c *Console) settleMenu() {
	m := &c.menu
	if m.isCalling {
		if staysOpen, hasReturned := c.vm.Interjected(); hasReturned {
			c.ticks += ticksPerSecond / c.fps
			m.isOpen, m.isCalling, m.buttons = staysOpen || m.buttons&sideButtons != 0, false, 0
		}
	} else if m.isAsked && c.RAM[addrKeepMenuShut] == 1 {
		c.RAM[addrKeepMenuShut] = 0
	} else if m.isAsked && c.State() == Ready {
		m.isOpen, m.showsOptions, m.hasRun, m.cursor, m.behind = true, false, false, 0, new(pixels)
		c.shown(m.behind)
	}
	m.isAsked = false
}

func (c *Console) drawMenu(picture *pixels) {
	var lines []gfx.MenuLine
	for _, e := range c.entries() {
		lines = append(lines, e.MenuLine)
	}
	*picture = *c.menu.behind
	gfx.DrawMenu(picture, lines, min(c.menu.cursor, len(lines)-1))
}
