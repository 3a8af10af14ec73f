package inapp

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The chord that lifts any block. It is not Escape, which macOS does not
// deliver while Control is held.
const (
	releaseKey       = "k"
	releaseModifiers = Ctrl | Shift
)

// gate hides the person's input from the game.
type gate struct {
	shut bool
	// until is zero for a block that has no deadline.
	until time.Time
	// chordHeld lasts until the chord's key is released, as it may repeat.
	chordHeld bool

	notice        string
	noticeSeconds int
}

func (g *gate) expire(now time.Time) {
	if g.shut && !g.until.IsZero() && !now.Before(g.until) {
		g.shut = false
	}
}

func (a *App) blocked() bool {
	if a.gate.shut {
		a.gate.expire(a.clock.Now())
	}
	return a.gate.shut
}

// BlockInput hides the person's keyboard and mouse from the game for a time
// or, given zero, until someone lifts the block. That suits a launch option.
func (a *App) BlockInput(duration time.Duration) {
	a.gate = gate{shut: true}
	if duration != 0 {
		a.gate.until = a.clock.Now().Add(duration)
	}
	for i := range a.keyboard.device {
		a.keyboard.device[i].hidden = true
	}
	a.mouse.down, a.mouse.tapped, a.mouse.wheel = 0, 0, 0
}

// ReleaseInput gives the person their keyboard and mouse back.
func (a *App) ReleaseInput() {
	a.gate.shut = false
}

// Notice is the line to show in a corner of the window while input is blocked,
// or "". [App.DrawOverlay] draws it.
func (a *App) Notice() string {
	if !a.blocked() {
		return ""
	}
	g := &a.gate
	if g.until.IsZero() {
		return "Input held. ctrl+shift+k ends it"
	}
	if seconds := int(math.Ceil(g.until.Sub(a.clock.Now()).Seconds())); g.notice == "" || seconds != g.noticeSeconds {
		g.notice, g.noticeSeconds = fmt.Sprintf("Input held, %d s left. ctrl+shift+k ends it", seconds), seconds
	}
	return g.notice
}

func (a *App) gateState() wire.Gate {
	switch {
	case !a.blocked():
		return wire.Gate{Enabled: true, SecondsLeft: new(0.0)}
	case a.gate.until.IsZero():
		return wire.Gate{}
	}
	return wire.Gate{SecondsLeft: new(math.Ceil(a.gate.until.Sub(a.clock.Now()).Seconds()*10) / 10)}
}

// inputReport is the gate, and what the keyboard has really been doing.
type inputReport struct {
	wire.Gate
	Device struct {
		KeysDown      []string      `json:"keys_down"`
		RecentPresses []pressReport `json:"recent_presses"`
	} `json:"device"`
}

type pressReport struct {
	Key       string   `json:"key"`
	Modifiers []string `json:"modifiers"`
	AgeMS     int64    `json:"age_ms"`
}

func (a *App) reportInput() inputReport {
	report := inputReport{Gate: a.gateState()}
	device := &report.Device
	device.KeysDown, device.RecentPresses = []string{}, []pressReport{}
	for _, key := range a.keyboard.device {
		device.KeysDown = append(device.KeysDown, key.name)
	}
	for _, p := range a.keyboard.recent {
		device.RecentPresses = append(device.RecentPresses, pressReport{p.key, p.modifiers.names(), a.clock.Now().Sub(p.at).Milliseconds()})
	}
	return report
}

func (a *App) setGate(ctx context.Context, _ *tool.Call, args wire.InputArgs) (*tool.Result, error) {
	return a.answer(ctx, func() (any, error) {
		if args.Blocks() {
			a.BlockInput(args.Duration())
		} else if args.Enabled != nil {
			a.ReleaseInput()
		}
		return a.reportInput(), nil
	})
}
