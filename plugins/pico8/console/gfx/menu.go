package gfx

import "image"

// MenuLine is a line of the pause menu, in P8SCII. Gauge stands to the right of Label.
type MenuLine struct{ Label, Gauge string }

const menuLineHeight = 8

// MenuBox returns where a pause menu of so many lines lies.
func MenuBox(lines int) image.Rectangle {
	half := 5 + lines*menuLineHeight/2
	return image.Rect(23, Size/2-half, 105, Size/2+half)
}

// byBrightness is PICO-8's order of the colours, brightest first, without the two that are never bright.
var byBrightness = [...]uint8{7, 15, 10, 9, 6, 14, 11, 12, 8, 13, 3, 4, 2, 5}

// brightColors has a 1 for the brightest colours, as many as come nearest to filling a third of a box.
func brightColors(picture *[Size * Size]uint8, box image.Rectangle) (bright [16]uint8) {
	var counts [16]int
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for _, pixel := range picture[y*Size:][box.Min.X:box.Max.X] {
			counts[pixel&15]++
		}
	}
	area := box.Dx() * box.Dy()
	missing := area - area*2/3
	for i, color := range byBrightness {
		if i > 0 && counts[color] > 2*missing {
			break
		}
		bright[color], missing = 1, missing-counts[color]
	}
	return bright
}

// DrawMenu draws the pause menu over a picture. Nothing in RAM affects it.
func DrawMenu(picture *[Size * Size]uint8, lines []MenuLine, cursor int) {
	const white = 7
	box := MenuBox(len(lines))
	frame, inside, bright := box.Inset(1), box.Inset(2), brightColors(picture, box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if at, pixel := image.Pt(x, y), &picture[y*Size+x]; at.In(frame) && !at.In(inside) {
				*pixel = white
			} else { // bright colours show through as dark blue, and the others as black
				*pixel = bright[*pixel&15]
			}
		}
	}
	write := func(text string, x, y int) {
		for _, char := range []byte(text) {
			for bit := range 64 {
				if builtinFont[char]>>bit&1 != 0 && x+bit%8 < Size {
					picture[(y+bit/8)*Size+x+bit%8] = white
				}
			}
			x += 4 << (char >> 7)
		}
	}
	for i, line := range lines {
		x, y := 34, box.Min.Y+7+i*menuLineHeight
		if i == cursor {
			write("\x17", 28, y)
			x++
		}
		write(line.Label, x, y)
		write(line.Gauge, x+32, y)
	}
}
