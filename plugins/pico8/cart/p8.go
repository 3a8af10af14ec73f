package cart

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Where the sections lie in the ROM.
const (
	gfxAddr    = 0x0000
	sharedAddr = 0x1000
	mapAddr    = 0x2000
	flagsAddr  = 0x3000
	musicAddr  = 0x3100
	sfxAddr    = 0x3200

	patternSize = 4
	sfxSize     = 68
	sfxNotes    = 32
	sfxHeader   = 2 * sfxNotes // mode, speed, loop start and loop end follow the notes
)

var errNoCart = errors.New(`not a PICO-8 cart: it has no "pico-8 cartridge" header and no __lua__ section; give a .p8, .p8.png, .p8.rom or .lua file`)

var sectionLine = regexp.MustCompile(`^__([a-z][a-z0-9_]*|meta:.*)__\s*$`)

// dataSection is a part of the ROM that a .p8 file holds as one row of digits a line.
type dataSection struct {
	start, rows, rowSize int
	decodeRow            func(row []byte, line string)
}

var dataSections = map[string]dataSection{
	"gfx":   {gfxAddr, 128, 64, decodePixels},
	"map":   {mapAddr, 64, 128, decodeBytes},
	"gff":   {flagsAddr, 2, 128, decodeBytes},
	"music": {musicAddr, 64, patternSize, decodePattern},
	"sfx":   {sfxAddr, 64, sfxSize, decodeSfx},
}

// decodeText returns a text file without its byte-order mark, and with \n line ends.
func decodeText(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := string(data)
	if !strings.Contains(text, "\n") {
		// Elsewhere a lone \r is P8SCII 13, which carts keep raw in their strings.
		return strings.ReplaceAll(text, "\r", "\n"), err
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

func decodeP8(data []byte) (*cartFile, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	file := &cartFile{rom: blankROM()}
	isCart := strings.HasPrefix(text, "pico-8 cartridge")
	section, row, number, offset, codeStart := "", 0, 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		offset += len(line)
		if name, ok := sectionName(line); ok {
			section, row = name, 0
			if name == "lua" {
				file.code, codeStart = source{firstLine: number + 1}, offset
			}
			_, isData := dataSections[name]
			isCart = isCart || isData || name == "lua"
			continue
		}
		switch line = strings.TrimSpace(line); {
		case section == "lua":
			file.code.text = text[codeStart:offset]
		case section == "":
			if version, ok := strings.CutPrefix(line, "version "); ok {
				file.version, _ = strconv.Atoi(version)
			}
		case line != "":
			dataSections[section].store(&file.rom, row, line)
			row++
		}
	}
	if !isCart {
		return nil, errNoCart
	}
	return file, nil
}

func sectionName(line string) (string, bool) {
	if !strings.HasPrefix(line, "__") {
		return "", false
	}
	match := sectionLine.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// store ignores rows past the section's end, and so every row of the zero section.
func (s dataSection) store(rom *[ROMSize]byte, row int, line string) {
	if row >= s.rows {
		return
	}
	addr := s.start + row*s.rowSize
	if s.start == mapAddr && addr >= flagsAddr {
		// The oldest carts also list the map's lower half, which is the sprite sheet's.
		addr += sharedAddr - flagsAddr
	}
	s.decodeRow(rom[addr:addr+s.rowSize], line)
}

// blankROM is a new cart's data. PICO-8 leaves the rows that equal it out of a file.
func blankROM() (rom [ROMSize]byte) {
	for addr := musicAddr; addr < sfxAddr; addr += patternSize {
		copy(rom[addr:], "\x41\x42\x43\x44")
	}
	for addr := sfxAddr; addr < ROMSize; addr += sfxSize {
		rom[addr+sfxHeader+1] = 16
	}
	rom[sfxAddr+sfxHeader+1] = 1
	return rom
}

func decodePixels(row []byte, line string) {
	for i := range row {
		row[i] = digitAt(line, 2*i) | digitAt(line, 2*i+1)<<4
	}
}

func decodeBytes(row []byte, line string) {
	for i := range row {
		row[i] = byteAt(line, 2*i)
	}
}

// decodePattern reads "FF AABBCCDD": flag n goes in the top bit of channel n.
// The oldest carts list three channels, and the fourth stays muted.
func decodePattern(row []byte, line string) {
	flags := byteAt(line, 0)
	for i := range row {
		if at := 3 + 2*i; at < len(line) {
			row[i] = byteAt(line, at)
		}
		row[i] |= flags >> i << 7
	}
}

// decodeSfx reads four header bytes, then each note as pitch (two digits), instrument, volume and effect.
func decodeSfx(row []byte, line string) {
	decodeBytes(row[sfxHeader:], line)
	for i := range sfxNotes {
		at := 8 + 5*i
		pitch, instrument, volume, effect := byteAt(line, at), digitAt(line, at+2), digitAt(line, at+3), digitAt(line, at+4)
		row[2*i] = pitch&63 | instrument<<6
		row[2*i+1] = instrument>>2&1 | volume&7<<1 | effect&7<<4 | instrument>>3<<7
	}
}

func byteAt(line string, i int) byte { return digitAt(line, i)<<4 | digitAt(line, i+1) }

// digitAt returns a hexadecimal digit's value. A missing or other character is 0.
func digitAt(line string, i int) byte {
	if i >= len(line) {
		return 0
	}
	switch c := line[i]; {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return c | 0x20 - 'a' + 10
	}
	return 0
}
