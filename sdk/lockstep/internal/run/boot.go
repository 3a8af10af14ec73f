package run

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// BootPlan says how to boot a runner.
type BootPlan struct {
	// Probe looks inside frame 0, and later ones can be looked into in the same way.
	Probe game.Probe
	// Listener, unless it is nil, gets what the runner says.
	Listener    game.Listener
	IsFirst     bool
	isInspected bool
}

// Booting is a runner that is on its way. A boot may outlast any call, so it has a goroutine of its own.
type Booting struct {
	isInspected bool
	giveUp      context.CancelFunc
	// done is closed once one of the other two is set.
	done   chan struct{}
	cursor *Cursor
	err    error
}

// StartBoot may be called from any goroutine. The caller owns the cursor that comes of it.
func (r *Run) StartBoot(plan BootPlan) *Booting {
	r.mu.Lock()
	boot := game.Boot{
		Launch: r.Launch, Files: r.Files, Output: &game.Output{}, Probe: plan.Probe, IsFirst: plan.IsFirst,
		IsInspected: plan.isInspected || !plan.Probe.IsZero(),
	}
	first := r.Branches[0]
	r.mu.Unlock()
	boot.Options = copyOptions(boot.Options)
	boot.Output.SendTo(plan.Listener)

	ctx, giveUp := context.WithCancel(r.life)
	b := &Booting{isInspected: boot.IsInspected, giveUp: giveUp, done: make(chan struct{})}
	go func() {
		defer close(b.done)
		defer func() {
			if cause := recover(); cause != nil {
				b.err = tool.Panicked("booting", cause)
			}
		}()
		b.cursor, b.err = r.boot(ctx, boot, first)
	}()
	return b
}

func (r *Run) boot(ctx context.Context, boot game.Boot, first *timeline.Branch) (*Cursor, error) {
	runner, ran, err := r.Engine.StartRunner(ctx, boot)
	if err != nil {
		return nil, err
	}
	c := &Cursor{
		Can: runner.Abilities(), Output: boot.Output, Booted: ran, Status: ran.Status, Branch: first,
		run: r, runner: runner, options: boot.Options, isInspected: boot.IsInspected,
	}
	if c.Can.Buttons == nil {
		c.Can.Buttons = r.Engine.Buttons
	}
	if c.Can.NeedsInspection == nil { // every runner takes every probe
		c.isInspected = true
	}
	c.Controls = game.Controls{Buttons: c.Can.Buttons, Devices: c.Can.Features & game.Devices}
	c.review(ctx, timeline.Moment{}, &ran)
	return c, nil
}

// copyOptions gives each boot its own, as it may write to them.
func copyOptions(options any) any {
	if options == nil {
		return nil
	}
	copied := reflect.New(reflect.TypeOf(options).Elem()).Interface()
	text, _ := json.Marshal(options) // they came from JSON
	_ = json.Unmarshal(text, copied)
	return copied
}

// Wait returns the cursor, or the error of ctx if that ends first. It can be called again.
func (b *Booting) Wait(ctx context.Context) (*Cursor, error) {
	if !b.isDone() {
		select {
		case <-b.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return b.cursor, b.err
}

func (b *Booting) isDone() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}

// Abandon closes the cursor, now or when it comes.
func (b *Booting) Abandon() {
	b.giveUp()
	end := func() {
		if <-b.done; b.cursor != nil {
			b.cursor.Close()
		}
	}
	if b.isDone() {
		end()
	} else {
		go end()
	}
}
