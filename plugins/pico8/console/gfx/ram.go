package gfx

import "encoding/binary"

var le = binary.LittleEndian

// RAM is the console's memory as it is stored. Resolve says how a cart's addresses reach it.
type RAM [0x10000]byte

// Size is the width and the height of the screen and of the sprite sheet, in pixels.
const Size = 128

const (
	rowBytes    = Size / 2 // the low nibble of a byte is the left pixel
	bitmapBytes = Size * rowBytes
)

// bitmap is the screen or the sprite sheet.
type bitmap = [bitmapBytes]byte

const (
	addrSheet         = 0x0000
	addrFlags         = 0x3000
	addrFont          = 0x5600
	addrDrawPalette   = 0x5f00
	addrScreenPalette = 0x5f10
	addrClip          = 0x5f20 // left, top, right, bottom; the last two are exclusive
	addrHomeX         = 0x5f24
	addrPen           = 0x5f25
	addrCursor        = 0x5f26
	addrCamera        = 0x5f28
	addrScreenMode    = 0x5f2c
	addrPattern       = 0x5f31
	addrPatternFlags  = 0x5f33
	addrColorMode     = 0x5f34
	addrLineBroken    = 0x5f35
	addrOptions       = 0x5f36
	addrTextureSize   = 0x5f38
	addrTextureOffset = 0x5f3a
	addrLineEnd       = 0x5f3c
	addrRandom        = 0x5f44
	addrSheetPage     = 0x5f54
	addrScreenPage    = 0x5f55
	addrMapPage       = 0x5f56
	addrMapWidth      = 0x5f57
	addrTextStyle     = 0x5f58
	addrOutsideSheet  = 0x5f59 // these three double as the default text metrics
	addrOutsideMap    = 0x5f5a
	addrOutsideScreen = 0x5f5b
	addrBitplanes     = 0x5f5e
	addrScanlineMode  = 0x5f5f
	addrSecondPalette = 0x5f60
	addrScanlines     = 0x5f70
	addrStateEnd      = 0x5f80
	addrScreen        = 0x6000
	addrUpper         = 0x8000
)

// Remapped reports whether Resolve may give anything but the address itself.
func (r *RAM) Remapped() bool {
	return r[addrSheetPage] != addrSheet>>8 || r[addrScreenPage] != addrScreen>>8
}

// Resolve returns where peek, poke and memcpy find addr, in 0..0xffff: the 8 KB
// blocks at 0 and 0x6000 follow the sprite sheet and the screen when those are moved.
func (r *RAM) Resolve(addr int) int {
	switch offset := addr % bitmapBytes; addr - offset {
	case addrSheet:
		return r.bitmapAddr(addrSheetPage, addrSheet) + offset
	case addrScreen:
		return r.bitmapAddr(addrScreenPage, addrScreen) + offset
	}
	return addr
}

// bitmapAddr follows a page register. An invalid page, or one under the map, means home.
func (r *RAM) bitmapAddr(register, home int) int {
	addr := int(r[register]) << 8
	if addr == addrSheet || addr == addrScreen {
		return addr
	}
	mapAddr := int(r[addrMapPage]) << 8
	if addr < addrUpper || addr%bitmapBytes != 0 || mapAddr >= addrUpper && mapAddr < addr+bitmapBytes {
		return home
	}
	return addr
}

func (r *RAM) sheet() *bitmap  { return (*bitmap)(r[r.bitmapAddr(addrSheetPage, addrSheet):]) }
func (r *RAM) screen() *bitmap { return (*bitmap)(r[r.bitmapAddr(addrScreenPage, addrScreen):]) }

// Bits of addrOptions.
const (
	optionEvenCircles  = 0x02 // a radius ending in .5 or more gives an even diameter
	optionDrawTileZero = 0x08
	optionOutside      = 0x10 // reads out of range give the values at addrOutsideSheet and on
	optionNoScroll     = 0x40
	optionWrap         = 0x80
)

func (r *RAM) option(bit byte) bool { return r[addrOptions]&bit != 0 }

// outside is the result of a read out of range.
func (r *RAM) outside(register int) int {
	if r.option(optionOutside) {
		return int(r[register])
	}
	return 0
}

func (r *RAM) point(addr int) (x, y int) {
	return int(int16(le.Uint16(r[addr:]))), int(int16(le.Uint16(r[addr+2:])))
}

func (r *RAM) setPoint(addr, x, y int) {
	le.PutUint16(r[addr:], uint16(x))
	le.PutUint16(r[addr+2:], uint16(y))
}

func inBitmap(x, y int) bool { return uint(x) < Size && uint(y) < Size }

func pixel(b *bitmap, x, y int) byte { return b[(y*rowBytes+x>>1)&(bitmapBytes-1)] >> (x & 1 * 4) & 15 }

// setPixel replaces the bits of a pixel that mask selects.
func setPixel(b *bitmap, x, y int, color, mask byte) {
	p, shift := &b[(y*rowBytes+x>>1)&(bitmapBytes-1)], x&1*4
	*p ^= (*p ^ color<<shift) & (mask << shift)
}
