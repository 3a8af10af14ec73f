package gfx

// RAM is the console's memory as it is stored. Resolve says how a cart's addresses reach it.
type RAM [0x10000]byte

// Size is the width and the height of the screen and of the sprite sheet, in pixels.
const Size = 128

const (
	rowBytes   = Size / 2 // the low nibble of a byte is the left pixel
	imageBytes = Size * rowBytes
)

// image is the screen or the sprite sheet.
type image = [imageBytes]byte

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
	switch offset := addr % imageBytes; addr - offset {
	case addrSheet:
		return r.imageAddr(addrSheetPage, addrSheet) + offset
	case addrScreen:
		return r.imageAddr(addrScreenPage, addrScreen) + offset
	}
	return addr
}

// imageAddr follows a page register. An invalid page, or one under the map, means home.
func (r *RAM) imageAddr(register, home int) int {
	addr := int(r[register]) << 8
	if addr == addrSheet || addr == addrScreen {
		return addr
	}
	mapAddr := int(r[addrMapPage]) << 8
	if addr < addrUpper || addr%imageBytes != 0 || mapAddr >= addrUpper && mapAddr < addr+imageBytes {
		return home
	}
	return addr
}

func (r *RAM) sheet() *image  { return (*image)(r[r.imageAddr(addrSheetPage, addrSheet):]) }
func (r *RAM) screen() *image { return (*image)(r[r.imageAddr(addrScreenPage, addrScreen):]) }
