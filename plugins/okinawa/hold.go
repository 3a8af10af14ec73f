package okinawa

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// The engine holds a key until a time on its clock, which a second press can only put off. A frame
// sees the key if it starts before then. So a press must outlast a frame, and a long one goes as
// short, overlapping slices, which can be stopped.
const (
	// frameSlack is the least by which a press outlasts a frame.
	frameSlack = 30 * time.Millisecond
	// sliceTime and a frame's wait keep a cancelled press under 300 ms, down to 10 frames a second.
	sliceTime = 180 * time.Millisecond
	// keystroke is the longest press that goes whole. In an open console, each slice types a letter.
	keystroke = 250 * time.Millisecond
	// paceMemory is how long a measured frame time serves a person's next taps.
	paceMemory = time.Second
)

// pressFunc makes one of the engine's presses, which answers after the release.
type pressFunc func(context.Context, time.Duration) (*reply, error)

func shortestPress(frame time.Duration) time.Duration { return frame + max(frame/2, frameSlack) }

// holdInSlices holds keys on an unmodified app.
func (v *visit) holdInSlices(ctx context.Context, name string, duration time.Duration, press pressFunc) (*tool.Result, error) {
	v.place.pressing.RLock()
	defer v.place.pressing.RUnlock()
	if err := v.measurePace(ctx); err != nil {
		return nil, notSent(err, name)
	}
	sliced, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	h := &slicedHold{visit: v, press: press, fail: fail, last: make(chan *reply, 1)}
	r, err := h.run(sliced, max(duration, shortestPress(v.pace)))
	if ctx.Err() != nil {
		// The next call must find the keys up.
		time.Sleep(min(time.Until(h.latestRelease), farewellTime))
	}
	result, err := toResult(r, v.leftQueued(cmp.Or(context.Cause(sliced), err), name))
	if err == nil && h.overrun > 0 {
		result.Put("warning", fmt.Sprintf("a slow frame outlasted the press by %d ms, so the app may have missed it or seen a break in it; check its effect",
			max(1, h.overrun.Milliseconds())))
	}
	return result, err
}

// measurePace times one whole frame, and returns half way through the next.
func (v *visit) measurePace(ctx context.Context) error {
	if time.Since(v.paced) < paceMemory {
		return nil
	}
	for range 2 {
		if err := v.nextFrame(ctx); err != nil {
			return err
		}
	}
	v.pace, v.paced = v.seen.frameTime(), time.Now()
	return sleep(ctx, v.pace/2)
}

type slicedHold struct {
	*visit
	press pressFunc
	fail  context.CancelCauseFunc
	// last carries the answer to the last slice.
	last chan *reply

	// release is when the slices that the app has taken in run out, and latestRelease when those that were sent do.
	release, latestRelease time.Time
	// overrun is the longest that a frame came after release, while the keys were to be down.
	overrun time.Duration
}

// run sends a slice only once the app has taken in the one before, so a stall leaves at most one queued.
func (h *slicedHold) run(ctx context.Context, duration time.Duration) (*reply, error) {
	end := time.Now().Add(duration)
	if duration <= max(keystroke, shortestPress(h.pace)) {
		if err := h.send(ctx, duration, true); err != nil {
			return nil, err
		}
		// This is the frame that must see the keys.
		if err := h.followFrame(ctx); err != nil {
			return nil, err
		}
		return h.answer(ctx)
	}
	for {
		frame := max(h.pace, h.seen.frameTime())
		slice, left := max(sliceTime, shortestPress(frame)), max(0, time.Until(end))
		if err := h.send(ctx, min(slice, left), left <= slice); err != nil {
			return nil, err
		}
		if left <= slice {
			return h.answer(ctx)
		}
		// The next slice is neither so early that it is past stopping, nor so late that the keys come up.
		if err := sleep(ctx, max(frame, slice-frame)/2); err != nil {
			return nil, err
		}
	}
}

// send returns once the app has taken the slice in.
func (h *slicedHold) send(ctx context.Context, slice time.Duration, isLast bool) error {
	h.latestRelease = time.Now().Add(h.pace/2 + slice)
	go func() {
		if r, err := h.press(ctx, slice); err != nil {
			h.fail(err)
		} else if isLast {
			h.last <- r
		}
	}()
	err := h.followFrame(ctx)
	h.release = time.Now().Add(slice)
	return err
}

func (h *slicedHold) followFrame(ctx context.Context) error {
	err := h.nextFrame(ctx)
	if !h.release.IsZero() {
		h.overrun = max(h.overrun, time.Since(h.release))
	}
	return err
}

func (h *slicedHold) answer(ctx context.Context) (*reply, error) {
	select {
	case r := <-h.last:
		return r, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
