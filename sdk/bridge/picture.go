package bridge

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
)

// longestSide bounds a picture.
const longestSide = 8192

// picture is the last one that came, which is good until the game next changes.
type picture struct {
	pixels *image.RGBA
	isGood bool
}

type pictureAnswer struct {
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Format    string `json:"format"`
	IsFlipped bool   `json:"flipped"`
}

// Picture implements [game.Runner].
func (r *Runner) Picture(ctx context.Context) (image.Image, error) {
	if !r.picture.isGood {
		pixels, err := r.askPicture(ctx, nil, r.picture.pixels)
		if err != nil {
			return nil, err
		}
		r.picture = picture{pixels, true}
	}
	return r.picture.pixels, nil
}

func (r *Runner) view(ctx context.Context, name string) (image.Image, error) {
	return r.askPicture(ctx, members{"show": name}, nil)
}

func (r *Runner) painters(ctx context.Context, pixel image.Point, limit int) ([]game.Write, error) {
	var answer struct {
		Painters []game.Write `json:"painters"`
	}
	err := r.Call(ctx, "painters", members{"pixel": []int{pixel.X, pixel.Y}, "limit": limit}, &answer)
	for i, w := range answer.Painters {
		w.Line, w.Old, w.New, w.Stack = r.source.fill(w.Line), compact(w.Old), compact(w.New), listOf(w.Stack)
		answer.Painters[i] = w
	}
	return answer.Painters, err
}

// askPicture may use the memory of old, unless that is nil.
func (r *Runner) askPicture(ctx context.Context, args any, old *image.RGBA) (*image.RGBA, error) {
	var answer pictureAnswer
	if err := r.Call(ctx, "picture", args, &answer); err != nil {
		return nil, err
	}
	pixels, err := answer.unpack(r.data, old)
	if err != nil {
		return nil, fmt.Errorf("%s's picture %w", r.program.Name, err)
	}
	return pixels, nil
}

func (a *pictureAnswer) unpack(data []byte, old *image.RGBA) (*image.RGBA, error) {
	if a.Format == "png" {
		return unpackPNG(data)
	}
	depth := map[string]int{"rgb": 3, "rgba": 4, "bgra": 4}[a.Format]
	switch {
	case depth == 0:
		return nil, fmt.Errorf(`has the "format" %.40q; give rgb, rgba, bgra or png`, a.Format)
	case min(a.Width, a.Height) < 1 || max(a.Width, a.Height) > longestSide:
		return nil, fmt.Errorf(`is %dx%d; give a "width" and a "height" from 1 to %d`, a.Width, a.Height, longestSide)
	case len(data) != a.Width*a.Height*depth:
		return nil, fmt.Errorf(`has %d "bytes", and %dx%d in %s is %d`, len(data), a.Width, a.Height, a.Format, a.Width*a.Height*depth)
	}
	pixels := old
	if bounds := image.Rect(0, 0, a.Width, a.Height); old == nil || old.Rect != bounds {
		pixels = image.NewRGBA(bounds)
	}
	for y := range a.Height {
		from := y
		if a.IsFlipped {
			from = a.Height - 1 - y
		}
		unpackRow(pixels.Pix[y*pixels.Stride:][:4*a.Width], data[from*a.Width*depth:][:a.Width*depth], a.Format)
	}
	return pixels, nil
}

// unpackRow makes pixels opaque RGBA, two at a time where it can.
func unpackRow(out, in []byte, format string) {
	const opaque = 0xff000000_ff000000
	depth, red := len(format), strings.IndexByte(format, 'r')
	for ; format == "rgba" && len(in) >= 8; in, out = in[8:], out[8:] {
		binary.LittleEndian.PutUint64(out, binary.LittleEndian.Uint64(in)|opaque)
	}
	for ; format == "rgb" && len(in) >= 8; in, out = in[6:], out[8:] {
		two := binary.LittleEndian.Uint64(in)
		binary.LittleEndian.PutUint64(out, two&0xffffff|two>>24<<32|opaque)
	}
	for ; len(in) > 0; in, out = in[depth:], out[4:] {
		*(*[4]byte)(out) = [4]byte{in[red], in[1], in[2-red], 0xff}
	}
}

func unpackPNG(data []byte) (*image.RGBA, error) {
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && max(size.Width, size.Height) > longestSide {
		return nil, fmt.Errorf("is %dx%d, and the longest side is %d", size.Width, size.Height, longestSide)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("is no PNG: %w", err)
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Over)
	return pixels, nil
}
