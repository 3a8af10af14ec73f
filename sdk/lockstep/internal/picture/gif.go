package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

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

	// files are filled in by encoders, while the game plays on.
	files    []*bytes.Buffer
	encoders errgroup.Group
	// pending has been shown for delay so far.
	written, pending *still
	delay            int
	// seconds is the game's time so far, and shown the hundredths that the delays add up to.
	seconds float64
	shown   int
}

// still is a frame's pixels, which never change: a byte each if it has a palette, and else four.
type still struct {
	pixels  []byte
	size    image.Point
	depth   int
	palette color.Palette
}

func stillOf(picture image.Image) *still {
	size := picture.Bounds().Size()
	if p, ok := picture.(*image.Paletted); ok && p.Stride == size.X {
		return &still{slices.Clone(p.Pix), size, 1, slices.Clone(p.Palette)}
	}
	return &still{Copy(picture).Pix, size, 4, nil}
}

// row returns a part of one.
func (s *still) row(y, fromX, toX int) []byte {
	return s.pixels[(y*s.size.X+fromX)*s.depth : (y*s.size.X+toX)*s.depth]
}

// isLike reports whether the same bytes mean the same in both. before may be nil.
func (s *still) isLike(before *still) bool {
	return before != nil && before.size == s.size && slices.Equal(before.palette, s.palette)
}

// Add appends a frame. One that comes too soon after the last takes its place.
func (g *GIF) Add(picture image.Image, fps int) {
	frame := stillOf(picture)
	if g.delay >= leastDelay && (!frame.isLike(g.pending) || !bytes.Equal(frame.pixels, g.pending.pixels)) {
		g.flush()
	}
	g.seconds += 1 / float64(max(fps, 1))
	end := int(math.Round(g.seconds * 100))
	g.pending, g.delay, g.shown = frame, g.delay+end-g.shown, end
}

// flush has as much of the pending frame encoded as differs from the one before it.
func (g *GIF) flush() {
	before, frame, delay, scale, file := g.written, g.pending, min(g.delay, math.MaxUint16), max(g.Scale, 1), new(bytes.Buffer)
	if g.files == nil {
		g.encoders.SetLimit(runtime.GOMAXPROCS(0))
	}
	g.files, g.written, g.delay = append(g.files, file), frame, 0
	g.encoders.Go(func() error {
		change := frame.changeFrom(before)
		part := *tool.Enlarge(change, scale).(*image.Paletted)
		part.Rect = image.Rectangle{change.Rect.Min.Mul(scale), change.Rect.Max.Mul(scale)}
		return gif.EncodeAll(file, &gif.GIF{
			Image: []*image.Paletted{&part}, Delay: []int{delay}, Disposal: []byte{gif.DisposalNone},
			Config: image.Config{Width: frame.size.X * scale, Height: frame.size.Y * scale},
		})
	})
}

// Encode returns the file. Nothing may be added after it.
func (g *GIF) Encode() ([]byte, error) {
	if g.pending == nil {
		return nil, errors.New("a GIF needs a frame")
	}
	g.flush()
	if err := g.encoders.Wait(); err != nil {
		return nil, err
	}
	parts := [][]byte{g.files[0].Bytes()[:gifHeaderSize], []byte(gifLoop)}
	for _, file := range g.files {
		parts = append(parts, file.Bytes()[gifHeaderSize:file.Len()-1])
	}
	return slices.Concat(append(parts, []byte{';'})...), nil
}

// changeFrom returns what to draw over another frame, which may be nil.
func (s *still) changeFrom(before *still) *image.Paletted {
	area := image.Rectangle{Max: s.size}
	if !s.isLike(before) {
		before = nil
	} else if area = changedArea(before, s); area.Empty() {
		area = image.Rect(0, 0, 1, 1)
	}
	if s.palette != nil {
		return (&image.Paletted{Pix: s.pixels, Stride: s.size.X, Rect: image.Rectangle{Max: s.size}, Palette: s.palette}).SubImage(area).(*image.Paletted)
	}
	colours := make([]colour, 0, area.Dx()*area.Dy())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		var was []byte
		if before != nil {
			was = before.row(y, area.Min.X, area.Max.X)
		}
		colours = appendChanges(colours, was, s.row(y, area.Min.X, area.Max.X))
	}
	return paletted(colours, area)
}

// changedArea returns the least rectangle outside which two frames that are alike look the same.
func changedArea(before, after *still) (area image.Rectangle) {
	for y := range after.size.Y {
		was, is := before.row(y, 0, after.size.X), after.row(y, 0, after.size.X)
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
		area = area.Union(image.Rect(first/after.depth, y, last/after.depth+1, y+1))
	}
	return area
}
