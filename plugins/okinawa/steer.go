package okinawa

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// slowFrame is the time allowed for each frame of a gesture, which takes
	// about gestureFrames besides a drag's steps.
	slowFrame     = 100 * time.Millisecond
	gestureFrames = 20
	// shortHold is too little of a hold to be worth cutting short.
	shortHold = 250 * time.Millisecond
)

var buttonBits = map[string]uint32{"left": 1, "right": 2, "middle": 4}

func (v *visit) pressKey(ctx context.Context, args wire.PressKeyArgs) (*tool.Result, error) {
	return v.hold(ctx, wire.PressKey.Name, []string{args.Key}, &args, &args.Hold)
}

func (v *visit) pressKeys(ctx context.Context, args wire.PressKeysArgs) (*tool.Result, error) {
	return v.hold(ctx, wire.PressKeys.Name, args.Keys, &args, &args.Hold)
}

// hold presses keys. hold is the part of args that says for how long.
func (v *visit) hold(ctx context.Context, name string, keys []string, args any, hold *wire.Hold) (*tool.Result, error) {
	if v.library {
		return toResult(v.ask(ctx, name, args, hold.Duration()))
	}
	v.events().ShowInput(keys, nil)
	defer v.events().ShowInput(nil, nil)
	end := time.Now().Add(hold.Duration())
	r, err := v.ask(ctx, name, args, hold.Duration())
	// The engine cannot cancel a call, but a short press of the same keys ends
	// in their release.
	if ctx.Err() != nil && time.Until(end) > shortHold {
		hold.DurationMS = 1
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
		defer cancel()
		_, _ = v.ask(limited, name, args, 0) // at worst the first press runs its course
	}
	return toResult(r, err)
}

func (v *visit) mouse(ctx context.Context, args wire.MouseArgs) (*tool.Result, error) {
	if !v.library && args.X != nil {
		pointer := sdk.Pointer{X: *args.X, Y: *args.Y}
		if args.Action == "click" || args.Action == "drag" {
			pointer.Buttons = buttonBits[cmp.Or(args.Button, "left")]
		}
		v.events().ShowInput(nil, &pointer)
		defer v.events().ShowInput(nil, &sdk.Pointer{X: *cmp.Or(args.ToX, args.X), Y: *cmp.Or(args.ToY, args.Y)})
	}
	return toResult(v.ask(ctx, wire.Mouse.Name, args, time.Duration(gestureFrames+args.Steps)*slowFrame))
}

func (v *visit) console(ctx context.Context, args wire.ConsoleArgs) (*tool.Result, error) {
	r, err := v.ask(ctx, wire.Console.Name, args, 0)
	// The library's feed has these lines, and those that the person typed too.
	if err == nil && !v.library && args.Line != "" {
		var printed struct{ Output []string }
		_ = json.Unmarshal(r.object, &printed) // the line alone is worth showing
		v.events().ShowLog(append([]string{"> " + args.Line}, printed.Output...)...)
	}
	return toResult(r, err)
}
