package cart

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"slices"
)

// textVersion is for a cart whose file did not say.
const textVersion = 42

// SourceOf returns the code of a file that is a picture or a ROM, and any other file as it is.
func SourceOf(path string, data []byte) []byte {
	if whole := wholeROM(path, data); bytes.IndexByte(whole, 0) >= 0 {
		if file, err := decode(path, whole); err == nil && file.code.firstLine <= 1 {
			return []byte(file.code.text)
		}
	}
	return data
}

// P8 returns the cart as a .p8 file, with its includes written out. The label of a picture is read by a palette.
func (c *Cart) P8(palette color.Palette) ([]byte, error) {
	blank := blankROM()
	text := encodeP8(cmp.Or(c.Version, textVersion), c.Code, &c.ROM, &blank, labelOf(c.file, palette))
	if again, err := decodeP8(text); err != nil || again.rom != c.ROM || !bytes.Equal(FromUTF8(again.code.text), c.Code) {
		return nil, errors.New("this cart's code has bytes or lines that a .p8 file cannot hold, so it would not be the same cart; keep the original")
	}
	return text, nil
}

// FullP8 returns a .p8 file that spells out every row of a ROM. code is P8SCII, and ends its last line.
func FullP8(version int, code []byte, rom *[ROMSize]byte) []byte {
	return encodeP8(version, code, rom, nil, "")
}

// encodeP8 leaves out a section's last rows where they are as in blank, unless that is nil.
func encodeP8(version int, code []byte, rom, blank *[ROMSize]byte, label string) []byte {
	text := fmt.Appendf(nil, "pico-8 cartridge // http://www.pico-8.com\nversion %d\n__lua__\n%s", version, ToUTF8(code))
	for _, section := range [...]struct {
		name      string
		rows      int
		encodeRow func(row []byte) string
	}{{"gfx", 128, encodePixels}, {"gff", 2, hex.EncodeToString}, {"map", 32, hex.EncodeToString}, {"sfx", 64, encodeSfx}, {"music", 64, encodePattern}} {
		start, size := dataSections[section.name].start, dataSections[section.name].rowSize
		end := start + section.rows*size
		for blank != nil && end > start && bytes.Equal(rom[end-size:end], blank[end-size:end]) {
			end -= size
		}
		if end > start {
			text = fmt.Appendf(text, "__%s__\n", section.name)
		}
		for row := range slices.Chunk(rom[start:end], size) {
			text = append(append(text, section.encodeRow(row)...), '\n')
		}
		if section.name == "gfx" && label != "" {
			text = append(text, "__label__\n"+label...)
		}
	}
	return text
}

func encodePixels(row []byte) string {
	swapped := make([]byte, len(row))
	for i, pair := range row {
		swapped[i] = pair<<4 | pair>>4
	}
	return hex.EncodeToString(swapped)
}

func encodePattern(row []byte) string {
	var flags byte
	var channels [patternSize]byte
	for i, channel := range row {
		flags, channels[i] = flags|channel>>7<<i, channel&0x7f
	}
	return fmt.Sprintf("%02x %x", flags, channels)
}

func encodeSfx(row []byte) string {
	text := hex.AppendEncode(nil, row[sfxHeader:])
	for note := range slices.Chunk(row[:sfxHeader], 2) {
		low, high := note[0], note[1]
		text = fmt.Appendf(text, "%02x%x%x%x", low&63, low>>6|high&1<<2|high>>7<<3, high>>1&7, high>>4&7)
	}
	return string(text)
}
