package search

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
)

// surveyedDepth is how many levels of a game's variables a search looks at.
const surveyedDepth = 3

// flattener makes variables of those of a game that lists them as JSON.
type flattener struct {
	variables []game.Variable
	// way has the keys and the indices that lead to the value at hand.
	way []any
	// path is that of the thing that is wanted, up to its own members.
	wanted uint32
	path   string
}

func flatten(into []game.Variable, text json.RawMessage) []game.Variable {
	return (&flattener{variables: into}).run(text).variables
}

// pathTo returns what goes before x and y to name a thing.
func pathTo(text json.RawMessage, thing uint32) string {
	return (&flattener{wanted: thing}).run(text).path
}

func (f *flattener) run(text json.RawMessage) *flattener {
	var all any
	_ = json.Unmarshal(text, &all) // what is not JSON has no variables
	f.add(all, 0, 0, 0)
	return f
}

func (f *flattener) addInner(key, value any, name, item, shape uint32) {
	f.way = append(f.way, key)
	f.add(value, name, item, shape)
	f.way = f.way[:len(f.way)-1]
}

// add drops the fractions of numbers, apart from eighths of the small ones, such as speeds.
func (f *flattener) add(value any, name, item, shape uint32) {
	v := game.Variable{Name: name, Item: item}
	switch value := value.(type) {
	case map[string]any:
		f.addMembers(value, name, item, shape)
		return
	case []any:
		for i, inner := range value {
			f.addInner(i, inner, explore.Mix(name, 1), explore.Mix(item, uint32(i))|1, shape)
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
	f.variables = append(f.variables, v)
}

func (f *flattener) addMembers(members map[string]any, name, item, shape uint32) {
	keys := slices.Sorted(maps.Keys(members))
	for _, key := range keys {
		if item != 0 { // one list often holds things of several kinds, which differ in their members
			shape += hashOf([]byte(key))
		}
	}
	for _, key := range keys {
		f.addInner(key, members[key], explore.Mix(name, hashOf([]byte(key))), item, shape)
	}
	x, hasX := members["x"].(float64)
	y, hasY := members["y"].(float64)
	if !hasX || !hasY {
		return
	}
	thing := (name + shape) | 1
	for i, grain := range [...]float64{1, 16} { // it may count tiles or pixels
		place := explore.Mix(uint32(int64(math.Floor(x/grain))), uint32(int64(math.Floor(y/grain))))
		f.variables = append(f.variables, game.Variable{Name: name + uint32(i) + 1, Item: item, Value: place, IsPlace: true})
	}
	first := &f.variables[len(f.variables)-2]
	if first.Thing, first.X, first.Y = thing, float32(x), float32(y); thing == f.wanted {
		f.path = pathOf(f.way)
	}
}

// pathOf counts the items of a list from 0, as the listing does.
func pathOf(way []any) (path string) {
	for _, part := range way {
		if index, isIndex := part.(int); isIndex {
			path = fmt.Sprintf("%s[%d].", path[:max(len(path)-1, 0)], index)
		} else {
			path += fmt.Sprint(part, ".")
		}
	}
	return path
}
