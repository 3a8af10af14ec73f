package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/host/door"
	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The exit codes of playhead call, apart from 0.
const (
	exitGameError   = 1
	exitRefused     = 2
	exitInterrupted = 130
)

type callCmd struct {
	Words []string `arg:"" optional:"" name:"tool" help:"The tool, and then its flags or one JSON object."`
}

func (c *callCmd) Run(ctx context.Context, flags *hostFlags) error {
	result, err := c.call(ctx, flags)
	switch {
	case ctx.Err() != nil:
		return exitError{errors.New("cancelled; the session is kept"), exitInterrupted}
	case err != nil:
		return exitError{err, exitRefused}
	case result == nil:
		return nil
	case !strings.HasPrefix(result.Text, "{"):
		return exitError{errors.New(printable(result.Text)), exitRefused}
	}
	if len(result.Images) > 0 {
		paths, err := writePictures(store.At(stateFolder()), result)
		if result.Put("pictures", paths); err != nil {
			result.Put("pictures_unwritten", err.Error())
		}
	}
	if fmt.Println(result.Text); result.IsError {
		os.Exit(exitGameError)
	}
	return nil
}

func isHelp(word string) bool { return word == "--help" || word == "-h" }

// call returns nil once it has printed help.
func (c *callCmd) call(ctx context.Context, flags *hostFlags) (*tool.Result, error) {
	shell, err := newShellClient(flags)
	if err != nil {
		return nil, err
	}
	name := ""
	if len(c.Words) > 0 && !isHelp(c.Words[0]) {
		name = c.Words[0]
	}
	described, err := shell.ask(ctx, door.Request{Kind: door.Describe, Tool: name}, nil)
	switch {
	case err != nil || described.Result != nil:
		return described.Result, err
	case name == "":
		return nil, printTools(os.Stdout, described.Tools)
	}
	t, err := newShellTool(described.Tools[0])
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.Words, isHelp) {
		return nil, t.printHelp(os.Stdout)
	}
	arguments, err := t.parse(c.Words[1:])
	if err != nil {
		return nil, err
	}
	meter := newMeter(os.Stderr, name)
	defer meter.close()
	reply, err := shell.ask(ctx, door.Request{Kind: door.Call, Tool: t.Name, Arguments: arguments}, func(p door.Progress) { meter.set(p.Done, p.Total, p.Message) })
	return reply.Result, err
}

// writePictures gives each a new file that its owner alone can read, and returns their paths. A picture
// that the result names, as reload's does, has that in its name.
func writePictures(s *store.Store, result *tool.Result) (paths []string, err error) {
	folder, err := s.Make(host.PicturesFolder)
	if err != nil {
		folder = os.TempDir()
	}
	var about struct {
		SessionID string `json:"session_id"`
		Frame     int
		Pictures  []string
	}
	_ = json.Unmarshal([]byte(result.Text), &about) // it need have none of them
	for i, picture := range result.Images {
		label := ""
		if i < len(about.Pictures) {
			label = about.Pictures[i]
		}
		name := strings.Join(strings.Fields(unsafeInNames.ReplaceAllString(fmt.Sprint(about.SessionID, " ", about.Frame, " ", label), " ")), "-")
		file, err := os.CreateTemp(folder, fmt.Sprintf("%.60s-*.png", name))
		if err != nil {
			return paths, err
		}
		_, err = file.Write(picture)
		if err = errors.Join(err, file.Close()); err != nil {
			return paths, errors.Join(err, os.Remove(file.Name()))
		}
		paths = append(paths, file.Name())
	}
	return paths, nil
}

var unsafeInNames = regexp.MustCompile(`\W`)

// withOwnFlagsFirst moves the flags that every subcommand has ahead of call, after which all is the tool's.
func withOwnFlagsFirst(parser *kong.Kong, args []string) []string {
	var own, rest []string
	for ; len(args) > 0; args = args[1:] {
		name, _, hasValue := strings.Cut(args[0], "=")
		i := slices.IndexFunc(parser.Model.Flags, func(f *kong.Flag) bool { return name == "--"+f.Name || name == "--no-"+f.Name })
		switch {
		case i < 0 || isHelp(name) || len(rest) > 0 && rest[0] != "call":
			rest = append(rest, args[0])
		case hasValue || parser.Model.Flags[i].IsBool() || len(args) == 1:
			own = append(own, args[0])
		default:
			own, args = append(own, args[:2]...), args[1:]
		}
	}
	return append(own, rest...)
}
