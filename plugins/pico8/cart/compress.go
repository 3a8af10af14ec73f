package cart

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// A compressed block starts with one of these, then the code's length and two
// more bytes, both big-endian.
const (
	pxaMagic         = "\x00pxa"
	oldMagic         = ":c:\x00"
	compressedHeader = 8
)

var (
	errCutShort  = errors.New("it ends before the code does")
	errBadCopy   = errors.New("it refers to text before its start")
	errBadSymbol = errors.New("it names a character past 255")
)

// decompress returns the code that a cart's code area holds, up to its first zero byte.
func decompress(area []byte) (code []byte, err error) {
	code = area
	if len(area) >= compressedHeader {
		length, body := int(binary.BigEndian.Uint16(area[4:])), area[compressedHeader:]
		switch string(area[:4]) {
		case pxaMagic:
			code, err = decompressPXA(body, length)
		case oldMagic:
			code, err = decompressOld(body, length)
		}
	}
	code, _, _ = bytes.Cut(code, []byte{0})
	return code, err
}

// appendCopy repeats the text that starts distance bytes back. The two may overlap.
func appendCopy(code []byte, distance, count int) ([]byte, error) {
	if distance < 1 || distance > len(code) {
		return nil, errBadCopy
	}
	for range count {
		code = append(code, code[len(code)-distance])
	}
	return code, nil
}

// oldAlphabet holds the characters that the format before 0.2.0 writes as the bytes from 1.
const oldAlphabet = "\n 0123456789abcdefghijklmnopqrstuvwxyz!#%(){}[]<>+=/*:;.,~_"

// shims are what PICO-8 added to a 60 fps cart on saving it, for players that
// knew only _update. They are no part of the cart.
var shims = [...]string{
	"if(_update60)_update=function()_update60()_update60()end",
	"if(_update60)_update=function()_update60()_update_buttons()_update60()end",
}

func decompressOld(body []byte, length int) (code []byte, err error) {
	code = make([]byte, 0, length)
	for len(code) < length {
		if len(body) == 0 {
			return nil, errCutShort
		}
		first := int(body[0])
		if 1 <= first && first <= len(oldAlphabet) {
			code, body = append(code, oldAlphabet[first-1]), body[1:]
			continue
		}
		if len(body) < 2 {
			return nil, errCutShort
		}
		second := body[1]
		body = body[2:]
		if first == 0 {
			if second == 0 {
				break
			}
			code = append(code, second)
			continue
		}
		distance := (first-len(oldAlphabet)-1)*16 + int(second&15)
		if code, err = appendCopy(code, distance, min(int(second>>4)+2, length-len(code))); err != nil {
			return nil, err
		}
	}
	for _, shim := range shims {
		code = bytes.TrimSuffix(code, []byte(shim))
	}
	return code, nil
}

// decompressPXA reads a stream of characters, each named by its rank in a
// move-to-front list, and copies of earlier text.
func decompressPXA(body []byte, length int) (code []byte, err error) {
	var recent [256]byte
	for i := range recent {
		recent[i] = byte(i)
	}
	in := bitReader{data: body}
	code = make([]byte, 0, length)
	for len(code) < length {
		if in.read(1) == 1 {
			rank := in.rank()
			if rank >= len(recent) {
				return nil, errBadSymbol
			}
			c := recent[rank]
			copy(recent[1:], recent[:rank])
			recent[0] = c
			code = append(code, c)
		} else if distance, isRaw := in.distance(); isRaw {
			for c := in.read(8); c != 0; c = in.read(8) {
				code = append(code, byte(c))
			}
		} else {
			code, err = appendCopy(code, distance, min(in.count(), length-len(code)))
		}
		if in.position > 8*len(body) {
			return nil, errCutShort
		}
		if err != nil {
			return nil, err
		}
	}
	return code[:length], nil
}

// bitReader reads bits, lowest first. Past the end they are zero.
type bitReader struct {
	data     []byte
	position int
}

func (r *bitReader) read(width int) (value int) {
	for i := range width {
		if at := r.position >> 3; at < len(r.data) {
			value |= int(r.data[at]>>(r.position&7)&1) << i
		}
		r.position++
	}
	return value
}

// rank reads a width in unary, from 4, and then a rank among those of that width.
func (r *bitReader) rank() int {
	width := 4
	for width <= 8 && r.read(1) == 1 {
		width++
	}
	return 1<<width - 16 + r.read(width)
}

// distance reads how far back a copy starts. A distance of 1 in 10 bits, which
// 5 would hold, instead starts raw bytes that end with a zero.
func (r *bitReader) distance() (distance int, isRaw bool) {
	width := 15
	if r.read(1) == 1 {
		width = 10 - 5*r.read(1)
	}
	distance = r.read(width) + 1
	return distance, width == 10 && distance == 1
}

// count reads a copy's length, as 3 plus groups of three bits up to the first that is not full.
func (r *bitReader) count() int {
	for count := 3; ; count += 7 {
		if part := r.read(3); part < 7 {
			return count + part
		}
	}
}
