package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/playhead-dev/playhead/plugins/pico8"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

type runCmd struct {
	Cart   string `arg:"" help:"A .p8 or .p8.png file, or demo."`
	Frames int    `default:"300" placeholder:"N" help:"How many frames to run, with no button held. Default: ${default}."`
	Seed   int32  `default:"1" placeholder:"N" help:"The random seed. Default: ${default}."`
	PNG    string `name:"png" placeholder:"FILE" help:"Write the last picture."`
	GIF    string `name:"gif" placeholder:"FILE" help:"Write the run as an animation."`
}

func (c *runCmd) Run(ctx context.Context, flags *hostFlags) error {
	if c.Frames < 0 {
		return fmt.Errorf("--frames is %d; give 0 or more", c.Frames)
	}
	if c.GIF != "" && c.Frames > lockstep.MaxGIFFrames {
		return fmt.Errorf("--frames is %d, but a GIF holds at most %d", c.Frames, lockstep.MaxGIFFrames)
	}
	paths := &tool.Call{Root: flags.Root}
	for _, file := range []*string{&c.PNG, &c.GIF} {
		if *file == "" {
			continue
		}
		*file = paths.Path(*file)
		if err := tool.CheckWritable(*file); err != nil {
			return err
		}
	}

	out := bufio.NewWriter(os.Stdout)
	game, err := pico8.Engine().Open(paths, c.Cart, int(c.Seed), func(list, line string) {
		if list == "log" {
			fmt.Fprintln(out, line)
		} else {
			fmt.Fprintf(os.Stderr, "%s: %s\n", list, line)
		}
	})
	if err != nil {
		return err
	}
	defer game.Close()

	var film lockstep.GIF
	frame := 0
	for ; frame < c.Frames && game.Status().State == lockstep.Ready && ctx.Err() == nil; frame++ {
		game.Step(lockstep.Input{})
		if c.GIF != "" {
			film.Add(game.Picture(), game.Status().FPS)
		}
	}
	if frame == 0 {
		film.Add(game.Picture(), game.Status().FPS)
	}
	err = errors.Join(ctx.Err(), out.Flush(),
		writeIfNamed(c.PNG, func() ([]byte, error) { return tool.EncodePNG(game.Picture()) }),
		writeIfNamed(c.GIF, film.Encode))
	if failure := game.Status().Error; failure != nil {
		err = errors.Join(fmt.Errorf("frame %d: %s", frame, failure), err)
	}
	return err
}

func writeIfNamed(path string, encode func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	content, err := encode()
	if err != nil {
		return err
	}
	return tool.WriteFile(path, content)
}
