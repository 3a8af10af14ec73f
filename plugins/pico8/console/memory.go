package console

import (
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// MemorySize is the number of addresses.
const MemorySize = 0x10000

const addrRandom = 0x5f44

// Peek returns the byte that a cart finds at an address, which wraps round.
func (c *Console) Peek(addr int) byte { return c.RAM[c.RAM.Resolve(addr&0xffff)] }

// peek reads 1 or 2 bytes as a whole number, or 4 as all the bits of one.
func (c *Console) peek(addr, width int) fixed.Num {
	var bits uint32
	for i := range width {
		bits |= uint32(c.Peek(addr+i)) << (8 * i)
	}
	if width < 4 {
		bits <<= 16
	}
	return fixed.Num(bits)
}

func (c *Console) poke(addr, width int, n fixed.Num) {
	if width < 4 {
		n >>= 16
	}
	for i := range width {
		stored := c.RAM.Resolve((addr + i) & 0xffff)
		c.RAM[stored] = byte(n >> (8 * i))
		c.notePoke(stored, 1)
	}
}

// span returns memory as one slice, or nil when it wraps round or is remapped.
func (c *Console) span(addr, length int) []byte {
	if addr &= 0xffff; addr+length <= MemorySize && !c.RAM.Remapped() {
		return c.RAM[addr : addr+length]
	}
	return nil
}

// read returns memory as a cart sees it. The bytes are good until the next read or write.
func (c *Console) read(addr, length int) []byte {
	if span := c.span(addr, length); span != nil {
		return span
	}
	c.vm.Charge(length / 2)
	c.text = c.text[:0]
	for i := range length {
		c.text = append(c.text, c.Peek(addr+i))
	}
	return c.text
}

// write takes bytes that may overlap their destination.
func (c *Console) write(addr int, data []byte) {
	c.vm.Charge(len(data) / 64)
	if span := c.span(addr, len(data)); span != nil {
		copy(span, data)
		c.notePoke(addr&0xffff, len(data))
		return
	}
	c.vm.Charge(len(data) / 2)
	c.text = append(c.text[:0], data...)
	for i, b := range c.text {
		c.poke(addr+i, 1, fixed.FromInt(int(b)))
	}
}

func (c *Console) random() *fixed.Rand { return (*fixed.Rand)(c.RAM[addrRandom:]) }

func (c *Console) memoryFunctions() functions {
	return functions{
		"peek": c.peeker(1), "peek2": c.peeker(2), "peek4": c.peeker(4),
		"poke": c.poker(1), "poke2": c.poker(2), "poke4": c.poker(4),
		"memcpy": c.memcpy, "memset": c.memset, "rnd": c.rnd, "srand": c.srand,
	}
}

func (c *Console) peeker(width int) lua.Native {
	return func(a lua.Args) lua.Value {
		addr := a.Int(0)
		if a.Count() < 2 {
			a.Spend(2)
			return lua.Number(c.peek(addr, width))
		}
		a.Spend(2 * max(a.Int(1)-1, 1))
		a.Charge(max(a.Int(1), 0) * width / 2)
		return a.ReturnEach(a.Int(1), func(i int) lua.Value { return lua.Number(c.peek(addr+i*width, width)) })
	}
}

// poker writes each value in turn, or a zero when there is none.
func (c *Console) poker(width int) lua.Native {
	return func(a lua.Args) lua.Value {
		addr := a.Int(0)
		a.Charge(a.Count())
		a.Spend(2 * max(a.Count()-2, 1))
		for i := range max(a.Count()-1, 1) {
			c.poke(addr+i*width, width, a.Num(1+i))
		}
		return lua.Int(0)
	}
}

func (c *Console) memcpy(a lua.Args) lua.Value {
	c.spend(max(a.Int(2), 0) / 2)
	c.write(a.Int(0), c.read(a.Int(1), max(a.Int(2), 0)))
	return lua.None
}

func (c *Console) memset(a lua.Args) lua.Value {
	c.text = append(c.text[:0], byte(a.Int(1)))
	length := max(a.Int(2), 0)
	c.spend(length / 2)
	for len(c.text) < length {
		c.text = append(c.text, c.text...)
	}
	c.write(a.Int(0), c.text[:length])
	return lua.None
}

func (c *Console) rnd(a lua.Args) lua.Value {
	a.Spend(8)
	switch list := a.At(0); {
	case a.Count() == 0:
		return lua.Number(c.random().Next(fixed.One))
	case list.Type() == lua.TypeTable:
		// PICO-8 measures the first argument, and indexes the last.
		key, from := lua.Int(c.random().Index(a.Len(list))+1), a.At(a.Count()-1)
		if item, ok := a.Index(from, key); ok {
			return item
		}
		return a.Delegate("index", key, from)
	default:
		return lua.Number(c.random().Next(a.Num(0)))
	}
}

func (c *Console) srand(a lua.Args) lua.Value {
	a.Spend(16)
	a.Charge(10)
	c.random().Seed(a.Num(0))
	return lua.Int(0)
}
