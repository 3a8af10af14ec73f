package replay

import (
	"reflect"
	"slices"
)

// inert are the fields of a [Replay] and of a [Step] that cannot hold code. Any other counts as code, so
// that a new one is safe until it is listed.
var inert = []string{"Backend", "Path", "Sample", "Hashes", "Seed", "Date", "Options", "Steps", "State", "Error", "Pictures", "lines", "Input", "Frames", "Person", "Line"}

// FirstCode returns the line of the first edit or expression, which is 1 if that is not known, and 0 if
// there is none.
func (r *Replay) FirstCode() int {
	for i := range r.Steps {
		if hasCode(&r.Steps[i]) {
			return max(r.Steps[i].Line, 1)
		}
	}
	if hasCode(r) {
		return r.Line("expect")
	}
	return 0
}

func hasCode(pointer any) bool {
	for field, value := range reflect.ValueOf(pointer).Elem().Fields() {
		if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) && !slices.Contains(inert, field.Name) {
			return true
		}
	}
	return false
}
