package inapp

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	quietAfter  = 2 * time.Second
	clickFrames = 4
	dragSteps   = 12
)

var buttonNames = map[string]Buttons{"": Left, "left": Left, "right": Right, "middle": Middle}

// mouse is the person's, in points, as far as the gate has let it through.
type mouse struct {
	x, y    float64
	present bool
	down    Buttons
	// tapped and wheel gather until the next frame.
	tapped Buttons
	wheel  float64
}

// injectedPointer is the agent's, in framebuffer pixels.
type injectedPointer struct {
	x, y, scale float64
	// placed says that x and y are newer than the mouse's position.
	placed  bool
	active  bool
	quietAt time.Time
	down    Buttons
	wheel   float64
	// turn is held by the call that is using the pointer.
	turn chan struct{}
}

// MouseMoved tells the library where the person's mouse is, in points.
func (a *App) MouseMoved(x, y float64) {
	m := &a.mouse
	if a.blocked() || m.present && x == m.x && y == m.y {
		return
	}
	m.x, m.y, m.present = x, y, true
	a.injected.silence()
	a.injected.placed = false
}

// MouseButton tells the library that the person pressed or released a button.
func (a *App) MouseButton(button Buttons, down bool) {
	if !down {
		a.mouse.down &^= button
	} else if !a.blocked() {
		a.mouse.down |= button
		a.mouse.tapped |= button
		a.injected.silence()
	}
}

// MouseWheel tells the library that the person turned the wheel. Negative is down.
func (a *App) MouseWheel(notches float64) {
	if !a.blocked() {
		a.mouse.wheel += notches
		a.injected.silence()
	}
}

func (p *injectedPointer) silence() {
	p.active, p.down, p.wheel = false, 0, 0
}

func (a *App) readPointer(now time.Time) {
	m, injected := &a.mouse, &a.injected
	if injected.active && !now.Before(injected.quietAt) && len(injected.turn) == 0 {
		injected.silence()
	}
	p := Pointer{X: m.x, Y: m.y, Present: m.present, Down: m.down | m.tapped, Wheel: m.wheel}
	if injected.active {
		p = Pointer{
			X: injected.x / injected.scale, Y: injected.y / injected.scale, Present: true, Injected: true,
			Down: injected.down, Wheel: injected.wheel,
		}
	}
	before := a.input.Pointer.Down
	p.Pressed, p.Released = p.Down&^before, before&^p.Down
	a.input.Pointer = p
	m.tapped, m.wheel, injected.wheel = 0, 0, 0
}

// pointerFrame is what the game sees of a gesture in one frame.
type pointerFrame struct {
	x, y  float64
	down  Buttons
	wheel float64
}

func (a *App) useMouse(ctx context.Context, _ *tool.Call, args wire.MouseArgs) (*tool.Result, error) {
	p := &a.injected
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	var frames []pointerFrame
	var last pointerFrame
	next := 0
	err := a.await(ctx, &job{release: func() { p.down, p.wheel = 0, 0 }, step: func(now time.Time) (done bool, err error) {
		if next == 0 {
			if frames, err = a.planGesture(args); err != nil {
				return true, err
			}
			p.active, p.placed = true, true
		} else if !p.active && next < len(frames) {
			return true, errors.New("the person used the mouse, which ended the " + args.Action + " early; try again, or first block their input")
		}
		p.quietAt = now.Add(quietAfter)
		if next == len(frames) {
			return true, nil
		}
		last, next = frames[next], next+1
		p.x, p.y, p.down, p.wheel = last.x, last.y, last.down, last.wheel
		return false, nil
	}})
	if err != nil {
		return nil, err
	}
	return tool.JSON(map[string]any{"action": args.Action, "x": last.x, "y": last.y, "buttons": []string{}})
}

// planGesture lays out a gesture frame by frame. The pointer arrives a frame
// before it presses, as many interfaces need it to hover first.
func (a *App) planGesture(args wire.MouseArgs) ([]pointerFrame, error) {
	window := a.game.Window()
	scale := cmp.Or(window.Scale, 1)
	at := pointerFrame{x: a.mouse.x * scale, y: a.mouse.y * scale}
	if a.injected.placed {
		at.x, at.y = a.injected.x, a.injected.y
	}
	right, bottom := float64(window.Width), float64(window.Height)
	switch {
	case args.X != nil:
		at.x, at.y = *args.X, *args.Y
		if at.x < 0 || at.y < 0 || at.x >= right || at.y >= bottom {
			return nil, tool.BadArguments("x and y must be inside the window of %d by %d pixels, not %v, %v", window.Width, window.Height, at.x, at.y)
		}
	case args.IsRelative() && args.Action != "drag":
		at.x = max(0, min(at.x+or(args.DX, 0), right-1))
		at.y = max(0, min(at.y+or(args.DY, 0), bottom-1))
	}
	a.injected.scale = scale

	frames := []pointerFrame{at}
	held := pointerFrame{x: at.x, y: at.y, down: buttonNames[args.Button]}
	switch args.Action {
	case "wheel":
		at.wheel = *args.Notches
		frames = append(frames, at)
	case "click":
		for range clickFrames {
			frames = append(frames, held)
		}
		frames = append(frames, at)
	case "drag":
		// Like a real one, a drag may leave the window, though not by far.
		end := pointerFrame{x: or(args.ToX, at.x+or(args.DX, 0)), y: or(args.ToY, at.y+or(args.DY, 0))}
		if end.x < -right || end.y < -bottom || end.x > 2*right || end.y > 2*bottom {
			return nil, tool.BadArguments("the drag would end at %v, %v, far outside the window of %d by %d pixels", end.x, end.y, window.Width, window.Height)
		}
		steps := cmp.Or(args.Steps, dragSteps)
		for step := range steps + 1 {
			held.x = at.x + (end.x-at.x)*float64(step)/float64(steps)
			held.y = at.y + (end.y-at.y)*float64(step)/float64(steps)
			frames = append(frames, held)
		}
		frames = append(frames, end)
	}
	return frames, nil
}

// or is the value of an argument that may have been omitted.
func or[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
