package run

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// EmptyOptions returns a pointer to an empty struct of an engine's boot arguments, or nil if it has none.
func EmptyOptions(e *game.Engine) any {
	if e.Options == nil {
		return nil
	}
	return reflect.New(reflect.Indirect(reflect.ValueOf(e.Options)).Type()).Interface()
}

// ParseOptions checks an engine's boot arguments as a tool would, and fills in their defaults. given is
// anything that encodes as an object or as null.
func ParseOptions(e *game.Engine, given any) (any, error) {
	text, err := json.Marshal(given)
	if err != nil {
		return nil, err
	}
	if options := EmptyOptions(e); options != nil {
		return options, tool.Parse(text, options)
	}
	return nil, tool.Parse(text, &struct{}{})
}

// OptionsByName returns boot arguments, a struct or JSON, as the members of an object.
func OptionsByName(options any) (byName map[string]json.RawMessage) {
	text, _ := json.Marshal(options)  // it came from JSON
	_ = json.Unmarshal(text, &byName) // an object, or null
	return byName
}

// ChosenOptions returns those of some boot arguments that are not at their defaults.
func ChosenOptions(e *game.Engine, options any) map[string]json.RawMessage {
	defaults, _ := ParseOptions(e, nil) // without them, every argument counts as chosen
	chosen, usual := map[string]json.RawMessage{}, OptionsByName(defaults)
	for name, value := range OptionsByName(options) {
		if !bytes.Equal(value, usual[name]) {
			chosen[name] = value
		}
	}
	return chosen
}
