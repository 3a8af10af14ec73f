package official

import (
	"cmp"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
)

type rom = [cart.ROMSize]byte

// addrMusic is where the music and then the sfx lie, in a ROM and in RAM.
const addrMusic = 0x3100

// formatVersion is for a cart whose file does not say.
const formatVersion = 41

// encodeP8 returns a .p8 file. code is P8SCII, and ends its last line.
func encodeP8(version int, code []byte, data *rom) []byte {
	return cart.FullP8(cmp.Or(version, formatVersion), code, data)
}
