package ramexpr

import "fmt"

// Bytes is the [Memory] of a game whose RAM is one slice.
type Bytes []byte

// Peek returns a part of b itself, which stops at its end.
func (b Bytes) Peek(addr, length int) ([]byte, error) {
	if addr < 0 || addr >= len(b) {
		return nil, fmt.Errorf("%#x is not within memory, which has %#x bytes", addr, len(b))
	}
	return b[addr:min(addr+length, len(b))], nil
}
