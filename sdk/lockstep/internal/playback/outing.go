package playback

import (
	"context"
	"fmt"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Show takes the game from its boot to the end of the steps, and checks nothing but their aims. It then writes a PNG and
// a GIF, unless their paths are empty.
func (p *Playback) Show(ctx context.Context, png, gif string, progress inquiry.Progress) (ending replay.Ending, err error) {
	c, frames := p.Run.Current(), p.File.Frames()
	f := follower{Playback: p}
	f.look = run.Look{IsFirst: true, Progress: func(frame int) { progress(frame, max(frames, frame)) }, Each: func(run.Leg) error {
		if ending.Frame = c.Now.Frame; c.Status.State == game.Failed && ending.Error == "" {
			ending.Error, ending.ErrorFrame = c.Status.Error.String(), c.Now.Frame
		}
		return nil
	}}
	_ = f.look.Each(run.Leg{}) // it never fails
	var film picture.GIF
	if gif != "" {
		f.see = func() error { return addFrame(ctx, &film, c, 1) }
	}
	if err = f.run(ctx); err == nil && gif != "" && (c.Now.Frame == 0 || c.Status.IsInsideFrame()) {
		err = f.see()
	}
	if err == nil && p.hasMissed && ending.Error == "" {
		d := p.Differences[len(p.Differences)-1]
		ending.Error, ending.ErrorFrame = fmt.Sprintf("the replay stops at line %d, short of %s: %s", d.Line, d.What, d.Error), d.Frame
	}
	if err == nil && gif != "" {
		err = write(gif)(film.Encode())
	}
	if err != nil || png == "" {
		return ending, err
	}
	last, err := c.Picture(ctx)
	if err != nil {
		return ending, err
	}
	return ending, write(png)(tool.EncodePNG(last))
}

func write(path string) func([]byte, error) error {
	return func(content []byte, err error) error {
		if err != nil {
			return err
		}
		return tool.WriteFile(path, content)
	}
}
