package okinawa

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
)

// justNow is how long a frame that was seen vouches for the next.
const justNow = 100 * time.Millisecond

// sighting is what one frame of an unmodified app told of it.
type sighting struct {
	FPS    float64
	Window struct{ Width, Height int }
	Input  json.RawMessage

	at     time.Time
	waited time.Duration
}

// frameTime errs on the long side, as the engine's fps lags a slowdown by seconds.
func (s sighting) frameTime() time.Duration {
	if s.FPS < 1 {
		return s.waited
	}
	return max(s.waited, time.Duration(float64(time.Second)/s.FPS))
}

func (s sighting) pixels() int { return s.Window.Width * s.Window.Height }

// nextFrame waits until the app ends a frame, which is when it answers. The
// question does no harm if it is left in the queue of an app that has stalled.
func (v *visit) nextFrame(ctx context.Context) error {
	asked := time.Now()
	r, err := v.ask(ctx, wire.GetState.Name, struct{}{}, 0)
	if outageOf(err) != "" || ctx.Err() != nil {
		return err
	}
	v.seen = sighting{at: time.Now(), waited: time.Since(asked)}
	if err == nil {
		_ = json.Unmarshal(r.object, &v.seen) // an answer of any shape shows that it renders
	}
	return nil
}

// checkRendering comes before a call that must not run late: the engine keeps
// a call that timed out, and runs it whenever it renders again.
func (v *visit) checkRendering(ctx context.Context) error {
	if v.library || time.Since(v.seen.at) < justNow {
		return nil
	}
	return v.nextFrame(ctx)
}

// change is [visit.ask] for a call that has an effect.
func (v *visit) change(ctx context.Context, name string, args any, extra time.Duration) (*reply, error) {
	if err := v.checkRendering(ctx); err != nil {
		return nil, notSent(err, name)
	}
	r, err := v.ask(ctx, name, args, extra)
	return r, v.leftQueued(err, name)
}

func notSent(err error, name string) error {
	if outageOf(err) == stateStalled {
		return fmt.Errorf("%w (%s was not sent)", err, name)
	}
	return err
}

// leftQueued adds to a time-out what will become of the call.
func (v *visit) leftQueued(err error, name string) error {
	if !v.library && outageOf(err) == stateStalled {
		return fmt.Errorf("%w (%s was sent, and may still run when the app renders again)", err, name)
	}
	return err
}
