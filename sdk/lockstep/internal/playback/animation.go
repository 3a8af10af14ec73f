package playback

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

// Animation is the filming of a GIF.
type Animation struct {
	Filming
	gif picture.GIF
}

// NewAnimation returns work that the caller runs and closes. scale may be 0.
func NewAnimation(r *run.Run, from, scale int) *Animation {
	a := &Animation{}
	a.Filming = newFilming(r, from, func(ctx context.Context, c *run.Cursor) error { return addFrame(ctx, &a.gif, c, scale) })
	return a
}

func addFrame(ctx context.Context, gif *picture.GIF, c *run.Cursor, scale int) error {
	frame, err := c.Picture(ctx)
	if err != nil {
		return err
	}
	if gif.Scale == 0 {
		gif.Scale = picture.Scale(frame, scale)
	}
	gif.Add(frame, c.Status.Rate())
	return nil
}

// Encode returns the file, once the work is done. It ends on what a frame that failed had drawn.
func (a *Animation) Encode(ctx context.Context) ([]byte, error) {
	if a.cursor.Status.IsInsideFrame() {
		if err := a.see(ctx, a.cursor); err != nil {
			return nil, err
		}
	}
	return a.gif.Encode()
}
