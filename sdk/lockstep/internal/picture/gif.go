package picture

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// MaxGIFFrames is the most frames that one GIF should be given.
const MaxGIFFrames = 9000

// leastDelay is the shortest time, in hundredths of a second, that browsers show a frame for.
// They slow anything shorter down to a tenth of a second.
const leastDelay = 2

const (
	// gifHeaderSize is that of a file with no colours but its frames' own.
	gifHeaderSize = 13
	// gifLoop is the extension that has an animation repeat for ever.
	gifLoop = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
)

// GIF gathers frames into an animation that plays at the game's own speed. The zero value is empty.
// Package gif wants every frame at once, so each is encoded as a file of its own, and they are joined.
type GIF struct {
	// Scale is the animation's pixels for each of the game's. Default: 1.
	Scale int

	// file lacks its trailer and the pending frame, which has been shown for delay so far.
	file             []byte
	written, pending *image.Paletted
	delay            int
	// seconds is the game's time so far, and shown the hundredths that the delays add up to.
	seconds float64
	shown   int
	err     error
}

// Add appends a frame. One that comes too soon after the last takes its place.
func (g *GIF) Add(picture image.Image, fps int) {
	frame := palettedCopy(picture)
	if g.delay >= leastDelay && !changedArea(g.pending, frame).Empty() {
		g.flush()
	}
	g.seconds += 1 / float64(max(fps, 1))
	end := int(math.Round(g.seconds * 100))
	g.pending, g.delay, g.shown = frame, g.delay+end-g.shown, end
}

// flush writes as much of the pending frame as differs from the one before it.
func (g *GIF) flush() {
	area, scale := changedArea(g.written, g.pending), max(g.Scale, 1)
	if area.Empty() {
		area = image.Rect(0, 0, 1, 1).Add(g.pending.Rect.Min)
	}
	part := *tool.Enlarge(g.pending.SubImage(area), scale).(*image.Paletted)
	corner, size := area.Min.Sub(g.pending.Rect.Min).Mul(scale), g.pending.Rect.Size().Mul(scale)
	part.Rect = image.Rectangle{corner, corner.Add(part.Rect.Size())}

	var one bytes.Buffer
	err := gif.EncodeAll(&one, &gif.GIF{
		Image: []*image.Paletted{&part}, Delay: []int{min(g.delay, math.MaxUint16)}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{Width: size.X, Height: size.Y},
	})
	if g.err = cmp.Or(g.err, err); err != nil {
		return
	}
	if g.file == nil {
		g.file = slices.Concat(one.Bytes()[:gifHeaderSize], []byte(gifLoop))
	}
	g.file = append(g.file, one.Bytes()[gifHeaderSize:one.Len()-1]...)
	g.written, g.delay = g.pending, 0
}

// Encode returns the file. Nothing may be added after it.
func (g *GIF) Encode() ([]byte, error) {
	if g.pending == nil {
		return nil, errors.New("a GIF needs a frame")
	}
	g.flush()
	return append(g.file, ';'), g.err
}

// changedArea returns the least rectangle outside which two frames look the same. before may be nil.
func changedArea(before, after *image.Paletted) (area image.Rectangle) {
	if before == nil || before.Rect != after.Rect || !slices.Equal(before.Palette, after.Palette) {
		return after.Rect
	}
	for y := after.Rect.Min.Y; y < after.Rect.Max.Y; y++ {
		row := func(p *image.Paletted) []byte { return p.Pix[p.PixOffset(p.Rect.Min.X, y):][:p.Rect.Dx()] }
		was, is := row(before), row(after)
		if bytes.Equal(was, is) {
			continue
		}
		first, last := 0, len(is)-1
		for was[first] == is[first] {
			first++
		}
		for was[last] == is[last] {
			last--
		}
		area = area.Union(image.Rect(first, 0, last+1, 1).Add(image.Pt(after.Rect.Min.X, y)))
	}
	return area
}

// palettedCopy keeps a picture's exact colours, if there are at most 256.
func palettedCopy(picture image.Image) *image.Paletted {
	if p, ok := picture.(*image.Paletted); ok {
		return &image.Paletted{Pix: slices.Clone(p.Pix), Stride: p.Stride, Rect: p.Rect, Palette: slices.Clone(p.Palette)}
	}
	rgba, copied := Copy(picture), image.NewPaletted(image.Rectangle{Max: picture.Bounds().Size()}, nil)
	indices := map[[4]byte]int{}
	for i := range copied.Pix {
		pixel := [4]byte(rgba.Pix[4*i:])
		if _, ok := indices[pixel]; !ok {
			indices[pixel] = len(indices)
			copied.Palette = append(copied.Palette, color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]})
		}
		if len(indices) > 256 {
			copied.Palette = palette.Plan9
			draw.FloydSteinberg.Draw(copied, copied.Rect, rgba, rgba.Rect.Min)
			break
		}
		copied.Pix[i] = uint8(indices[pixel])
	}
	return copied
}
