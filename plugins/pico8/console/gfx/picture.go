package gfx

import "image/color"

// Palette holds the 16 standard colours, then the 16 that a cart reaches as 128..143.
var Palette = [32]color.RGBA{
	rgb(0x000000), rgb(0x1d2b53), rgb(0x7e2553), rgb(0x008751), rgb(0xab5236), rgb(0x5f574f), rgb(0xc2c3c7), rgb(0xfff1e8),
	rgb(0xff004d), rgb(0xffa300), rgb(0xffec27), rgb(0x00e436), rgb(0x29adff), rgb(0x83769c), rgb(0xff77a8), rgb(0xffccaa),
	rgb(0x291814), rgb(0x111d35), rgb(0x422136), rgb(0x125359), rgb(0x742f29), rgb(0x49333b), rgb(0xa28879), rgb(0xf3ef7d),
	rgb(0xbe1250), rgb(0xff6c24), rgb(0xa8e72e), rgb(0x00b543), rgb(0x065ab5), rgb(0x754665), rgb(0xff6e59), rgb(0xff9d81),
}

func rgb(v uint32) color.RGBA {
	return color.RGBA{R: byte(v >> 16), G: byte(v >> 8), B: byte(v), A: 0xff}
}

// Picture writes what the display shows, row by row, as indices into Palette.
func (r *RAM) Picture(dst *[Size * Size]uint8) {
	for i := range dst {
		c := r[addrScreenPalette+int(r[addrScreen+i/2]>>(i&1*4)&15)]
		dst[i] = c&15 | c>>7<<4
	}
}
