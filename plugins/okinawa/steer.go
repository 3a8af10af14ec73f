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
)

var buttonBits = map[string]uint32{"left": 1, "right": 2, "middle": 4}

func (v *visit) pressKey(ctx context.Context, args wire.PressKeyArgs) (*tool.Result, error) {
	return v.hold(ctx, wire.PressKey.Name, []string{args.Key}, args.Hold, func(hold wire.Hold) any {
		return wire.PressKeyArgs{Key: args.Key, Hold: hold}
	})
}

func (v *visit) pressKeys(ctx context.Context, args wire.PressKeysArgs) (*tool.Result, error) {
	return v.hold(ctx, wire.PressKeys.Name, args.Keys, args.Hold, func(hold wire.Hold) any {
		return wire.PressKeysArgs{Keys: args.Keys, Hold: hold}
	})
}

// hold presses keys. argsFor makes the tool's arguments for a hold of any length.
func (v *visit) hold(ctx context.Context, name string, keys []string, hold wire.Hold, argsFor func(wire.Hold) any) (*tool.Result, error) {
	press := func(ctx context.Context, duration time.Duration) (*reply, error) {
		return v.ask(ctx, name, argsFor(wire.Hold{DurationMS: int(duration.Milliseconds())}), duration)
	}
	if v.library {
		return toResult(press(ctx, hold.Duration()))
	}
	v.events().ShowInput(keys, nil)
	defer v.events().ShowInput(nil, nil)
	return v.holdInSlices(ctx, name, hold.Duration(), press)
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
	return toResult(v.change(ctx, wire.Mouse.Name, args, time.Duration(gestureFrames+args.Steps)*slowFrame))
}

func (v *visit) console(ctx context.Context, args wire.ConsoleArgs) (*tool.Result, error) {
	r, err := v.change(ctx, wire.Console.Name, args, 0)
	// The library's feed has these lines, and those that the person typed too.
	if err == nil && !v.library && args.Line != "" {
		var printed struct{ Output []string }
		_ = json.Unmarshal(r.object, &printed) // the line alone is worth showing
		v.events().ShowLog(append([]string{"> " + args.Line}, printed.Output...)...)
	}
	return toResult(r, err)
}
