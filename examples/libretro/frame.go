package main

import (
	"encoding/binary"
	"image"
	"unsafe"
)

// pixelFormat is libretro's retro_pixel_format.
type pixelFormat uint32

const (
	xrgb1555 pixelFormat = iota
	xrgb8888
	rgb565
)

func (f pixelFormat) size() int {
	if f == xrgb8888 {
		return 4
	}
	return 2
}

// frame is a picture as the core drew it. Most are never looked at, so they are not decoded.
type frame struct {
	pixels        []byte
	width, height int
	format        pixelFormat
}

func (f *frame) blank(width, height int) {
	*f = frame{make([]byte, width*height*xrgb1555.size()), width, height, xrgb1555}
}

// capture copies the core's pixels, whose rows start pitch bytes apart.
func (f *frame) capture(first *byte, width, height, pitch int, format pixelFormat) {
	*f = frame{f.pixels[:0], width, height, format}
	for y := range height {
		f.pixels = append(f.pixels, unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(first), y*pitch)), width*format.size())...)
	}
}

func (f *frame) copyFrom(other frame) {
	other.pixels = append(f.pixels[:0], other.pixels...)
	*f = other
}

// decode uses the memory of into, unless that is nil or of another size.
func (f *frame) decode(into *image.RGBA) *image.RGBA {
	if bounds := image.Rect(0, 0, f.width, f.height); into == nil || into.Rect != bounds {
		into = image.NewRGBA(bounds)
	}
	for i := range f.width * f.height {
		var r, g, b byte
		switch f.format {
		case xrgb8888:
			p := binary.NativeEndian.Uint32(f.pixels[4*i:])
			r, g, b = byte(p>>16), byte(p>>8), byte(p)
		case rgb565:
			p := binary.NativeEndian.Uint16(f.pixels[2*i:])
			r, g, b = widen(p>>11, 5), widen(p>>5, 6), widen(p, 5)
		case xrgb1555:
			p := binary.NativeEndian.Uint16(f.pixels[2*i:])
			r, g, b = widen(p>>10, 5), widen(p>>5, 5), widen(p, 5)
		}
		*(*[4]byte)(into.Pix[4*i:]) = [4]byte{r, g, b, 0xff}
	}
	return into
}

// widen makes a byte of the low bits of a channel, so that the brightest stays so.
func widen(channel uint16, bits int) byte {
	high := byte(channel << (8 - bits))
	return high | high>>bits
}
