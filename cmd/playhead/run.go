package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"

	"github.com/playhead-dev/playhead/plugins/pico8/official"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// idleFrames is how long a game runs that is given nothing else to do.
const idleFrames = 300

// gameFlags name a game.
type gameFlags struct {
	Game    string `arg:"" help:"A game's file, folder or loopback URL, a replay, or demo."`
	Backend string `placeholder:"NAME" help:"The backend to play it on. Default: the one that claims it."`
}

type runCmd struct {
	gameFlags
	Steps   string `placeholder:"JSON" help:"Steps to play, as [{\"buttons\":[\"right\"],\"frames\":30}], after those of a replay."`
	Frames  *int   `placeholder:"N" help:"How many frames to run after any steps, with no button held. Default: 300, or 0 with steps or a replay."`
	Seed    *int32 `placeholder:"N" help:"The random seed. Default: 1."`
	Options string `placeholder:"JSON" help:"The engine's own boot options."`
	PNG     string `name:"png" placeholder:"FILE" help:"Write the last picture."`
	GIF     string `name:"gif" placeholder:"FILE" help:"Write the run as an animation."`
}

func (c *runCmd) Run(ctx context.Context, flags *hostFlags) error {
	outing, err := c.outing(&tool.Call{Root: flags.Root})
	if err != nil {
		return err
	}
	if c.Options == "" { // a cart runs on the builtin engine, whatever the environment prefers for sessions
		_ = os.Unsetenv(official.BinaryVariable)
	}
	h, err := flags.startHost()
	if err != nil {
		return err
	}
	defer h.Close()
	backend, err := h.BackendFor(c.Game, c.Backend)
	if err != nil {
		return err
	}
	arguments, _ := json.Marshal(outing) // outing has checked what is not plain data
	out, isTerminal := bufio.NewWriter(os.Stdout), isatty.IsTerminal(os.Stdout.Fd())
	meter := newMeter(os.Stderr, "run")
	result := h.ActWithProgress(ctx, backend, "", sdk.ActionRun, arguments, func(progress *pluginpb.Progress) {
		if meter.set(progress.Done, progress.Total, ""); len(progress.Message) > len("null") {
			meter.aside(func() { printSaid(out, os.Stderr, progress.Message, isTerminal) })
		}
	})
	meter.close()
	var ending replay.Ending
	switch {
	case result.IsError:
		return errors.New(printable(result.Text))
	case json.Unmarshal([]byte(result.Text), &ending) == nil && ending.Error != "":
		return fmt.Errorf("frame %d: %s", ending.ErrorFrame, printable(ending.Error))
	}
	return out.Flush()
}

func (c *runCmd) outing(root *tool.Call) (o replay.Outing, err error) {
	o = replay.Outing{Path: c.Game, Seed: c.Seed, Options: json.RawMessage(c.Options)}
	switch {
	case c.Frames != nil:
		o.Frames = *c.Frames
	case c.Steps == "" && !replay.IsName(c.Game):
		o.Frames = idleFrames
	}
	switch {
	case o.Frames < 0 || o.Frames > replay.MaxFrames:
		return o, fmt.Errorf("--frames is %d; give 0 or more, up to %d", o.Frames, replay.MaxFrames)
	case c.Steps != "" && json.Unmarshal([]byte(c.Steps), &o.Steps) != nil:
		return o, fmt.Errorf(`--steps is %.80q; give a JSON list such as [{"buttons":["right"],"frames":30}]`, c.Steps)
	case c.Options != "" && !json.Valid(o.Options):
		return o, fmt.Errorf("--options is %.80q; give a JSON object", c.Options)
	}
	for given, file := range map[*string]*string{&c.PNG: &o.PNG, &c.GIF: &o.GIF} {
		if *given == "" {
			continue
		}
		if *file, err = filepath.Abs(root.Path(*given)); err == nil {
			err = tool.CheckWritable(*file)
		}
		if err != nil {
			return o, err
		}
	}
	return o, nil
}

// printSaid sends a game's log to out, and all else that it says to aside. Only a log that goes to no
// terminal keeps its control characters.
func printSaid(out *bufio.Writer, aside io.Writer, message string, isTerminal bool) {
	var lines []replay.Said
	_ = json.Unmarshal([]byte(message), &lines) // a report may have none
	for _, said := range lines {
		switch {
		case said.List != game.LogList:
			fmt.Fprintln(aside, printable(said.List+": "+said.Line))
		case isTerminal:
			fmt.Fprintln(out, printable(said.Line))
		default:
			fmt.Fprintln(out, said.Line)
		}
	}
	_ = out.Flush() // the last flush reports a failure
}
