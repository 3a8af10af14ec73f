package cart

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"image/png"
)

const (
	pngSignature        = "\x89PNG\r\n\x1a\n"
	pngWidth, pngHeight = 160, 205

	// imageSize is the size of a binary cart: the ROM, then the code. In a
	// picture the version comes next.
	imageSize = 0x8000
)

// decodePNG reads one byte from the two low bits of each pixel's A, R, G and B.
func decodePNG(data []byte) (*cartFile, error) {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	if size.Width != pngWidth || size.Height != pngHeight {
		return nil, fmt.Errorf("not a PICO-8 cart: the picture is %dx%d, and a .p8.png is %dx%d",
			size.Width, size.Height, pngWidth, pngHeight)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	image := make([]byte, imageSize+1)
	for i := range image {
		c := color.NRGBAModel.Convert(picture.At(i%pngWidth, i/pngWidth)).(color.NRGBA)
		image[i] = c.A&3<<6 | c.R&3<<4 | c.G&3<<2 | c.B&3
	}
	// Without an alpha channel the top two bits of every byte are set.
	if version := image[imageSize]; version >= 0xc0 {
		return nil, errors.New("not a PICO-8 cart: the picture holds no cart data; an image editor may have saved it, so get the original .p8.png")
	}
	file, err := decodeImage(image[:imageSize])
	if err != nil {
		return nil, err
	}
	file.version = int(image[imageSize])
	return file, nil
}

// decodeImage reads a binary cart, which is what a .p8.rom file holds.
func decodeImage(image []byte) (*cartFile, error) {
	if len(image) != imageSize {
		return nil, fmt.Errorf("not a PICO-8 cart: it has %d bytes, and a .p8.rom has 1 to %d", len(image), imageSize)
	}
	code, err := decompress(image[ROMSize:])
	if err != nil {
		return nil, fmt.Errorf("the compressed code is damaged: %w; save or download the cart again", err)
	}
	return &cartFile{rom: [ROMSize]byte(image), code: source{text: ToUTF8(code), firstLine: 1}}, nil
}
