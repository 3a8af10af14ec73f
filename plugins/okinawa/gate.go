package okinawa

import (
	"context"
	"encoding/json"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func (v *visit) input(ctx context.Context, args wire.InputArgs) (*tool.Result, error) {
	r, err := v.ask(ctx, wire.Input.Name, args, 0)
	switch {
	// A block that was cancelled may have been made all the same.
	case args.Blocks() && (err == nil || ctx.Err() != nil):
		made := &block{}
		if duration := args.Duration(); duration != 0 {
			made.Until = time.Now().Add(duration)
		}
		v.place.setBlock(v.app, made)
		v.save()
	case args.Enabled != nil && err == nil:
		v.place.setBlock(v.app, nil)
		v.save()
	}
	if err == nil {
		v.showGate(v.readGate(r.object))
	}
	return toResult(r, err)
}

// readGate takes the app's word where that has the library's shape, and
// otherwise goes by the block that was asked for.
func (a *app) readGate(report json.RawMessage) wire.Gate {
	gate := wire.Gate{Enabled: true}
	if b := a.place.blockBy(nil); b != nil {
		if gate.Enabled = false; !b.Until.IsZero() {
			gate.SecondsLeft = new(time.Until(b.Until).Seconds())
		}
	}
	_ = json.Unmarshal(report, &gate) // what it cannot read stays as it is
	return gate
}

func (a *app) showGate(gate wire.Gate) {
	var left float64
	if gate.SecondsLeft != nil && !gate.Enabled {
		left = max(0, *gate.SecondsLeft)
	}
	a.events().ShowGate(!gate.Enabled, left)
}

func (a *app) release(ctx context.Context) (*tool.Result, error) {
	v, err := a.visit(ctx, nil)
	if err != nil {
		return nil, err
	}
	return v.input(ctx, wire.InputArgs{Enabled: new(true)})
}

// releaseOwnBlock leaves alone a block that the app or another session made.
// It tries once: a session that is ending has no better chance later.
func (a *app) releaseOwnBlock(ctx context.Context) (released bool, err error) {
	if a.place.blockBy(a) == nil {
		return false, nil
	}
	if _, err = a.release(ctx); a.place.blockBy(a) == nil {
		return err == nil, nil // lifted, or gone with the app
	}
	a.place.setBlock(a, nil)
	return false, err
}

// releaseAction lifts any block, without waiting for the session's calls.
func (b *backend) releaseAction() *tool.Tool {
	return tool.New(tool.Spec{Name: sdk.ActionReleaseInput}, func(ctx context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
		s, err := b.sessions.Find(call, "")
		if err != nil {
			return nil, err
		}
		return s.State.release(ctx)
	})
}
