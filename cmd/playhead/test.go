package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The exit codes of playhead test.
const (
	exitFailed      = 1
	exitCouldNotRun = 2
)

type testCmd struct {
	Paths    []string `arg:"" name:"path" help:"Replay files, or folders to look through for them."`
	Update   bool     `help:"Write new pictures, hashes and ways into each replay, unless its game fails. An expected value stays."`
	Accept   bool     `help:"With --update, change expected values too, and print each."`
	JUnit    string   `name:"junit" placeholder:"FILE" help:"Write the results as JUnit XML."`
	Shard    string   `placeholder:"I/N" help:"Run only the Ith of N shares of the replays, counting from 1."`
	Engine   string   `placeholder:"NAME" help:"Run on this engine, such as official, whatever each replay was saved on."`
	Coverage string   `placeholder:"FILE" help:"Write which lines ran, as LCOV."`
}

// outcome is what came of one replay.
type outcome struct {
	path, backend string
	took          time.Duration
	// problem is why it could not run.
	problem error
	replay.Verdict
	coverage replay.Coverage
}

func (o *outcome) failed() bool { return len(o.Differences) > 0 }

// exitError ends the command with a code of its own.
type exitError struct {
	error
	code int
}

func (e exitError) ExitCode() int { return e.code }

func (c *testCmd) Run(ctx context.Context, flags *hostFlags) error {
	outcomes, err := c.run(ctx, flags)
	if err != nil {
		return exitError{err, exitCouldNotRun}
	}
	switch t := tallyOf(outcomes); {
	case t.notRun > 0:
		return exitError{fmt.Errorf("%d of %d could not run", t.notRun, len(outcomes)), exitCouldNotRun}
	case t.failed > 0:
		return exitError{fmt.Errorf("%d of %d failed", t.failed, len(outcomes)), exitFailed}
	}
	return nil
}

func (c *testCmd) run(ctx context.Context, flags *hostFlags) ([]outcome, error) {
	if c.Accept && !c.Update {
		return nil, errors.New("--accept goes with --update; give both")
	}
	root := &tool.Call{Root: flags.Root}
	reports := []reportFile{{c.JUnit, junitStart, encodeJUnit}, {c.Coverage, lcovStart, encodeLCOV}}
	reports = slices.DeleteFunc(reports, func(r reportFile) bool { return r.path == "" })
	for i := range reports {
		reports[i].path = root.Path(reports[i].path)
		if err := reports[i].check(); err != nil {
			return nil, err
		}
	}
	for _, report := range reports {
		_ = os.Truncate(report.path, 0) // an earlier one must not pass for that of a run which is cut short
	}
	paths, err := findReplays(root, c.Paths)
	if err == nil {
		paths, err = shardOf(paths, c.Shard)
	}
	if err != nil {
		return nil, err
	}
	h, err := flags.startHost()
	if err != nil {
		return nil, err
	}
	defer h.Close()

	began, outcomes, printer := time.Now(), make([]outcome, len(paths)), newOutcomePrinter(os.Stdout, len(paths))
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		running.Go(func() error {
			if ctx.Err() == nil {
				outcomes[i] = c.try(ctx, h, path)
			}
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			printer.print(&outcomes[i])
			return nil
		})
	}
	err = running.Wait()
	if printer.close(); err != nil {
		return nil, err
	}
	fmt.Printf("%s in %.1fs\n", tallyOf(outcomes), time.Since(began).Seconds())
	for _, report := range reports {
		err = errors.Join(err, report.write(outcomes))
	}
	return outcomes, err
}

// try runs one replay through its plugin.
func (c *testCmd) try(ctx context.Context, h *host.Host, path string) (o outcome) {
	began := time.Now()
	o.path = path
	o.problem = func() error {
		file, err := replay.Read(path)
		if err != nil {
			return err
		}
		if o.backend = file.Backend; !slices.Contains(h.Offering(sdk.ActionTest), o.backend) {
			return &replay.Error{Path: path, Line: file.Line("backend"), Problem: fmt.Sprintf(
				"no backend named %.40q is here to run it; `playhead doctor` tells what was found", o.backend)}
		}
		whole, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		trial, _ := json.Marshal(replay.Trial{Path: whole, Engine: c.Engine, Update: c.Update, Accept: c.Accept, Coverage: c.Coverage != ""}) // plain data
		result := h.Act(ctx, o.backend, "", sdk.ActionTest, trial)
		if result.IsError {
			return errors.New(strings.ReplaceAll(result.Text, whole, path))
		}
		for _, file := range result.Images {
			err = json.Unmarshal(file, &o.coverage)
		}
		return errors.Join(err, json.Unmarshal([]byte(result.Text), &o.Verdict))
	}()
	o.took = time.Since(began)
	return o
}

// fromHere returns a path from the working folder, if it lies under that.
func fromHere(path string) string {
	here, _ := os.Getwd() // without it, the path stays as it is
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// shardOf deals the paths out in turn.
func shardOf(paths []string, shard string) (share []string, err error) {
	if shard == "" {
		return paths, nil
	}
	first, second, _ := strings.Cut(shard, "/")
	index, badIndex := strconv.Atoi(first)
	count, badCount := strconv.Atoi(second)
	if badIndex != nil || badCount != nil || index < 1 || index > count {
		return nil, fmt.Errorf("--shard is %q; give I/N with I from 1 to N, such as 1/4", shard)
	}
	for i, path := range paths {
		if i%count == index-1 {
			share = append(share, path)
		}
	}
	return share, nil
}
