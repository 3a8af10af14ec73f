package sdk

import (
	"cmp"
	"image"
	"image/draw"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// reelRate is the pictures a second of a film: about what a display shows.
	reelRate = 60
	// reelLength keeps a watcher at most a second behind the game.
	reelLength = reelRate
	reelBytes  = 16 << 20
)

// reel holds the pictures that a watcher has yet to see. A game can step
// thousands of times faster than it is played, so sent as they come they would
// cost more than the game and be over in a blink. A goroutine plays them as a
// film instead, and lives only while there are any.
type reel struct {
	full atomic.Bool

	mu    sync.Mutex
	shots []shot
	// input is a change of input since the last shot was taken.
	input   *pluginpb.Input
	playing bool
}

// shot is a picture, or a change of input, or both.
type shot struct {
	frame   int
	picture image.Image
	input   *pluginpb.Input
}

func (r *reel) addPicture(e Emitter, frame int, picture image.Image) {
	picture, size := copyPicture(picture)
	r.mu.Lock()
	defer r.mu.Unlock()
	room := min(reelLength, 1+reelBytes/max(size, 1))
	if e.TakenOver() {
		room = 1 // a player needs the present
	}
	for last := len(r.shots) - 1; last >= room-1; last-- {
		r.input = cmp.Or(r.input, r.shots[last].input)
		r.shots = slices.Delete(r.shots, last, last+1)
	}
	r.shots, r.input = append(r.shots, shot{frame, picture, r.input}), nil
	r.full.Store(len(r.shots) == room)
	r.start(e)
}

func (r *reel) addInput(e Emitter, input *pluginpb.Input) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.input = input
	r.start(e)
}

func (r *reel) start(e Emitter) {
	if !r.playing {
		r.playing = true
		go r.play(e)
	}
}

func (r *reel) play(e Emitter) {
	for {
		next, ok := r.take()
		if !ok {
			return
		}
		if !e.Watched() {
			continue
		}
		if next.input != nil {
			e.send(&pluginpb.Event{Kind: &pluginpb.Event_Input{Input: next.input}})
		}
		if next.picture == nil {
			continue
		}
		due := time.Now().Add(time.Second / reelRate)
		if encoded, err := tool.EncodePNG(next.picture); err != nil {
			slog.Error("encoding a frame", "session", e.id, "error", err)
		} else {
			e.ShowPNG(next.frame, encoded)
		}
		if !e.TakenOver() {
			time.Sleep(time.Until(due))
		}
	}
}

// take returns what is to be shown next. When there is nothing, play must end.
func (r *reel) take() (next shot, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(r.shots) > 0:
		next = r.shots[0]
		r.shots = slices.Delete(r.shots, 0, 1)
		r.full.Store(false)
	case r.input != nil:
		next.input, r.input = r.input, nil
	default:
		r.playing = false
	}
	return next, r.playing
}

// copyPicture also returns the copy's size in bytes. A paletted picture stays paletted.
func copyPicture(picture image.Image) (image.Image, int) {
	if p, ok := picture.(*image.Paletted); ok {
		return &image.Paletted{Pix: slices.Clone(p.Pix), Stride: p.Stride, Rect: p.Rect, Palette: slices.Clone(p.Palette)}, len(p.Pix)
	}
	copied := image.NewRGBA(picture.Bounds())
	draw.Draw(copied, copied.Rect, picture, copied.Rect.Min, draw.Src)
	return copied, len(copied.Pix)
}
