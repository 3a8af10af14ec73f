package console

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
)

// key is what one key types, and its SDL scancode, which stat(28) takes.
type key struct {
	types    string
	scancode int
}

var namedKeys = map[string]key{
	"enter": {"\r", 40}, "escape": {"", 41}, "backspace": {"\b", 42}, "tab": {"\t", 43}, "space": {" ", 44},
	"delete": {"", 76}, "right": {"", 79}, "left": {"", 80}, "down": {"", 81}, "up": {"", 82},
	"ctrl": {"", 224}, "shift": {"", 225}, "alt": {"", 226},
}

// KeyNames returns the keys that are not named by what they type.
func KeyNames() []string { return slices.Sorted(maps.Keys(namedKeys)) }

// scancodeOrder lists characters by their scancodes, from firstScancode on.
const (
	scancodeOrder = "abcdefghijklmnopqrstuvwxyz1234567890\r\x1b\b\t -=[]\\#;'`,./"
	firstScancode = 4
)

// maxTyped bounds the characters that wait for a cart that may never read them.
const maxTyped = 1024

type keyboard struct {
	held  []string // never changed in place, since snapshots share it
	typed string   // P8SCII, waiting for stat(31)
}

// take holds keys down. Each types once, when it goes down, and then the text is typed.
func (k *keyboard) take(keys []string, text string) {
	for _, name := range keys {
		if slices.Contains(k.held, name) {
			continue
		}
		if named, ok := namedKeys[name]; ok {
			k.typed += named.types
		} else {
			k.typed += typedBy(name)
		}
	}
	if text != "" {
		k.typed += typedBy(text)
	}
	k.typed = k.typed[max(len(k.typed)-maxTyped, 0):]
	if !slices.Equal(k.held, keys) {
		k.held = slices.Clone(keys)
	}
}

// typedBy returns text in the console's characters. A letter loses an accent, and anything else that it lacks is left out.
func typedBy(text string) (typed string) {
	for _, character := range text {
		if code := cart.FromUTF8(string(character)); len(code) == 1 {
			typed += string(code)
		} else if bare := norm.NFD.String(string(character))[0]; bare < utf8.RuneSelf {
			typed += string(rune(bare))
		}
	}
	return typed
}

func (k *keyboard) isDown(scancode int) bool {
	return slices.ContainsFunc(k.held, func(name string) bool {
		if named, ok := namedKeys[name]; ok {
			return named.scancode == scancode
		}
		at := strings.Index(scancodeOrder, strings.ToLower(name))
		return len(name) == 1 && at >= 0 && firstScancode+at == scancode
	})
}

// read takes the next character, or returns an empty string.
func (k *keyboard) read() string {
	character := k.typed[:min(len(k.typed), 1)]
	k.typed = k.typed[len(character):]
	return character
}
