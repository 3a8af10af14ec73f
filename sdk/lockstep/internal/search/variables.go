package search

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

// surveyedDepth is how many levels of a game's variables a search looks at.
const surveyedDepth = 3

// flatten appends the variables of a game that lists them as JSON.
func flatten(into []game.Variable, text json.RawMessage) []game.Variable {
	var all any
	_ = json.Unmarshal(text, &all) // what is not JSON has no variables
	return appendValue(into, all, 0, 0)
}

// appendValue drops the fractions of numbers, apart from eighths of the small ones, such as speeds.
func appendValue(into []game.Variable, value any, name, item uint32) []game.Variable {
	v := game.Variable{Name: name, Item: item}
	switch value := value.(type) {
	case map[string]any:
		return appendMembers(into, value, name, item)
	case []any:
		for i, inner := range value {
			into = appendValue(into, inner, explore.Mix(name, 1), explore.Mix(item, uint32(i)))
		}
		v.Value = uint32(len(value))
	case float64:
		if v.Value = uint32(int64(math.Floor(value))) << 3; math.Abs(value) <= 2 {
			v.Value, v.IsFlag = uint32(int64(math.Floor(value*8))), value == math.Trunc(value)
		}
	case string:
		v.Value = hashOf([]byte(value))
	case bool:
		if v.IsFlag = true; value {
			v.Value = 1
		}
	}
	return append(into, v)
}

func appendMembers(into []game.Variable, members map[string]any, name, item uint32) []game.Variable {
	for _, key := range slices.Sorted(maps.Keys(members)) {
		into = appendValue(into, members[key], explore.Mix(name, hashOf([]byte(key))), item)
	}
	x, hasX := members["x"].(float64)
	y, hasY := members["y"].(float64)
	if hasX && hasY { // it may count tiles or pixels
		for i, grain := range [...]float64{1, 16} {
			place := explore.Mix(uint32(int64(math.Floor(x/grain))), uint32(int64(math.Floor(y/grain))))
			into = append(into, game.Variable{Name: name + uint32(i) + 1, Item: item, Value: place, IsPlace: true})
		}
	}
	return into
}
