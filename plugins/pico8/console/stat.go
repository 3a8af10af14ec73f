package console

import (
	"cmp"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// version is what stat(5) gives on PICO-8 0.2.7.
const version = 43

// statRange is some neighbouring arguments of stat.
type statRange struct {
	first, last int
	meaning     string // for the reference page
	read        statReader
}

type statReader func(c *Console, a lua.Args, n int) lua.Value

var stats = []statRange{
	{0, 0, "Lua's memory in KB, from a model. It stops at 2048.", (*Console).memoryStat},
	{1, 2, "The share of the frame's CPU time used so far, in all and by built-in functions, from a model", (*Console).cpuStat},
	{3, 3, "The current display: 0", always(lua.Int(0))},
	{4, 4, "The clipboard: what the cart last gave to `printh(text, \"@clip\")`", func(c *Console, a lua.Args, _ int) lua.Value { return a.Text(c.clipboard) }},
	{5, 5, "The version of the cart format", always(lua.Int(version))},
	{6, 6, "The parameter of `run` or `load`", func(c *Console, a lua.Args, _ int) lua.Value { return a.Text(c.parameter) }},
	{7, 9, "The frame rate, which never drops", func(c *Console, _ lua.Args, _ int) lua.Value { return lua.Int(c.fps) }},
	{11, 11, "The number of displays: 1", always(lua.Int(1))},
	{12, 15, "The corners of the pause menu", (*Console).menuStat},
	{16, 26, "Each channel's sfx and note, and the music's pattern, patterns played and ticks", (*Console).soundStat},
	{28, 28, "Whether the key with a scancode is held", (*Console).devkitStat},
	{30, 31, "Whether a typed character waits, and that character", (*Console).devkitStat},
	{32, 34, "The mouse's position, halved where the screen mode stretches, and its buttons", (*Console).devkitStat},
	{35, 35, "The wheel's sideways turn: 0", always(lua.Int(0))},
	{36, 36, "The mouse's wheel: 1 for up, -1 for down", (*Console).devkitStat},
	{38, 39, "The mouse's movement", (*Console).devkitStat},
	{46, 56, "As 16 to 26, for what was last heard", (*Console).soundStat},
	{57, 57, "Whether music plays", (*Console).soundStat},
	{80, 85, "The date of the boot in UTC, from the year to the second. It moves only in a loop without `flip`.", (*Console).dateStat},
	{90, 95, "The same in local time", (*Console).dateStat},
	{99, 99, "As 0: garbage is never counted", (*Console).memoryStat},
	{100, 100, "The breadcrumb's label, or nil", (*Console).breadcrumbStat},
	{101, 101, "The cart's id on the BBS: nil", always(lua.Nil)},
	{102, 102, "The web player's host: 0, as on the desktop", always(lua.Int(0))},
	{110, 110, "Frame-by-frame mode: false", always(lua.False)},
	{120, 122, "Whether dropped or piped data waits: false", always(lua.False)},
	{124, 124, "The folder within PICO-8's drive: empty", func(_ *Console, a lua.Args, _ int) lua.Value { return a.Text("") }},
}

var statReaders = func() (readers [128]statReader) {
	for _, s := range stats {
		for n := s.first; n <= s.last; n++ {
			readers[n] = s.read
		}
	}
	return readers
}()

func always(v lua.Value) statReader { return func(*Console, lua.Args, int) lua.Value { return v } }

func (c *Console) stat(a lua.Args) lua.Value {
	c.asked.isUnsteady = true
	a.Spend(32)
	n := a.Int(0)
	if 0 <= n && n < len(statReaders) && statReaders[n] != nil {
		return statReaders[n](c, a, n)
	}
	c.unsupported("stat(%d)", n)
	// Each has the type that it has on PICO-8.
	switch {
	case 64 <= n && n <= 71:
		return lua.Nil
	case n == 103 || n == 106:
		return a.Text("")
	case n == 104:
		return lua.False
	default:
		return lua.Int(0)
	}
}

func (c *Console) memoryStat(a lua.Args, _ int) lua.Value {
	return lua.Number(fixed.Num(min(a.Footprint()+len(c.program.Code), lua.NominalMemory) << 6))
}

func (c *Console) cpuStat(a lua.Args, n int) lua.Value {
	c.loop.did |= readUnsteady
	cycles, system := a.ProgramCycles()
	if cycles += c.loop.cycles; n == 2 {
		cycles = system
	}
	return lua.Number(c.shareOfFrame(cycles))
}

func (c *Console) menuStat(a lua.Args, n int) lua.Value {
	a.Charge(100)
	box := gfx.MenuBox(len(c.mainEntries()))
	return lua.Int([...]int{box.Min.X, box.Min.Y, box.Max.X - 1, box.Max.Y - 1}[n-12])
}

func (c *Console) soundStat(_ lua.Args, n int) lua.Value {
	c.loop.did |= readUnsteady
	if n == 57 {
		return lua.Bool(c.soundNow().MusicPlaying())
	}
	value, _ := c.soundNow().Stat(n)
	return lua.Int(value)
}

func (c *Console) breadcrumbStat(a lua.Args, _ int) lua.Value {
	if c.breadcrumb == "" {
		return lua.Nil
	}
	return a.Text(c.breadcrumb)
}

func (c *Console) dateStat(a lua.Args, n int) lua.Value {
	a.Charge(20)
	c.loop.did |= readDate
	date := c.config.Date.Add(time.Duration(c.looped) * time.Second / ticksPerSecond)
	if n < 90 {
		date = date.UTC()
	}
	return lua.Int([...]int{date.Year(), int(date.Month()), date.Day(), date.Hour(), date.Minute(), date.Second()}[n%10])
}

// devkitStat reads the mouse and the keyboard, which are idle until a cart enables them.
func (c *Console) devkitStat(a lua.Args, n int) lua.Value {
	c.loop.did |= readInput
	in := &c.input
	if c.RAM[addrDevkit]&devkitEnabled == 0 {
		in = &inputState{}
	}
	switch n {
	case 28:
		return lua.Bool(in.keyboard.isDown(a.Int(1)))
	case 30:
		return lua.Bool(in.keyboard.typed != "")
	case 31:
		return a.Text(in.keyboard.read())
	case 32:
		return lua.Int(c.pointer(in.mouse.Point).X)
	case 33:
		return lua.Int(c.pointer(in.mouse.Point).Y)
	case 36:
		return lua.Int(cmp.Compare(in.mouse.Wheel, 0))
	case 34:
		return lua.Int(int(in.mouse.Buttons))
	case 38:
		return lua.Int(in.moved.X)
	default:
		return lua.Int(in.moved.Y)
	}
}
