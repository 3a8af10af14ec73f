package game

import (
	"regexp"
	"strings"
)

// keyCodes has the keys that are not letters, digits or function keys, by their everyday names.
var keyCodes = map[string]string{
	"left": "ArrowLeft", "right": "ArrowRight", "up": "ArrowUp", "down": "ArrowDown",
	"space": "Space", " ": "Space", "enter": "Enter", "return": "Enter", "escape": "Escape", "esc": "Escape", "tab": "Tab",
	"backspace": "Backspace", "delete": "Delete", "insert": "Insert", "home": "Home", "end": "End", "pageup": "PageUp", "pagedown": "PageDown",
	"shift": "ShiftLeft", "ctrl": "ControlLeft", "control": "ControlLeft", "alt": "AltLeft", "meta": "MetaLeft", "capslock": "CapsLock",
	"-": "Minus", "=": "Equal", "[": "BracketLeft", "]": "BracketRight", `\`: "Backslash", ";": "Semicolon", "'": "Quote",
	"`": "Backquote", ",": "Comma", ".": "Period", "/": "Slash",
}

func init() {
	codes := strings.Fields("ShiftRight ControlRight AltRight MetaRight NumpadEnter NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal")
	for _, code := range keyCodes {
		codes = append(codes, code)
	}
	for _, code := range codes {
		keyCodes[strings.ToLower(code)] = code
	}
}

var countedKey = regexp.MustCompile(`^(?:(?:key)?([a-z])|(?:digit)?(\d)|f([1-9]|1[0-2])|numpad(\d))$`)

// KeyCode returns the code, as the web has it, of the key with an everyday name or a code in any letter
// case: "left" is "ArrowLeft", and "a" is "KeyA".
func KeyCode(name string) (code string, ok bool) {
	name = strings.ToLower(name)
	if code, ok := keyCodes[name]; ok {
		return code, true
	}
	for i, part := range countedKey.FindStringSubmatch(name) {
		if i > 0 && part != "" {
			return [...]string{"Key", "Digit", "F", "Numpad"}[i-1] + strings.ToUpper(part), true
		}
	}
	return "", false
}

// plainKey returns the everyday name of a key that is given by its code, and any other name as it is.
func plainKey(name string) string {
	if code, ok := KeyCode(name); !ok || code != name {
		return name
	}
	for _, prefix := range [...]string{"Key", "Digit", "Arrow"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return strings.ToLower(rest)
		}
	}
	for plain, code := range keyCodes {
		if code == name && len(plain) == 1 && plain != " " {
			return plain
		}
	}
	if modifier := strings.TrimSuffix(strings.TrimSuffix(name, "Left"), "Right"); modifier != name {
		return strings.ToLower(strings.Replace(modifier, "Control", "ctrl", 1))
	}
	return name // such as Enter, which is also a word to type
}
