package cart

import (
	"bytes"
	"image/color"
	"image/png"
	"strings"
)

// Where the label lies in a .p8.png.
const labelLeft, labelTop, labelSize = 16, 24, 128

// labelDigits name the 16 standard colours and then the 16 others.
const labelDigits = "0123456789abcdefghijklmnopqrstuv"

// labelOf returns the rows of a file's label as a .p8 file has them, or nothing.
func labelOf(file []byte, palette color.Palette) string {
	if bytes.HasPrefix(file, []byte(pngSignature)) {
		return labelOfPicture(file, palette)
	}
	text, _ := decodeText(file)
	var rows strings.Builder
	section := ""
	for line := range strings.Lines(text) {
		if name, ok := sectionName(line); ok {
			section = name
		} else if line = strings.TrimSpace(line); section == "label" && line != "" {
			rows.WriteString(line + "\n")
		}
	}
	return rows.String()
}

// labelOfPicture returns nothing for art in other colours, such as that of a cart with no label.
func labelOfPicture(file []byte, palette color.Palette) string {
	// The low bits are the cart's data, and early versions had slightly other colours.
	const leeway = 24
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return ""
	}
	var rows []byte
	for y := range labelSize {
		for x := range labelSize {
			c := color.NRGBAModel.Convert(picture.At(labelLeft+x, labelTop+y)).(color.NRGBA)
			c.A = 0xff
			index := palette.Index(c)
			near := color.NRGBAModel.Convert(palette[index]).(color.NRGBA)
			if max(apart(c.R, near.R), apart(c.G, near.G), apart(c.B, near.B)) > leeway {
				return ""
			}
			rows = append(rows, labelDigits[index])
		}
		rows = append(rows, '\n')
	}
	return string(rows)
}

func apart(a, b uint8) uint8 { return max(a, b) - min(a, b) }
