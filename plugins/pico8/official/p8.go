package official

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
)

type rom = [cart.ROMSize]byte

// Where a cart's data lies, in its ROM and in RAM.
const (
	addrMap   = 0x2000
	addrFlags = 0x3000
	addrMusic = 0x3100
	addrSfx   = 0x3200
)

// formatVersion is for a cart whose file does not say.
const formatVersion = 41

// encodeP8 returns a .p8 file. code is P8SCII, and ends its last line.
func encodeP8(version int, code []byte, data *rom) []byte {
	file := fmt.Appendf(nil, "pico-8 cartridge // http://www.pico-8.com\nversion %d\n__lua__\n%s",
		cmp.Or(version, formatVersion), cart.ToUTF8(code))
	for _, section := range []struct {
		name      string
		data      []byte
		rowSize   int
		appendRow func(file, row []byte) []byte
	}{
		{"gfx", data[:addrMap], 64, appendPixels},
		{"gff", data[addrFlags:addrMusic], 128, appendBytes},
		{"map", data[addrMap:addrFlags], 128, appendBytes},
		{"sfx", data[addrSfx:], 68, appendSfx},
		{"music", data[addrMusic:addrSfx], 4, appendPattern},
	} {
		file = fmt.Appendf(file, "__%s__\n", section.name)
		for row := range slices.Chunk(section.data, section.rowSize) {
			file = append(section.appendRow(file, row), '\n')
		}
	}
	return file
}

func appendBytes(file, row []byte) []byte { return fmt.Appendf(file, "%x", row) }

func appendPixels(file, row []byte) []byte {
	for _, pair := range row {
		file = fmt.Appendf(file, "%x%x", pair&15, pair>>4)
	}
	return file
}

func appendSfx(file, row []byte) []byte {
	const notesSize = 64
	file = appendBytes(file, row[notesSize:])
	for note := range slices.Chunk(row[:notesSize], 2) {
		low, high := note[0], note[1]
		file = fmt.Appendf(file, "%02x%x%x%x", low&63, low>>6|high&1<<2|high>>7<<3, high>>1&7, high>>4&7)
	}
	return file
}

func appendPattern(file, row []byte) []byte {
	flags, channels := byte(0), make([]byte, len(row))
	for i, channel := range row {
		flags, channels[i] = flags|channel>>7<<i, channel&0x7f
	}
	return fmt.Appendf(file, "%02x %x", flags, channels)
}
