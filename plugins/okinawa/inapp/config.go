package inapp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// setting is a config key: a variable of the game's, read and written as text.
type setting struct {
	get func() string
	// set reports whether the text suited the key.
	set func(text string) bool
	// takes completes "the key takes ...".
	takes string
}

var boolWords = map[string]bool{"true": true, "1": true, "on": true, "yes": true, "false": false, "0": false, "off": false, "no": false}

// AddBool makes a variable a config key, for the config tool and the console's
// set and get. It is written only on the game's thread.
func (a *App) AddBool(key string, variable *bool) {
	addSetting(a, key, variable, "true or false", func(text string) (bool, bool) {
		value, ok := boolWords[strings.ToLower(strings.TrimSpace(text))]
		return value, ok
	})
}

// AddInt is [App.AddBool] for an integer in a range.
func (a *App) AddInt(key string, variable *int, least, most int) {
	addSetting(a, key, variable, fmt.Sprintf("an integer from %d to %d", least, most), func(text string) (int, bool) {
		value, err := strconv.Atoi(strings.TrimSpace(text))
		return value, err == nil && least <= value && value <= most
	})
}

// AddFloat is [App.AddBool] for a number in a range.
func (a *App) AddFloat(key string, variable *float64, least, most float64) {
	addSetting(a, key, variable, fmt.Sprintf("a number from %v to %v", least, most), func(text string) (float64, bool) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return value, err == nil && least <= value && value <= most
	})
}

// AddString is [App.AddBool] for text.
func (a *App) AddString(key string, variable *string) {
	addSetting(a, key, variable, "text", func(text string) (string, bool) { return text, true })
}

func addSetting[T any](a *App, key string, variable *T, takes string, parse func(string) (T, bool)) {
	a.settings[key] = setting{
		takes: takes,
		get:   func() string { return fmt.Sprint(*variable) },
		set: func(text string) bool {
			value, ok := parse(text)
			if ok {
				*variable = value
			}
			return ok
		},
	}
}

// accessSetting writes newValue, unless it is nil, and returns the key's value.
func (a *App) accessSetting(key string, newValue *string) (string, error) {
	s, ok := a.settings[key]
	if !ok {
		return "", unknown("config key", key, slices.Sorted(maps.Keys(a.settings)))
	}
	if newValue != nil && !s.set(*newValue) {
		return "", tool.BadArguments("the value of %s must be %s, not %.40q", key, s.takes, *newValue)
	}
	return s.get(), nil
}

func (a *App) useConfig(ctx context.Context, _ *tool.Call, args wire.ConfigArgs) (*tool.Result, error) {
	return a.answer(ctx, func() (any, error) {
		if args.Key != "" {
			value, err := a.accessSetting(args.Key, args.Value)
			return map[string]string{"key": args.Key, "value": value}, err
		}
		keys := map[string]string{}
		for key, s := range a.settings {
			if strings.HasPrefix(key, args.Prefix) {
				keys[key] = s.get()
			}
		}
		return map[string]any{"keys": keys}, nil
	})
}
