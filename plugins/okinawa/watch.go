package okinawa

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk"
)

const (
	// libraryPause lies between a watcher's pictures of an inapp game, which
	// pays only for a copy of its frame.
	libraryPause = 50 * time.Millisecond
	// enginePause lies between a watcher's readings of any other app.
	enginePause = time.Second
	// watcherCheck finds a watcher who came during a long call, as the SDK's
	// word of one waits behind that call.
	watcherCheck = 500 * time.Millisecond
)

// watcher carries what an app is doing to the viewer.
type watcher struct {
	cursor wire.Cursor
	// read is when the frame times were.
	read time.Time
	// followsLog is set for a game that may print at any time, and keeps only its last lines.
	followsLog bool
	// excused is set while the viewer has been told why it gets no pictures.
	excused bool
}

// refresh has the watcher read the app once, and go on if anyone is watching.
func (a *app) refresh() {
	select {
	case a.wanted <- struct{}{}:
	default:
	}
}

// watch runs as long as the session does. Its failures show as the session's state.
func (a *app) watch() {
	var w watcher
	for {
		select {
		case <-a.wanted:
		case <-time.After(watcherCheck):
			if !a.events().Watched() && !w.followsLog {
				continue
			}
		case <-a.life.Done():
			return
		}
		for again := true; again; again = a.events().Watched() {
			pause := enginePause
			v, err := a.visit(a.life, nil)
			if outageOf(err) != stateStalled {
				// The demo prints only when it is asked something, and must be left to doze.
				w.followsLog = err == nil && v.library && a.demo == nil
			}
			if err == nil && v.library {
				if w.readFeed(a.life, v) == nil {
					pause = libraryPause
				}
			} else if err == nil {
				w.readEngine(a.life, v)
			}
			select {
			case <-time.After(pause):
			case <-a.life.Done():
				return
			}
		}
	}
}

func (w *watcher) readFeed(ctx context.Context, v *visit) error {
	events, asked := v.events(), time.Now()
	r, err := v.ask(ctx, wire.FeedTool, wire.FeedArgs{Since: w.cursor, Picture: events.Watched()}, 0)
	if err != nil {
		return err
	}
	var feed wire.Feed
	if err := json.Unmarshal(r.object, &feed); err != nil {
		return err
	}
	if lost := feed.Next.Line - w.cursor.Line - len(feed.Log); lost > 0 && feed.Next.Run == w.cursor.Run {
		events.ShowLog(fmt.Sprintf("(%d lines came too fast, and were not kept)", lost))
	}
	w.cursor = feed.Next
	v.mu.Lock()
	v.frame = feed.Next.Frame
	v.mu.Unlock()
	v.showStatus(stateRunning, "")
	v.followGate(feed.Gate, asked)
	events.ShowLog(feed.Log...)
	events.ShowFigures(feed.Figures)
	if len(r.pictures) > 0 {
		v.place.noteCapture()
		events.ShowFrameTimes(feed.FrameMS)
		events.ShowInput(feed.Keys, (*sdk.Pointer)(feed.Pointer))
		events.ShowPNG(feed.Next.Frame, r.pictures[0])
	}
	return nil
}

// readEngine makes do with the tools of an unmodified app, any of which an
// older build may lack.
func (w *watcher) readEngine(ctx context.Context, v *visit) {
	asked := time.Now()
	if v.nextFrame(ctx) != nil {
		return
	}
	v.followGate(v.readGate(v.seen.Input), asked)
	if v.showLatestPicture(); !v.events().Watched() {
		return
	}
	w.takePicture(ctx, v)
	fps := v.seen.FPS
	if _, samples, err := v.askFrameTimes(ctx, false); err == nil && len(samples) > 0 {
		fresh := latest(samples, time.Since(w.read))
		w.read = time.Now()
		v.events().ShowFrameTimes(fresh)
		fps = float64(len(fresh)) / max(span(fresh), time.Microsecond).Seconds()
	}
	if fps > 0 {
		v.events().ShowFigures(map[string]float64{"fps": fps, "frame_ms": 1000 / fps})
	}
}

// takePicture adds to the album, if the app can afford it. A person who has
// taken over has nothing else to go by, so gets pictures at any price.
func (w *watcher) takePicture(ctx context.Context, v *visit) {
	stall, due := v.place.album.quote(v.seen.pixels())
	driven := v.place.driven.Load() != nil
	tooDear := stall > longestStall && !driven
	if tooDear && !w.excused {
		v.events().ShowLog(fmt.Sprintf("A picture of this window may stop the app for %.1f s, so only the agent's are shown. "+
			"Take over to get more, or make the window smaller.", stall.Seconds()))
	}
	switch w.excused = tooDear; {
	case tooDear || !due:
		return
	case driven:
		v.place.pressing.Lock() // between two taps
	case !v.place.pressing.TryLock():
		return
	}
	defer v.place.pressing.Unlock()
	if _, _, err := v.capture(ctx); err == nil {
		v.place.noteCapture()
	}
}

// latest are the frames that fit in the last stretch of time, and at least one.
func latest(samples []float64, stretch time.Duration) []float64 {
	first := len(samples) - 1
	for left := 1000*stretch.Seconds() - samples[first]; first > 0 && left >= samples[first-1]; first-- {
		left -= samples[first-1]
	}
	return samples[first:]
}
