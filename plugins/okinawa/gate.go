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
	// Only a block must not run late. A release had better run late than never.
	if args.Blocks() {
		if err := v.checkRendering(ctx); err != nil {
			return nil, notSent(err, wire.Input.Name)
		}
	}
	asked := time.Now()
	r, err := v.ask(ctx, wire.Input.Name, args, 0)
	switch {
	// A block that was cancelled or timed out may be made all the same.
	case args.Blocks() && (err == nil || ctx.Err() != nil || outageOf(err) == stateStalled):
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
		v.followGate(v.readGate(r.object), asked)
	} else if args.Enabled != nil {
		err = v.leftQueued(err, wire.Input.Name)
	}
	return toResult(r, err)
}

// readGate takes the app's word, in the engine's names or the library's. Where
// it has neither, it goes by the block that was asked for.
func (a *app) readGate(report json.RawMessage) wire.Gate {
	var engine struct {
		Enabled     *bool    `json:"user_input_enabled"`
		SecondsLeft *float64 `json:"blocked_for_seconds"`
	}
	if json.Unmarshal(report, &engine) == nil && engine.Enabled != nil {
		return wire.Gate{Enabled: *engine.Enabled, SecondsLeft: engine.SecondsLeft}
	}
	gate := wire.Gate{Enabled: true}
	if b := a.place.blockBy(nil); b != nil {
		if gate.Enabled = false; !b.Until.IsZero() {
			gate.SecondsLeft = new(time.Until(b.Until).Seconds())
		}
	}
	_ = json.Unmarshal(report, &gate) // what it cannot read stays as it is
	return gate
}

// followGate shows the answer to a question that was put at asked.
func (a *app) followGate(gate wire.Gate, asked time.Time) {
	if gate.Enabled && a.place.sawNoBlock(asked) {
		a.save()
	}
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
		result, err := s.State.release(ctx)
		if err == nil {
			s.State.place.countForAgents("releases")
		}
		return result, err
	})
}
