package console

import (
	"io"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

const (
	channelStdin  = 0x804
	channelStdout = 0x805

	serialBytesPerSecond = 64 << 10
)

// serial(channel, addr, length) returns how many bytes it moved. As on the desktop, reading waits
// for all of them, and the CPU waits while they move.
func (c *Console) serial(a lua.Args) lua.Value {
	channel, addr, length := a.Int(0), a.Int(1), max(a.Int(2), 0)
	moved := 0 // a broken stream shows as a short count
	switch stdio := c.config.Stdio; {
	case stdio != nil && channel == channelStdin:
		data := make([]byte, length)
		moved, _ = io.ReadFull(stdio, data)
		c.write(addr, data[:moved])
	case stdio != nil && channel == channelStdout:
		moved, _ = stdio.Write(c.read(addr, length))
	default:
		c.unsupported("serial(%#x)", channel)
	}
	c.loop.did |= readUnsteady
	c.asked.isUnsteady = true
	a.Spend(moved * cyclesPerSecond / serialBytesPerSecond)
	return lua.Int(moved)
}
