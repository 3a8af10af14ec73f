package main

import (
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

var keyNames = map[glfw.Key]string{
	glfw.KeySpace: "space", glfw.KeyUp: "up", glfw.KeyDown: "down", glfw.KeyLeft: "left", glfw.KeyRight: "right",
	glfw.KeyEscape: "escape", glfw.KeyEnter: "enter", glfw.KeyTab: "tab", glfw.KeyBackspace: "backspace",
	glfw.KeyGraveAccent: "grave", glfw.KeyPeriod: "period", glfw.KeyMinus: "minus",
	glfw.KeyLeftShift: "shift", glfw.KeyRightShift: "shift", glfw.KeyLeftControl: "ctrl", glfw.KeyRightControl: "ctrl",
}

var modifiers = map[glfw.ModifierKey]inapp.Modifiers{
	glfw.ModControl: inapp.Ctrl, glfw.ModShift: inapp.Shift, glfw.ModAlt: inapp.Alt, glfw.ModSuper: inapp.Super,
}

var buttons = map[glfw.MouseButton]inapp.Buttons{
	glfw.MouseButtonLeft: inapp.Left, glfw.MouseButtonRight: inapp.Right, glfw.MouseButtonMiddle: inapp.Middle,
}

// passOnEvents gives the library all of the person's input. The game reads none itself.
func passOnEvents(window *glfw.Window, app *inapp.App) {
	window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, mods glfw.ModifierKey) {
		var held inapp.Modifiers
		for theirs, ours := range modifiers {
			if mods&theirs != 0 {
				held |= ours
			}
		}
		switch name := keyName(key); {
		case name == "":
		case action == glfw.Release:
			app.KeyUp(name)
		default:
			app.KeyDown(name, held)
		}
	})
	window.SetCharCallback(func(_ *glfw.Window, char rune) { app.Typed(char) })
	window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { app.MouseMoved(x, y) })
	window.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { app.MouseWheel(notches) })
	window.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		app.MouseButton(buttons[button], action == glfw.Press)
	})
}

// keyName goes by the letter on the key, so that ctrl+shift+k works as the
// notice says on any layout that has a k; otherwise, by the key's place.
func keyName(key glfw.Key) string {
	if glfw.KeySpace < key && key <= glfw.KeyGraveAccent {
		if label := glfw.GetKeyName(key, 0); len(label) == 1 && 'a' <= label[0] && label[0] <= 'z' {
			return label
		}
	}
	if glfw.KeyA <= key && key <= glfw.KeyZ || glfw.Key0 <= key && key <= glfw.Key9 {
		return strings.ToLower(string(rune(key)))
	}
	return keyNames[key]
}
