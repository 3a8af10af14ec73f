package okinawa

import (
	"context"
	"errors"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// capture fetches the frame as a PNG file, and has it shown to any watcher too.
func (v *visit) capture(ctx context.Context) (file []byte, size tool.Size, err error) {
	if !v.library {
		if err := v.checkRendering(ctx); err != nil {
			return nil, size, err
		}
		defer func(asked time.Time) {
			if ctx.Err() == nil {
				v.place.album.add(file, v.seen.pixels(), time.Since(asked))
				v.showLatestPicture()
			}
		}(time.Now())
	}
	r, err := v.ask(ctx, wire.ViewFrame.Name, struct{}{}, 0)
	if err != nil {
		return nil, tool.Size{}, err
	}
	if len(r.pictures) == 0 {
		return nil, tool.Size{}, errors.New("the app answered view_frame without a picture")
	}
	if size, err = sizeOfPNG(r.pictures[0]); err != nil {
		return nil, size, err
	}
	return r.pictures[0], size, nil
}

// showLatestPicture passes on the album's, unless the watcher has it.
func (a *app) showLatestPicture() {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch file, taken := a.place.album.latest(); {
	case !a.events().Watched():
		a.pictured = time.Time{}
	case file != nil && !taken.Equal(a.pictured):
		a.pictured = taken
		a.events().ShowPNG(0, file)
	}
}

func (v *visit) viewFrame(ctx context.Context, _ struct{}) (*tool.Result, error) {
	file, size, err := v.capture(ctx)
	if err != nil {
		return nil, err
	}
	if size.Width > tool.MaxWidth {
		return toResult(&reply{object: []byte("{}"), pictures: [][]byte{file}}, nil)
	}
	result, err := tool.JSON(size)
	if err == nil {
		result.Images = [][]byte{file}
	}
	return result, err
}

// screenshot does not use the app's own tool, which would write over any file,
// and in the app's folder rather than the caller's.
func (v *visit) screenshot(ctx context.Context, args wire.ScreenshotArgs) (*tool.Result, error) {
	path, err := args.Target(v.call)
	if err != nil {
		return nil, err
	}
	file, size, err := v.capture(ctx)
	if err == nil {
		err = tool.WriteFile(path, file)
	}
	if err != nil {
		return nil, err
	}
	return tool.JSON(map[string]any{"path": path, "width": size.Width, "height": size.Height})
}
