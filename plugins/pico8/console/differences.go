package console

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// Difference is a variable or a field that two consoles disagree on.
type Difference struct {
	// Path is an expression for it.
	Path          string
	Before, After json.RawMessage
}

// Differences returns the first few, by the shortest paths. See [lua.Differences].
func Differences(before, after *Console, limit int) (found []Difference) {
	for d := range lua.Differences(before.vm, after.vm) {
		if len(found) == limit {
			break
		}
		found = append(found, Difference{pathOf(d), encode(before.vm, d.Before, 0), encode(after.vm, d.After, 0)})
	}
	return found
}

var plainKey = regexp.MustCompile(`^(\d+|"[A-Za-z_]\w*")$`)

func pathOf(d lua.Difference) string {
	var path strings.Builder
	path.WriteString(toUTF8(d.Name))
	for _, key := range d.Keys {
		if text := string(encode(key.VM, key.Value, 0)); plainKey.MatchString(text) {
			path.WriteString("." + strings.Trim(text, `"`))
		} else {
			path.WriteString("[" + text + "]")
		}
	}
	return path.String()
}
