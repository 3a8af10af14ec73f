package web

import (
	"bytes"
	"context"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// loadPatience is how long a picture waits for the images and fonts of the page's styles.
const loadPatience = 2 * time.Second

// picture is the last that was taken, and the moment of it.
type picture struct {
	image  image.Image
	file   []byte
	moment int
}

func (r *runner) Picture(ctx context.Context) (image.Image, error) {
	r.ctx = ctx
	if r.picture.image != nil && r.picture.moment == r.moment {
		return r.picture.image, r.err
	}
	var shot struct{ Data []byte }
	// Rendering may itself ask for more.
	for late := time.Now().Add(loadPatience); r.err == nil; {
		if r.debugger.paused == nil {
			r.drive("preparePicture", nil)
		}
		begun, isLoading := r.events.loads()
		if isLoading && r.debugger.paused == nil && time.Now().Before(late) {
			time.Sleep(time.Millisecond)
			continue
		}
		r.call("Page.captureScreenshot", params{"optimizeForSpeed": true}, &shot)
		if now, _ := r.events.loads(); now == begun || time.Now().After(late) {
			break
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	var err error
	if !bytes.Equal(shot.Data, r.picture.file) {
		r.picture.image, err = tool.DecodePNG(shot.Data)
	}
	if r.picture.file, r.picture.moment = shot.Data, r.moment; err != nil {
		r.picture = picture{}
	}
	return r.picture.image, err
}
