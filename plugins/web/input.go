package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/sdk/game"
)

// padButtons are those of the standard gamepad, in its order.
var padButtons = strings.Fields("pad_a pad_b pad_x pad_y pad_lb pad_rb pad_lt pad_rt pad_back pad_start pad_ls pad_rs pad_up pad_down pad_left pad_right")

// mouseButtons are in the order of their bits.
var mouseButtons = [...]string{"left", "right", "middle"}

// devices is how the input stood in the last frame.
type devices struct {
	keys    []key
	x, y    int
	buttons int
	on      string
	// isPlaced means that the browser knows where the mouse is.
	isPlaced bool
	click    click
	fingers  []game.Finger
	// tap is where the only finger came down, for as long as it has stayed near.
	tap     *game.Finger
	virtual virtualInput
	// isHeard is what the page was last told of its output.
	isHeard bool
}

// click is the last press of a mouse button.
type click struct{ frame, x, y, button, count int }

// virtualInput is as in the page's types.d.ts.
type virtualInput struct {
	Pad   []int     `json:"pad"`
	Axes  []float64 `json:"axes"`
	Text  string    `json:"text"`
	DX    int       `json:"dx"`
	DY    int       `json:"dy"`
	IsTap bool      `json:"isTap"`
}

// moves are what takes the devices from one frame's input to the next's.
type moves struct {
	events  []inputEvent
	virtual virtualInput
	// tap is where a finger has been lifted that may count as a click.
	tap *game.Finger
	// needsPage means that the page must have the virtual input before the events.
	needsPage bool
	// isForOneFrame means that the same input in the next frame takes moves too.
	isForOneFrame bool
}

type inputEvent struct {
	method string
	params params
	// waits means that the browser holds the event back until it next renders, or another comes.
	waits bool
}

// pageInput is what the page knows of its input.
type pageInput struct{ IsLocked, IsTapCancelled bool }

// plan returns the moves for the next frame, which must then be given. If it refuses, nothing has changed.
func (r *runner) plan(input game.Input) (m moves, err error) {
	d := r.devices
	m.virtual = virtualInput{Axes: input.Axes, Text: input.Text}
	for _, name := range input.Buttons {
		m.virtual.Pad = append(m.virtual.Pad, slices.Index(padButtons, name))
	}
	mouse := *cmp.Or(input.Mouse, &game.MouseInput{})
	if mouse.On != "" && (mouse.On != d.on || mouse.Buttons&^d.buttons != 0) {
		if mouse.X, mouse.Y, err = r.locate(mouse.On); err != nil {
			return m, err
		}
	}
	if err := d.planKeys(input.Keys, &m); err != nil {
		return m, err
	}
	d.planText(input.Text, &m)
	var page pageInput
	if mouse.DX != 0 || mouse.DY != 0 {
		r.ask("expectInput", &page, m.virtual, r.output.IsHeard())
	}
	d.planMouse(mouse, page.IsLocked, r.frame, r.options.FPS, &m)
	d.planFingers(input.Touches, &m)
	m.needsPage = m.needsPage || input.Text != d.virtual.Text || r.output.IsHeard() != d.isHeard
	m.isForOneFrame = input.Text != "" || mouse.Wheel != 0 || mouse.DX != 0 || mouse.DY != 0
	d.virtual, d.isHeard = m.virtual, r.output.IsHeard()
	r.devices = d
	return m, nil
}

func (r *runner) locate(name string) (x, y *int, err error) {
	var found struct {
		X, Y   *int
		Labels []string
	}
	if r.ask("locate", &found, name); found.X == nil {
		return nil, nil, fmt.Errorf("nothing on screen has the selector or the label %.80q; give x and y, or one of the labels %q", name, found.Labels)
	}
	return found.X, found.Y, nil
}

func (d *devices) planKeys(names []string, m *moves) error {
	var held []key
	for _, name := range names {
		k, ok := keyNamed(name)
		if !ok {
			return fmt.Errorf("there is no key %.40q; keys are named as left, a, space, enter, or by a code such as KeyA", name)
		}
		if !slices.Contains(held, k) {
			held = append(held, k)
		}
	}
	d.keys = slices.Clone(d.keys)
	for _, k := range slices.Backward(slices.Clone(d.keys)) {
		if !slices.Contains(held, k) {
			d.keys = slices.DeleteFunc(d.keys, func(other key) bool { return other == k })
			m.events = append(m.events, k.event(false, d.modifiers()))
		}
	}
	slices.SortStableFunc(held, func(a, b key) int { return min(b.modifier, 1) - min(a.modifier, 1) })
	for _, k := range held {
		if !slices.Contains(d.keys, k) {
			d.keys = append(d.keys, k)
			m.events = append(m.events, k.event(true, d.modifiers()))
		}
	}
	return nil
}

func (d *devices) modifiers() (bits int) {
	for _, k := range d.keys {
		bits |= k.modifier
	}
	return bits
}

func (d *devices) planText(text string, m *moves) {
	for _, letter := range text {
		k, modifiers := keyTyping(letter)
		m.events = append(m.events, k.event(true, modifiers), k.event(false, modifiers))
	}
}

func (d *devices) mouseEvent(kind string, more params) inputEvent {
	more["type"], more["x"], more["y"], more["buttons"], more["modifiers"] = kind, d.x, d.y, d.buttons, d.modifiers()
	return inputEvent{"Input.dispatchMouseEvent", more, kind == "mouseMoved" || kind == "mouseWheel"}
}

func (d *devices) planMouse(mouse game.MouseInput, isLocked bool, frame, fps int, m *moves) {
	x, y := *cmp.Or(mouse.X, &d.x), *cmp.Or(mouse.Y, &d.y)
	if m.virtual.DX, m.virtual.DY = mouse.DX, mouse.DY; d.isPlaced {
		m.virtual.DX, m.virtual.DY = mouse.DX+x-d.x, mouse.DY+y-d.y
	}
	if !isLocked {
		x, y = x+mouse.DX, y+mouse.DY
	}
	if d.on = mouse.On; m.virtual.DX != 0 || m.virtual.DY != 0 || !d.isPlaced && mouse != (game.MouseInput{}) {
		d.x, d.y, d.isPlaced, m.needsPage = x, y, true, true
		held := "none"
		if d.buttons != 0 {
			held = mouseButtons[min(d.buttons&-d.buttons>>1, 2)]
		}
		m.events = append(m.events, d.mouseEvent("mouseMoved", params{"button": held}))
	}
	for i, name := range mouseButtons {
		bit, kind := 1<<i, "mouseReleased"
		if (mouse.Buttons^d.buttons)&bit == 0 {
			continue
		}
		if d.buttons ^= bit; d.buttons&bit != 0 {
			next := click{frame, d.x, d.y, bit, 1}
			if last := d.click; frame-last.frame <= fps/2 && last == (click{last.frame, d.x, d.y, bit, 1}) {
				next.count = 2
			}
			kind, d.click = "mousePressed", next
		}
		m.events = append(m.events, d.mouseEvent(kind, params{"button": name, "clickCount": d.click.count}))
	}
	if mouse.Wheel != 0 {
		const pixelsPerNotch = 100
		m.events = append(m.events, d.mouseEvent("mouseWheel", params{"deltaX": 0, "deltaY": -pixelsPerNotch * mouse.Wheel}))
	}
}

func (d *devices) planFingers(fingers []game.Finger, m *moves) {
	touch := func(kind string, all []game.Finger, from int) {
		points := []params{}
		for i := from; i < len(all); i++ {
			points = append(points, params{"id": i, "x": all[i].X, "y": all[i].Y})
		}
		m.events = append(m.events, inputEvent{"Input.dispatchTouchEvent", params{"type": kind, "touchPoints": points}, kind == "touchMove"})
	}
	kept := min(len(fingers), len(d.fingers))
	if kept < len(d.fingers) {
		touch("touchEnd", d.fingers, kept)
	}
	if !slices.Equal(fingers[:kept], d.fingers[:kept]) {
		touch("touchMove", fingers[:kept], 0)
	}
	if kept < len(fingers) {
		touch("touchStart", fingers, 0)
	}
	const slack = 15
	switch {
	case len(fingers) == 0:
		m.tap, d.tap = d.tap, nil
	case len(fingers) == 1 && len(d.fingers) == 0:
		d.tap = &fingers[0]
	case len(fingers) > 1 || d.tap != nil && max(fingers[0].X-d.tap.X, d.tap.X-fingers[0].X, fingers[0].Y-d.tap.Y, d.tap.Y-fingers[0].Y) > slack:
		d.tap = nil
	}
	d.fingers = fingers
}

// give sends the events of some moves.
func (r *runner) give(m moves, isHeard bool) {
	if m.needsPage && len(m.events) > 0 {
		r.ask("expectInput", nil, m.virtual, isHeard)
	}
	r.dispatch(m.events)
	if m.tap == nil {
		return
	}
	var page pageInput
	r.drive("turn", nil)
	m.virtual.IsTap = true
	if r.ask("expectInput", &page, m.virtual, isHeard); !page.IsTapCancelled {
		var click moves
		for _, buttons := range []int{1, 0} {
			r.devices.planMouse(game.MouseInput{X: &m.tap.X, Y: &m.tap.Y, Buttons: buttons}, false, r.frame, 0, &click)
		}
		r.dispatch(click.events)
	}
}

func (r *runner) dispatch(events []inputEvent) {
	for i, event := range events {
		if i > 0 { // if the last one's handler is paused, it has been answered for, and this one would be dropped
			r.drive("turn", nil)
		}
		if r.isHalted || r.err != nil {
			return
		}
		sent := []*chrome.Pending{r.send(event.method, event.params)}
		if event.waits {
			sent = append(sent, r.send("Input.dispatchKeyEvent", params{"type": "keyUp", "key": flushKey}))
		}
		for _, command := range sent {
			if !r.isHalted {
				r.await(command, nil)
			}
		}
	}
}

// releaseInput lets go of the buttons and fingers that the browser would keep for the tab's next page.
func (r *runner) releaseInput() {
	var m moves
	r.devices.planMouse(game.MouseInput{}, false, 0, 0, &m)
	r.devices.planFingers(nil, &m)
	r.dispatch(m.events)
}
