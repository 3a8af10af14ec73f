package session

import (
	"context"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// film gathers the frames of a strip while they are played.
type film struct {
	start  timeline.Moment
	count  int
	wanted []int // frames, in order
	panels []picture.Panel
}

// newFilm plans count pictures, evenly spaced over the frames after start.
func newFilm(start timeline.Moment, frames, count int) *film {
	f := &film{start: start, count: count}
	for i := 1; i <= count; i++ {
		f.wanted = append(f.wanted, start.Frame+(frames*i+count-1)/count)
	}
	f.wanted = slices.Compact(f.wanted)
	return f
}

// room returns how many frames after one can run before a picture is wanted.
func (f *film) room(frame int) int {
	if len(f.panels) == len(f.wanted) {
		return math.MaxInt
	}
	return f.wanted[len(f.panels)] - frame
}

func (f *film) see(ctx context.Context, c *run.Cursor) error {
	if f.room(c.Now.Frame) != 0 {
		return nil
	}
	return f.add(ctx, c)
}

func (f *film) add(ctx context.Context, c *run.Cursor) error {
	shown, err := c.Picture(ctx)
	if err == nil {
		f.panels = append(f.panels, picture.Panel{Frame: c.Now.Frame, Picture: picture.Copy(shown)})
	}
	return err
}

// finish puts the strip in a reply, with the pictures that could be had. When play stopped early, the
// frames are spaced anew over what was played, and had by going back, if there is time.
func (f *film) finish(ctx context.Context, r *run.Run, into *Reply) {
	if len(f.panels) < len(f.wanted) && ctx.Err() == nil && r.Pause == nil {
		again := newFilm(f.start, r.Now.Frame-f.start.Frame, f.count)
		if again.shoot(ctx, r) == nil {
			f = again
		}
	}
	if last := len(f.panels) - 1; r.Current() != nil && (last < 0 || f.panels[last].Frame != r.Now.Frame) {
		_ = f.add(ctx, r.Current()) // the answer deals with an engine that broke
	}
	frames := []int{}
	for _, panel := range f.panels {
		frames = append(frames, panel.Frame)
	}
	if into.Extra.Put("strip", frames); len(frames) > 0 {
		into.Picture = picture.Strip(f.panels, into.Scale)
	}
}

// shoot takes all but the last picture, which is the present.
func (f *film) shoot(ctx context.Context, r *run.Run) error {
	earlier := f.wanted[:len(f.wanted)-1]
	if len(earlier) == 0 {
		return nil
	}
	placeOf := func(frame int) int { return f.start.At + frame - f.start.Frame }
	c, err := r.Borrow(ctx, r.Branch, placeOf(earlier[0]), game.Probe{})
	if err != nil {
		return err
	}
	defer r.Return(c)
	for _, frame := range earlier {
		if err := c.Replay(ctx, r.Branch, placeOf(frame), run.Look{}); err != nil {
			return err
		}
		if err := f.add(ctx, c); err != nil {
			return err
		}
	}
	return nil
}
