package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"

	"github.com/alecthomas/kong"
)

// growth is how many times as many frames the large size has.
const growth = 10

type commandLine struct {
	Games    []string       `arg:"" help:"What game_boot takes as a path, or demo:BACKEND."`
	Over     []string       `default:"mcp,shell" enum:"mcp,shell" help:"The ways to call."`
	Frames   map[string]int `default:"pico8=600" help:"The small size, by backend. The others have 30."`
	Options  string         `default:"{}" help:"Boot options by backend, as {\"web\":{\"offline\":true}}."`
	Only     string         `help:"Time only the rows that this regular expression matches."`
	Search   time.Duration  `default:"1s" help:"How long explore and survey look."`
	Playhead string         `type:"existingfile" help:"The program to time. Default: this checkout, built."`
}

func main() {
	var line commandLine
	parsed := kong.Parse(&line, kong.Name("timing"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parsed.FatalIfErrorf(line.run(ctx, os.Stdout, os.Stderr))
}

// run prints the tables to out, and each time to log as it is taken.
func (l *commandLine) run(ctx context.Context, out, log io.Writer) error {
	only, err := regexp.Compile(l.Only)
	if err != nil {
		return err
	}
	var options map[string]json.RawMessage
	if err := json.Unmarshal([]byte(l.Options), &options); err != nil {
		return fmt.Errorf("--options: %w", err)
	}
	scratch, err := os.MkdirTemp("", "timing")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	p := program{path: l.Playhead, scratch: scratch}
	if p.path == "" {
		p.path = filepath.Join(scratch, "playhead.exe")
		if said, err := exec.CommandContext(ctx, "go", "build", "-o", p.path, "github.com/playhead-dev/playhead/cmd/playhead").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w: %s", err, said)
		}
	}
	var all []timing
	for _, way := range l.Over {
		for _, path := range l.Games {
			client, err := p.connect(ctx, way)
			if err != nil {
				return err
			}
			t := &trial{ctx: ctx, client: client, program: p, search: l.Search}
			t.open(path, options)
			small := cmp.Or(l.Frames[t.backend], 30)
			t.chooseValue(small * growth)
			fmt.Fprintf(log, "%s over %s: %s, asking about %s\n", path, way, t.backend, t.value)
			for size, frames := range []int{small, small * growth} {
				for _, taken := range t.timeRows(frames, only, log) {
					taken.way, taken.game, taken.backend, taken.size = way, path, t.backend, size
					all = append(all, taken)
				}
			}
			if client.close(); t.err != nil {
				return fmt.Errorf("%s over %s: %w", path, way, t.err)
			}
		}
	}
	printTables(out, all)
	return nil
}
