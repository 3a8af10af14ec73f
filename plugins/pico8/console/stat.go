package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// version is what stat(5) gives on PICO-8 0.2.7.
const version = 43

func (c *Console) stat(a lua.Args) lua.Value {
	a.Spend(32)
	n := a.Int(0)
	if value, ok := c.sound.Stat(n); ok {
		return lua.Int(value)
	}
	switch n {
	case 0, 99:
		return lua.Number(fixed.Num(min(a.MemoryInUse(), 32767<<10) << 6)) // in KB
	case 1:
		total, _ := a.Cycles()
		return lua.Number(c.shareOfFrame(total))
	case 2:
		_, system := a.Cycles()
		return lua.Number(c.shareOfFrame(system))
	case 4, 124: // the clipboard, and the folder within PICO-8's drive
		return a.Text("")
	case 5:
		return lua.Int(version)
	case 6:
		return a.Text(c.parameter)
	case 7, 8, 9:
		return lua.Int(c.fps)
	case 11: // displays
		return lua.Int(1)
	case 28, 30, 31, 32, 33, 34, 38, 39:
		return c.devkitStat(a, n)
	case 57:
		return lua.Bool(c.sound.MusicPlaying())
	case 80, 81, 82, 83, 84, 85, 90, 91, 92, 93, 94, 95:
		return lua.Int(c.datePart(n))
	case 100:
		if c.breadcrumb == "" {
			return lua.Nil
		}
		return a.Text(c.breadcrumb)
	case 64, 65, 66, 67, 68, 69, 70, 71, 101: // 101 is the cart's id on the BBS
		return lua.Nil
	case 104, 110, 120, 121, 122: // frame-by-frame mode, and dropped files
		return lua.False
	default:
		return lua.Int(0)
	}
}

// datePart returns the year to the second, from 80 in UTC and from 90 in local time.
func (c *Console) datePart(n int) int {
	date := c.config.Date
	if n < 90 {
		date = date.UTC()
	}
	return [...]int{date.Year(), int(date.Month()), date.Day(), date.Hour(), date.Minute(), date.Second()}[n%10]
}

// devkitStat reads the mouse and the keyboard, which are idle until a cart enables them.
func (c *Console) devkitStat(a lua.Args, n int) lua.Value {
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
		return lua.Int(in.mouse.X)
	case 33:
		return lua.Int(in.mouse.Y)
	case 34:
		return lua.Int(int(in.mouse.Buttons))
	case 38:
		return lua.Int(in.moved.X)
	default:
		return lua.Int(in.moved.Y)
	}
}
