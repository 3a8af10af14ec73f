package inquiry

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
)

// Differences narrows two JSON values down to at most limit of the parts that differ. Each goes by the
// dotted way to it, after a name that may be empty.
func Differences(e *game.Engine, name string, before, after json.RawMessage, limit int) []game.Difference {
	var a, b any
	_, _ = json.Unmarshal(before, &a), json.Unmarshal(after, &b) // a number too large to hold differs as nil
	d := differ{limit: limit, firstIndex: 1}
	if e.CountsFromZero {
		d.firstIndex = 0
	}
	d.compare(name, a, b)
	return d.found
}

type differ struct {
	limit, firstIndex int
	found             []game.Difference
}

func (d *differ) compare(way string, before, after any) {
	if len(d.found) == d.limit || reflect.DeepEqual(before, after) {
		return
	}
	descend := func(key, before, after any) {
		if way == "" {
			d.compare(fmt.Sprint(key), before, after)
		} else {
			d.compare(fmt.Sprint(way, ".", key), before, after)
		}
	}
	count := len(d.found)
	switch before := before.(type) {
	case []any:
		if after, ok := after.([]any); ok && len(after) == len(before) {
			for i := range before {
				descend(i+d.firstIndex, before[i], after[i])
			}
		}
	case map[string]any:
		if after, ok := after.(map[string]any); ok {
			both := maps.Clone(before)
			maps.Copy(both, after)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				descend(key, before[key], after[key])
			}
		}
	}
	if len(d.found) == count {
		d.found = append(d.found, differenceOf(way, before, after))
	}
}

func differenceOf(what string, before, after any) game.Difference {
	d := game.Difference{What: what}
	d.Before, _ = json.Marshal(before) // plain data
	d.After, _ = json.Marshal(after)
	return d
}
