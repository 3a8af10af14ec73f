package inapp

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	consoleKey = "grave"
	// keptPresses is how many physical presses the device report lists.
	keptPresses = 8
)

var (
	namedKeys  = []string{"space", "up", "down", "left", "right", "escape", "enter", "tab", "backspace", consoleKey, "period", "minus"}
	keyAliases = map[string]string{"esc": "escape", "return": "enter", "backtick": consoleKey, ".": "period", "-": "minus"}
	keyText    = map[string]rune{"space": ' ', "period": '.', "minus": '-'}
)

// keyboard is the person's keys and the agent's.
type keyboard struct {
	device []heldKey
	recent []press
	// holds has an entry for each call that is holding keys.
	holds []*[]heldKey
	// pressed and text gather until the next frame.
	pressed []string
	text    []rune
}

type heldKey struct {
	name string
	// hidden keeps the key from the game until it is released.
	hidden bool
}

type press struct {
	key       string
	modifiers Modifiers
	at        time.Time
}

// KeyDown tells the library that the person pressed a key, or that it repeats.
// Pass on every key, named as for [Input], and read input only from
// [App.BeginFrame]: that is what lets an agent block it.
func (a *App) KeyDown(key string, modifiers Modifiers) {
	k := &a.keyboard
	if i := indexOfKey(k.device, key); i >= 0 {
		if key == "backspace" && a.console.open && !a.blocked() {
			a.consoleKey(key)
		}
		return
	}
	k.recent = append(k.recent, press{key, modifiers, a.clock.Now()})
	k.recent = slices.Delete(k.recent, 0, max(0, len(k.recent)-keptPresses))

	blocked := a.blocked()
	if blocked && key == releaseKey && modifiers == releaseModifiers {
		a.ReleaseInput()
		a.gate.chordHeld = true
	}
	hidden := blocked || !a.press(key)
	k.device = append(k.device, heldKey{key, hidden})
}

// KeyUp tells the library that the person released a key.
func (a *App) KeyUp(key string) {
	if i := indexOfKey(a.keyboard.device, key); i >= 0 {
		a.keyboard.device = slices.Delete(a.keyboard.device, i, i+1)
	}
	if key == releaseKey {
		a.gate.chordHeld = false
	}
}

// Typed tells the library that the person typed a character.
func (a *App) Typed(char rune) {
	if !a.blocked() && !a.gate.chordHeld && indexOfKey(a.keyboard.device, consoleKey) < 0 {
		a.typeChar(char)
	}
}

func indexOfKey(keys []heldKey, name string) int {
	return slices.IndexFunc(keys, func(key heldKey) bool { return key.name == name })
}

// press routes a key to the console or the game, and reports whether the game got it.
func (a *App) press(key string) bool {
	if key == consoleKey || a.console.open {
		a.consoleKey(key)
		return false
	}
	a.keyboard.pressed = append(a.keyboard.pressed, key)
	return true
}

func (a *App) typeChar(char rune) {
	if a.console.open {
		a.console.typeChar(char)
	} else {
		a.keyboard.text = append(a.keyboard.text, char)
	}
}

// readKeys fills in the frame's keys, in the memory of the last frame's.
func (a *App) readKeys() {
	k, in := &a.keyboard, &a.input
	in.pressed, k.pressed = k.pressed, in.pressed[:0]
	in.Text, k.text = k.text, in.Text[:0]
	in.Keys = in.Keys[:0]
	add := func(key heldKey) {
		if !key.hidden && !a.console.open && !in.Down(key.name) {
			in.Keys = append(in.Keys, key.name)
		}
	}
	for _, name := range in.pressed {
		add(heldKey{name: name})
	}
	for _, key := range k.device {
		add(key)
	}
	for _, hold := range k.holds {
		for _, key := range *hold {
			add(key)
		}
	}
}

// keyName is the name that the game knows an agent's key by.
func (a *App) keyName(given string) (string, error) {
	name := strings.ToLower(given)
	if alias, ok := keyAliases[name]; ok {
		return alias, nil
	}
	if isAlphanumeric(name) || slices.Contains(namedKeys, name) || slices.Contains(a.options.Keys, name) {
		return name, nil
	}
	return "", tool.BadArguments("there is no key %.40q; give a letter, a digit, or one of %s",
		given, strings.Join(slices.Concat(namedKeys, a.options.Keys), ", "))
}

func isAlphanumeric(key string) bool {
	return len(key) == 1 && ('a' <= key[0] && key[0] <= 'z' || '0' <= key[0] && key[0] <= '9')
}

func (a *App) pressKey(ctx context.Context, call *tool.Call, args wire.PressKeyArgs) (*tool.Result, error) {
	return a.pressKeys(ctx, call, wire.PressKeysArgs{Keys: []string{args.Key}, Hold: args.Hold})
}

func (a *App) pressKeys(ctx context.Context, _ *tool.Call, args wire.PressKeysArgs) (*tool.Result, error) {
	var keys []heldKey
	var names []string
	for _, given := range args.Keys {
		name, err := a.keyName(given)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(names, name) {
			keys, names = append(keys, heldKey{name: name}), append(names, name)
		}
	}

	var began time.Time
	var result *tool.Result
	release := func() {
		a.keyboard.holds = slices.DeleteFunc(a.keyboard.holds, func(hold *[]heldKey) bool { return hold == &keys })
	}
	err := a.await(ctx, &job{release: release, step: func(now time.Time) (done bool, err error) {
		switch {
		case began.IsZero():
			began = now
			a.inject(&keys)
		case !slices.Contains(a.keyboard.holds, &keys):
			// The game has had a frame in which to see the release.
			result, err = a.pose()
			return true, err
		case now.Sub(began) >= args.Duration():
			release()
		}
		return false, nil
	}})
	if err != nil {
		return nil, err
	}
	result.Text = "held " + strings.Join(names, "+") + " for " + args.Duration().String() + "\n" + result.Text
	return result, nil
}

// inject presses the agent's keys, as the person's would be.
func (a *App) inject(keys *[]heldKey) {
	a.keyboard.holds = append(a.keyboard.holds, keys)
	for i, key := range *keys {
		(*keys)[i].hidden = !a.press(key.name)
		if isAlphanumeric(key.name) {
			a.typeChar(rune(key.name[0]))
		} else if char, ok := keyText[key.name]; ok {
			a.typeChar(char)
		}
	}
}

// typeForViewer serves [wire.TypeTool].
func (a *App) typeForViewer(ctx context.Context, _ *tool.Call, args wire.TypeArgs) (*tool.Result, error) {
	return a.answer(ctx, func() (any, error) {
		name, err := a.keyName(args.Character)
		if err == nil {
			a.press(name)
		}
		for _, char := range args.Character {
			a.typeChar(char)
		}
		return wire.Typed{IsKey: err == nil}, nil
	})
}
