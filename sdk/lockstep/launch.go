package lockstep

import (
	"context"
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

func (e *Engine) gameRefinements() []tool.Refinement {
	help := "a file"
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
func (e *Engine) defaultOptions() (options any, err error) {
	if e.Options == nil {
		return nil, nil
	}
	type args struct {
		Options any `json:",inline"`
	}
	result := tool.New(tool.Spec{Name: "options"}, func(_ context.Context, _ *tool.Call, a args) (*tool.Result, error) {
		options = a.Options
		return &tool.Result{}, nil
	}, tool.Inline(e.Options)).Run(context.Background(), &tool.Call{}, nil)
	if result.IsError {
		return nil, errors.New(result.Text)
	}
	return options, nil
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
