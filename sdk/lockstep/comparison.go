package lockstep

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/color"
	"slices"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// maxDifferences is how many variables a comparison reports.
const maxDifferences = 20

// comparison plays one timeline through two versions of a game, side by side.
type comparison struct {
	before, after       *run
	beforeLog, afterLog tool.Log // of the current frame

	divergedAt, pictureDivergedAt *int
	differences                   []Difference
	pictures                      []image.Image // before, after, and their difference
}

// play takes after to a moment, and before along with it for as long as there is more to learn.
func (c *comparison) play(ctx context.Context, call *tool.Call, to moment) error {
	err := c.after.replay(ctx, to.at, func(next span) bool {
		if next.Frames > 0 {
			c.look()
			call.Progress(float64(c.after.now.frame), float64(to.frame), "")
		}
		if c.pictureDivergedAt == nil && c.before.canRedo(next) {
			c.before.redo(next)
		}
		return true
	})
	c.look()
	return err
}

// look compares the two at the end of a frame.
func (c *comparison) look() {
	if c.pictureDivergedAt != nil || c.before.now != c.after.now {
		return
	}
	frame := c.after.now.frame
	var found []Difference
	differ := func(what string, before, after any) {
		b, _ := json.Marshal(before) // strings and lists of them
		a, _ := json.Marshal(after)
		if !bytes.Equal(a, b) {
			found = append(found, Difference{what, b, a})
		}
	}
	if before, after := c.before.game.Picture(), c.after.game.Picture(); !samePicture(before, after) {
		c.pictureDivergedAt, c.pictures = &frame, []image.Image{copyOf(before), copyOf(after), difference(before, after)}
		differ("screen", checksum(before), checksum(after))
	}
	beforeLog, _ := c.beforeLog.Take()
	afterLog, _ := c.afterLog.Take()
	if c.divergedAt != nil {
		return
	}
	differ("log", beforeLog, afterLog)
	differ("state", c.before.game.Status().State, c.after.game.Status().State)
	if game, ok := c.before.game.(Comparer); ok {
		found = append(found, game.Differences(c.after.game, maxDifferences)...)
	}
	if len(found) > 0 {
		c.divergedAt, c.differences = &frame, found
	}
}

func (c *comparison) report(r *reply) {
	r.extra.put("diverged_at", c.divergedAt)
	r.extra.put("differences", append([]Difference{}, c.differences...))
	r.extra.put("picture_diverged_at", c.pictureDivergedAt)
	if r.Screenshot && c.pictures != nil {
		r.more = c.pictures
		r.extra.put("pictures", []string{"now", "before", "after", "difference"})
	}
}

func samePicture(a, b image.Image) bool {
	p, aIsPaletted := a.(*image.Paletted)
	q, bIsPaletted := b.(*image.Paletted)
	if aIsPaletted && bIsPaletted && bytes.Equal(p.Pix, q.Pix) && slices.Equal(p.Palette, q.Palette) {
		return true
	}
	return checksum(a) == checksum(b)
}

// difference shows after in dim grey, with the pixels that differ from before in magenta.
func difference(before, after image.Image) image.Image {
	was, marked := copyOf(before), copyOf(after)
	for y := marked.Rect.Min.Y; y < marked.Rect.Max.Y; y++ {
		for x := marked.Rect.Min.X; x < marked.Rect.Max.X; x++ {
			shown := color.RGBA{0xff, 0, 0xff, 0xff}
			if pixel := marked.RGBAAt(x, y); pixel == was.RGBAAt(x, y) {
				grey := uint8((int(pixel.R) + int(pixel.G) + int(pixel.B)) / 8)
				shown = color.RGBA{grey, grey, grey, 0xff}
			}
			marked.SetRGBA(x, y, shown)
		}
	}
	return marked
}
