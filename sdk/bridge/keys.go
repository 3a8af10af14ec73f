package bridge

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/playhead-dev/playhead/sdk/game"
)

// The signs of a US keyboard's keys, with shift and without.
const (
	shiftedSigns = `~!@#$%^&*()_+{}|:"<>?`
	plainSigns   = "`1234567890-=[]\\;',./"
)

// withKeyCodes gives each key one name, so that a script needs one table. A person in the viewer may press
// any sign, so one that no key has is only warned of.
func (r *Runner) withKeyCodes(input game.Input) (game.Input, error) {
	var codes []string
	hold := func(code string) {
		if !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	for _, name := range input.Keys {
		if i := strings.Index(shiftedSigns, name); len(name) == 1 && i >= 0 {
			hold("ShiftLeft")
			name = plainSigns[i : i+1]
		}
		switch code, ok := game.KeyCode(name); {
		case ok:
			hold(code)
		case utf8.RuneCountInString(name) == 1:
			r.output.NoteOnce("warnings", "no key of a US keyboard types "+name+"; give it as text")
		default:
			return input, game.Refuse("there is no key %.40q; give a name such as left, a, space or enter, or a code such as KeyA", name)
		}
	}
	input.Keys = codes
	return input, nil
}
