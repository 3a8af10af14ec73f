package ramexpr

import (
	"fmt"
	"math"
)

// view is a way to read a number from memory.
type view struct {
	size              int
	signed, bigEndian bool
}

var views = map[string]view{
	"ram": {size: 1}, "u8": {size: 1}, "i8": {size: 1, signed: true},
	"u16": {size: 2}, "i16": {size: 2, signed: true},
	"u32": {size: 4}, "i32": {size: 4, signed: true},
	"u16be": {size: 2, bigEndian: true}, "i16be": {size: 2, signed: true, bigEndian: true},
	"u32be": {size: 4, bigEndian: true}, "i32be": {size: 4, signed: true, bigEndian: true},
}

func (v view) at(memory Memory, address term) term {
	return term{value: func() (int64, error) {
		addr, err := address.value()
		var data []byte
		if err == nil && addr >= 0 && addr < math.MaxInt32-4 {
			data, err = memory.Peek(int(addr), v.size)
		}
		switch {
		case err != nil:
			return 0, err
		case len(data) < v.size:
			return 0, fmt.Errorf("the %d-bit number at %#x is not within memory", 8*v.size, addr)
		}
		return v.decode(data), nil
	}}
}

func (v view) decode(data []byte) (n int64) {
	for i := range v.size {
		if v.bigEndian {
			n = n<<8 | int64(data[i])
		} else {
			n |= int64(data[i]) << (8 * i)
		}
	}
	if spare := 64 - 8*v.size; v.signed {
		n = n << spare >> spare
	}
	return n
}
