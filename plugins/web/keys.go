package web

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/playhead-dev/playhead/sdk/game"
)

// flushKey is a key that the page's script keeps from the game. See [inputEvent.waits].
const flushKey = "Playhead"

// The protocol's bits for the modifiers.
const (
	alt = 1 << iota
	control
	meta
	shift
)

// key is one of a US keyboard.
type key struct {
	code string
	// plain and shifted are its KeyboardEvent.key, and number its keyCode.
	plain, shifted string
	number         int
	modifier       int
}

var keyboard = func() map[string]key {
	all := map[string]key{}
	add := func(code, plain, shifted string, number int) { all[code] = key{code, plain, shifted, number, 0} }
	for letter := 'A'; letter <= 'Z'; letter++ {
		add("Key"+string(letter), strings.ToLower(string(letter)), string(letter), int(letter))
	}
	for i, shifted := range ")!@#$%^&*(" {
		digit := strconv.Itoa(i)
		add("Digit"+digit, digit, string(shifted), '0'+i)
		add("Numpad"+digit, digit, digit, 96+i)
	}
	for i := 1; i <= 12; i++ {
		name := "F" + strconv.Itoa(i)
		add(name, name, name, 111+i)
	}
	for code, number := range map[string]int{
		"Backspace": 8, "Tab": 9, "Enter": 13, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
	} {
		add(code, code, code, number)
	}
	for _, k := range []key{
		{"Space", " ", " ", 32, 0}, {"Semicolon", ";", ":", 186, 0}, {"Equal", "=", "+", 187, 0}, {"Comma", ",", "<", 188, 0}, {"Minus", "-", "_", 189, 0},
		{"Period", ".", ">", 190, 0}, {"Slash", "/", "?", 191, 0}, {"Backquote", "`", "~", 192, 0}, {"BracketLeft", "[", "{", 219, 0},
		{"Backslash", `\`, "|", 220, 0}, {"BracketRight", "]", "}", 221, 0}, {"Quote", "'", `"`, 222, 0},
		{"NumpadEnter", "Enter", "Enter", 13, 0}, {"NumpadMultiply", "*", "*", 106, 0}, {"NumpadAdd", "+", "+", 107, 0},
		{"NumpadSubtract", "-", "-", 109, 0}, {"NumpadDecimal", ".", ".", 110, 0}, {"NumpadDivide", "/", "/", 111, 0},
	} {
		all[k.code] = k
	}
	for _, k := range []key{{"", "Shift", "Shift", 16, shift}, {"", "Control", "Control", 17, control}, {"", "Alt", "Alt", 18, alt}, {"", "Meta", "Meta", 91, meta}} {
		for _, side := range []string{"Left", "Right"} {
			k.code = k.plain + side
			all[k.code] = k
		}
	}
	return all
}()

// keyNamed takes a name, a code, or the sign that a key types.
func keyNamed(name string) (k key, ok bool) {
	if code, ok := game.KeyCode(name); ok {
		k, ok = keyboard[code]
		return k, ok
	}
	letter, size := utf8.DecodeRuneInString(name)
	k, _ = keyTyping(letter)
	k.plain = k.shifted
	return k, size == len(name) && name != ""
}

// keyTyping returns the key, and the modifiers, that type a letter.
func keyTyping(letter rune) (k key, modifiers int) {
	text := string(letter)
	if name := map[rune]string{'\n': "Enter", '\t': "Tab", '\b': "Backspace"}[letter]; name != "" {
		return keyboard[name], 0
	}
	for _, k := range keyboard {
		if isMain := !strings.HasPrefix(k.code, "Numpad"); isMain && k.plain == text {
			return k, 0
		} else if isMain && k.shifted == text {
			return k, shift
		}
	}
	return key{plain: text, shifted: text}, 0
}

func (k key) event(isDown bool, modifiers int) inputEvent {
	name := k.plain
	if modifiers&shift != 0 {
		name = k.shifted
	}
	event := params{"type": "keyUp", "key": name, "code": k.code, "windowsVirtualKeyCode": k.number, "modifiers": modifiers}
	if strings.HasPrefix(k.code, "Numpad") {
		event["isKeypad"] = true
	} else if k.modifier != 0 {
		event["location"] = 1 + strings.Count(k.code, "Right")
	}
	text := strings.Replace(name, "Enter", "\r", 1)
	switch {
	case isDown && utf8.RuneCountInString(text) == 1 && modifiers&^shift == 0:
		event["type"], event["text"] = "keyDown", text
	case isDown:
		event["type"] = "rawKeyDown"
	}
	return inputEvent{method: "Input.dispatchKeyEvent", params: event}
}
