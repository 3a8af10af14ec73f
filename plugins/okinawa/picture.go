package okinawa

import (
	"context"
	"errors"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// capture fetches the frame as a PNG file, and shows it to any watcher too.
func (v *visit) capture(ctx context.Context) ([]byte, tool.Size, error) {
	r, err := v.ask(ctx, wire.ViewFrame.Name, struct{}{}, 0)
	if err != nil {
		return nil, tool.Size{}, err
	}
	if len(r.pictures) == 0 {
		return nil, tool.Size{}, errors.New("the app answered view_frame without a picture")
	}
	size, err := sizeOfPNG(r.pictures[0])
	if err == nil && !v.library {
		v.events().ShowPNG(0, r.pictures[0])
	}
	return r.pictures[0], size, err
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
