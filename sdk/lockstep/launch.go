package lockstep

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// gameArgs say what to boot.
type gameArgs struct {
	Path    string `json:"path" required:"true"`
	Options any    `json:",inline"`
}

func (e *Engine) gameRefinements(takesReplays bool) []tool.Refinement {
	help := fmt.Sprintf("a %s file", e.Noun)
	if takesReplays {
		help = fmt.Sprintf("a %s or a replay file", e.Noun)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Samples)) {
		help += fmt.Sprintf(", or %q", name)
	}
	refinements := []tool.Refinement{tool.Help("path", help), tool.Rename("path", e.pathArgument())}
	if e.Options != nil {
		refinements = append(refinements, tool.Inline(e.Options))
	}
	return refinements
}

func (e *Engine) pathArgument() string { return e.Noun + "_path" }

// newLaunch makes a launch, dated now, from a tool's arguments.
func (e *Engine) newLaunch(call *tool.Call, args gameArgs, seed int) (launch Launch, err error) {
	if strings.TrimSpace(args.Path) == "" {
		return launch, tool.BadArguments("%s is empty: give the path of a %s", e.pathArgument(), e.Noun)
	}
	launch = Launch{Path: e.Samples[args.Path].FileName, Seed: seed, Date: time.Now().Truncate(time.Second), Options: args.Options}
	if launch.Path == "" {
		launch.Path, err = filepath.Abs(call.Path(args.Path))
	}
	return launch, err
}

// defaultOptions returns the engine's boot arguments as they are when a caller gives none.
func (e *Engine) defaultOptions() (any, error) { return e.parseOptions(nil) }

// parseOptions checks the engine's boot arguments as a tool would, and fills in their defaults.
func (e *Engine) parseOptions(given map[string]json.RawMessage) (options any, err error) {
	var refinements []tool.Refinement
	if e.Options != nil {
		refinements = append(refinements, tool.Inline(e.Options))
	}
	arguments, _ := json.Marshal(given) // it came from JSON
	type args struct {
		Options any `json:",inline"`
	}
	result := tool.New(tool.Spec{Name: e.Name + "_boot"}, func(_ context.Context, _ *tool.Call, a args) (*tool.Result, error) {
		options = a.Options
		return &tool.Result{}, nil
	}, refinements...).Run(context.Background(), &tool.Call{}, arguments)
	if result.IsError {
		return nil, errors.New(result.Text)
	}
	return options, nil
}

// chosenOptions returns those of some boot arguments, a struct or JSON, that are not at their defaults.
func (e *Engine) chosenOptions(options any) map[string]json.RawMessage {
	members := func(options any) (byName map[string]json.RawMessage) {
		text, _ := json.Marshal(options)  // it came from JSON
		_ = json.Unmarshal(text, &byName) // an object, or null
		return byName
	}
	defaults, _ := e.defaultOptions() // without them, every argument counts as chosen
	chosen, usual := map[string]json.RawMessage{}, members(defaults)
	for name, value := range members(options) {
		if !bytes.Equal(value, usual[name]) {
			chosen[name] = value
		}
	}
	return chosen
}

// Open boots a game outside any session, with the default options. say gets each line of its output
// as it comes, with the name of the list that it would have in a result. The caller closes the game.
func (e Engine) Open(call *tool.Call, path string, seed int, say func(list, line string)) (Game, error) {
	options, err := e.defaultOptions()
	if err != nil {
		return nil, err
	}
	launch, err := e.newLaunch(call, gameArgs{path, options}, seed)
	if err != nil {
		return nil, err
	}
	return e.Boot(launch, e.newFiles(launch.Path), &Output{direct: say})
}
