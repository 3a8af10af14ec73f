package okinawa

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk"
)

const (
	// tapMS is short enough to keep up with typing, and repeatMS is one of a held key's taps.
	tapMS    = 50
	repeatMS = 120
	// repeatDelay is longer than a keystroke, so that typing does not double letters.
	repeatDelay = 250 * time.Millisecond
	// clickSlack is how many pixels the pointer may slip in a click.
	clickSlack = 3
	// pulseInterval is how often an app that gets no input is checked for life.
	pulseInterval = 500 * time.Millisecond
)

// takeOver passes a person's input to the app, in order. An app has no way to hold a key or a
// button until further notice, so they go as taps, clicks and whole drags.
func takeOver(ctx context.Context, s *session, controls <-chan sdk.Controls) (err error) {
	a := s.State
	if !a.place.driven.CompareAndSwap(nil, s) {
		return fmt.Errorf("someone has taken over the app at %s in another session; wait until they hand it back", a.link.address)
	}
	defer func() {
		if outageOf(err) == stateGone {
			a.place.countForAgents("app_stopped")
		}
		a.place.driven.Store(nil)
	}()
	a.place.interruptAgents()
	v, err := a.visit(ctx, nil)
	if err != nil {
		return err
	}
	p := &person{visit: v, waiting: controls}
	// What the person did must land even as they hand back, so it lasts as long as the session.
	for ctx.Err() == nil || len(controls) > 0 {
		select {
		case change := <-controls:
			p.follow(a.life, change)
		case <-p.repeatDue():
			p.repeat(a.life)
		case <-time.After(pulseInterval):
			if _, err := a.visit(ctx, nil); outageOf(err) == stateGone {
				p.lost = err
			}
		case <-ctx.Done():
		}
		if p.lost != nil {
			return p.lost
		}
	}
	return nil
}

// person turns what someone holds into an app's tools.
type person struct {
	*visit
	waiting <-chan sdk.Controls
	// keys has the time at which each went down, which is zero for one that does not repeat.
	keys    map[string]time.Time
	line    typedLine
	pointer sdk.Pointer
	// pressed is where a button went down, and which.
	pressed sdk.Pointer
	// lost is set when the app no longer answers.
	lost error
}

func (p *person) follow(ctx context.Context, now sdk.Controls) {
	before := p.keys
	p.keys = map[string]time.Time{}
	for _, key := range now.Keys {
		if key == "`" {
			key = "grave"
		}
		if since, held := before[key]; held {
			p.keys[key] = since
		} else if p.keys[key] = time.Now(); key == "shift" || key == "ctrl" || !p.strike(ctx, key) { // an app takes no modifiers
			p.keys[key] = time.Time{}
		}
	}
	if now.Pointer != nil {
		p.followPointer(ctx, *now.Pointer, now.Wheel)
	} else {
		p.pointer.Buttons = 0 // a touch was cancelled
	}
}

func (p *person) followPointer(ctx context.Context, now sdk.Pointer, wheel int) {
	from, before := p.pressed, p.pointer
	p.pointer = now
	switch {
	case wheel != 0:
		p.note("wheel_turns", p.point(ctx, now, wire.MouseArgs{Action: "wheel", Notches: new(float64(wheel))}))
	case before.Buttons == 0 && now.Buttons != 0:
		p.pressed = now
	case before.Buttons != 0 && now.Buttons == 0 && math.Hypot(now.X-from.X, now.Y-from.Y) <= clickSlack:
		p.note("clicks", p.point(ctx, from, wire.MouseArgs{Action: "click", Button: buttonName(from.Buttons)}))
	case before.Buttons != 0 && now.Buttons == 0:
		p.note("drags", p.point(ctx, from, wire.MouseArgs{Action: "drag", Button: buttonName(from.Buttons), ToX: &now.X, ToY: &now.Y}))
	case now.Buttons == 0 && now != before && len(p.waiting) == 0:
		p.check(p.point(ctx, now, wire.MouseArgs{Action: "move"}))
	}
}

func buttonName(buttons uint32) string {
	for name, bit := range buttonBits {
		if buttons == bit {
			return name
		}
	}
	return "left"
}

// repeatDue fires when a key has been held long enough to repeat, unless its release may be waiting.
func (p *person) repeatDue() <-chan time.Time {
	wait, isAny := repeatDelay, false
	for _, since := range p.keys {
		if !since.IsZero() {
			wait, isAny = min(wait, repeatDelay-time.Since(since)), true
		}
	}
	if !isAny || len(p.waiting) > 0 {
		return nil
	}
	return time.After(wait)
}

func (p *person) repeat(ctx context.Context) {
	var keys []string
	for key, since := range p.keys {
		if !since.IsZero() && time.Since(since) >= repeatDelay {
			keys = append(keys, key)
			p.line.note(key, true)
		}
	}
	if err := p.tap(ctx, repeatMS, keys...); err != nil {
		p.check(err)
		clear(p.keys) // or it would fail again at once, for as long as they are held
	}
}

func (p *person) point(ctx context.Context, at sdk.Pointer, args wire.MouseArgs) error {
	args.X, args.Y = &at.X, &at.Y
	_, err := p.mouse(ctx, args)
	return err
}

// note counts an input for the agent or, if the app refused it, tells the person why.
func (p *person) note(kind string, err error) {
	if p.check(err); err == nil {
		p.place.countForAgents(kind)
	} else if p.lost == nil {
		p.events().ShowLog(err.Error())
	}
}

// check tells an app that has stopped from one that only refused.
func (p *person) check(err error) {
	if outageOf(err) != "" {
		p.lost = err
	}
}
