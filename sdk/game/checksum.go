package game

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
)

// Checksum is the CRC-32 of a picture as RGB bytes, row by row: a result's "screen".
func Checksum(picture image.Image) (sum uint32) {
	bounds := picture.Bounds()
	row, fill := make([]byte, 3*bounds.Dx()), rgbRows(picture)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		fill(row, y)
		sum = crc32.Update(sum, crc32.IEEETable, row)
	}
	return sum
}

// rgbRows returns a function that writes one row of a picture as RGB bytes.
func rgbRows(picture image.Image) func(row []byte, y int) {
	bounds := picture.Bounds()
	if paletted, ok := picture.(*image.Paletted); ok {
		var colors [256][3]byte
		for i, c := range paletted.Palette {
			r, g, b, _ := c.RGBA()
			colors[i] = [3]byte{byte(r >> 8), byte(g >> 8), byte(b >> 8)}
		}
		return func(row []byte, y int) {
			for x, index := range paletted.Pix[paletted.PixOffset(bounds.Min.X, y):][:bounds.Dx()] {
				*(*[3]byte)(row[3*x:]) = colors[index]
			}
		}
	}
	rgba, ok := picture.(*image.RGBA)
	if !ok {
		rgba = image.NewRGBA(bounds)
		draw.Draw(rgba, bounds, picture, bounds.Min, draw.Src)
	}
	return func(row []byte, y int) {
		pixels := rgba.Pix[rgba.PixOffset(bounds.Min.X, y):]
		for ; len(row) >= 8; row, pixels = row[6:], pixels[8:] { // two pixels, and two bytes that the next replace
			two := binary.LittleEndian.Uint64(pixels)
			binary.LittleEndian.PutUint64(row, two&0xffffff|two>>32<<24)
		}
		for ; len(row) > 0; row, pixels = row[3:], pixels[4:] {
			*(*[3]byte)(row) = [3]byte(pixels)
		}
	}
}
