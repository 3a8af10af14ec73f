package inapp

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// capture takes the frame on the game's thread, and encodes it on the caller's.
func (a *App) capture(ctx context.Context) (file []byte, size image.Point, err error) {
	picture, err := onGameThread(ctx, a, func() (image.Image, error) { return a.game.Capture(), nil })
	if err == nil {
		file, err = encode(picture)
	}
	if err != nil {
		return nil, size, err
	}
	return file, picture.Bounds().Size(), nil
}

func encode(picture image.Image) ([]byte, error) {
	if picture == nil || picture.Bounds().Empty() {
		return nil, errors.New("the game has no picture to give; is its window minimised?")
	}
	return tool.EncodePNG(picture)
}

func (a *App) viewFrame(ctx context.Context, _ *tool.Call, _ struct{}) (*tool.Result, error) {
	file, _, err := a.capture(ctx)
	return &tool.Result{Images: [][]byte{file}}, err
}

// screenshot writes under the game's working folder.
func (a *App) screenshot(ctx context.Context, call *tool.Call, args wire.ScreenshotArgs) (*tool.Result, error) {
	path, err := args.Target(call)
	if err != nil {
		return nil, err
	}
	file, size, err := a.capture(ctx)
	if err == nil {
		err = tool.WriteFile(path, file)
	}
	return &tool.Result{Text: fmt.Sprintf("wrote %dx%d to %s", size.X, size.Y, path)}, err
}

// feed serves [wire.FeedTool].
func (a *App) feed(ctx context.Context, _ *tool.Call, args wire.FeedArgs) (*tool.Result, error) {
	if args.Since.Run != a.run {
		args.Since = wire.Cursor{}
	}
	var picture image.Image
	feed, err := onGameThread(ctx, a, func() (wire.Feed, error) {
		feed := wire.Feed{
			Next: wire.Cursor{Run: a.run, Frame: a.timing.count, Line: a.console.count},
			Log:  slices.Clone(a.console.linesSince(args.Since.Line)), Gate: a.gateState(), Figures: a.timing.figures(),
		}
		for _, hold := range a.keyboard.holds {
			for _, key := range *hold {
				feed.Keys = append(feed.Keys, key.name)
			}
		}
		if p := &a.injected; p.active {
			feed.Pointer = &wire.Pointer{X: p.x, Y: p.y, Buttons: uint32(p.down)}
		}
		feed.FrameMS, _ = a.timing.since(args.Since.Frame)
		if args.Picture {
			picture = a.game.Capture()
		}
		return feed, nil
	})
	if err != nil {
		return nil, err
	}
	result, err := tool.JSON(feed)
	if err == nil && args.Picture {
		result.Images = make([][]byte, 1)
		result.Images[0], err = encode(picture)
	}
	return result, err
}
