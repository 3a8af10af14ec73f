package tool

import (
	"bytes"
	"image"
	"image/png"
	"runtime"
	"sync"
	"weak"

	"golang.org/x/image/draw"
)

// MaxWidth is the widest picture in a result, in pixels.
const MaxWidth = 1280

// Size is a picture's full size. Scale is its full width over the width of the
// image that was sent: a position in that image, times Scale, is the true one.
type Size struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale"`
}

// Fit scales a picture down to [MaxWidth], if it is wider.
func Fit(picture image.Image) (image.Image, Size) {
	bounds := picture.Bounds()
	size := Size{Width: bounds.Dx(), Height: bounds.Dy(), Scale: 1}
	if size.Width <= MaxWidth {
		return picture, size
	}
	size.Scale = float64(size.Width) / MaxWidth
	small := image.NewRGBA(image.Rect(0, 0, MaxWidth, max(1, (size.Height*MaxWidth+size.Width/2)/size.Width)))
	draw.BiLinear.Scale(small, small.Rect, picture, bounds, draw.Src, nil)
	return small, size
}

// Enlarge makes each pixel a square of scale pixels. A paletted picture stays
// paletted, which is several times faster to encode.
func Enlarge(picture image.Image, scale int) image.Image {
	if scale <= 1 {
		return picture
	}
	bounds := picture.Bounds()
	area := image.Rect(0, 0, bounds.Dx()*scale, bounds.Dy()*scale)
	source, ok := picture.(*image.Paletted)
	if !ok {
		large := image.NewRGBA(area)
		draw.NearestNeighbor.Scale(large, area, picture, bounds, draw.Src, nil)
		return large
	}
	large := image.NewPaletted(area, source.Palette)
	for y := range bounds.Dy() {
		rows := large.Pix[y*scale*large.Stride:][:scale*large.Stride]
		for x, colour := range source.Pix[y*source.Stride:][:bounds.Dx()] {
			for i := range scale {
				rows[x*scale+i] = colour
			}
		}
		for i := 1; i < scale; i++ {
			copy(rows[i*large.Stride:], rows[:large.Stride])
		}
	}
	return large
}

// A compressor is about a megabyte, so it is kept between pictures.
var pngEncoder = png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &pngBuffers{}}

type pngBuffers struct{ pool sync.Pool }

func (b *pngBuffers) Get() *png.EncoderBuffer {
	buffer, _ := b.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func (b *pngBuffers) Put(buffer *png.EncoderBuffer) { b.pool.Put(buffer) }

// EncodePNG encodes a picture at its full size, for speed rather than size.
func EncodePNG(picture image.Image) ([]byte, error) {
	if rgba, ok := picture.(*image.RGBA); ok {
		if file, isKnown := decoded.Load(weak.Make(rgba)); isKnown {
			return file.([]byte), nil
		}
	}
	var file bytes.Buffer
	err := pngEncoder.Encode(&file, picture)
	return file.Bytes(), err
}

// decoded has the file of each live picture from [DecodePNG].
var decoded sync.Map

// DecodePNG returns a picture that costs nothing to put in a result, as its file is kept with it. So
// neither may be changed.
func DecodePNG(file []byte) (image.Image, error) {
	picture, err := png.Decode(bytes.NewReader(file))
	if rgba, ok := picture.(*image.RGBA); ok {
		decoded.Store(weak.Make(rgba), file)
		runtime.AddCleanup(rgba, func(key any) { decoded.Delete(key) }, any(weak.Make(rgba)))
	}
	return picture, err
}
