package godot

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/game"
)

// cost is seconds of processor time. Xvfb's are left out, which favours Godot by itself.
type cost struct{ boot, frames float64 }

// BenchmarkAgainstGodot gives each cost as a share of that of Godot by itself, with no input, by geometric mean.
func BenchmarkAgainstGodot(b *testing.B) {
	const frames, leastSeconds = 600, 0.5
	logs, games := map[string]float64{}, corpus(b)
	for _, path := range games {
		drawn, headless, alone := bootOf(path, drawAuto), bootOf(path, drawNone), aloneOn(b, path)
		bridged(b, drawn, 0) // so that the caches are warm
		// Where Godot would draw for over half a minute, a tenth of the frames stand for all.
		ours, theirs := bridged(b, drawn, frames), alone(drawAuto, frames/10)
		if theirs.frames *= 10; theirs.frames < 30 {
			theirs = alone(drawAuto, frames)
		}
		// A small game's headless frames are too quick to count, so it runs more of them.
		many := int(frames * max(1, leastSeconds/max(alone(drawNone, frames).frames, 0.005)))
		for name, costs := range map[string][2]float64{
			"boot":     {ours.boot, theirs.boot},
			"frames":   {ours.frames, theirs.frames},
			"headless": {bridged(b, headless, many).frames, alone(drawNone, many).frames},
		} {
			fmt.Printf("%s: %s takes %.2f s, and %.2f s by itself\n", path, name, costs[0], costs[1])
			logs[name] += math.Log(costs[0] / costs[1])
		}
	}
	for name, sum := range logs {
		b.ReportMetric(math.Exp(sum/float64(len(games))), name+"/godot's")
	}
}

// secondsIn reads the user and system time in a line of /proc/PID/stat.
func secondsIn(stat string) (seconds float64) {
	for _, field := range strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])[11:13] {
		ticks, _ := strconv.ParseFloat(field, 64)
		seconds += ticks / 100
	}
	return seconds
}

// bridged times a boot and some frames, each with a picture, in Godot and in this process.
func bridged(b *testing.B, boot game.Boot, frames int) cost {
	spent := func(pid string) float64 {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		return secondsIn(string(stat))
	}
	began := spent("self")
	r := mustStart(b, boot)
	defer r.Close()
	pid, err := r.Abilities().Evaluate(b.Context(), game.Question{Expressions: []string{"OS.get_process_id()"}})
	look := func() float64 {
		if _, failure := r.Picture(b.Context()); cmp.Or(err, failure) != nil {
			b.Fatal(err, failure)
		}
		return spent("self") - began + spent(string(pid[0].JSON))
	}
	booted := look()
	play(b, r, game.Span{Frames: frames})
	return cost{booted, look() - booted}
}

// aloneOn returns a function that times Godot on an imported copy, with the project's own scripts and settings.
func aloneOn(b *testing.B, path string) func(draw string, frames int) cost {
	l, err := prepare(b.Context(), bootOf(path, drawAuto))
	folder := b.TempDir()
	if err == nil {
		err = os.CopyFS(folder, os.DirFS(l.imports.folder))
	}
	if err != nil {
		b.Fatal(err)
	}
	script, _ := filepath.Abs("testdata/alone.gd")
	l.scene = cmp.Or(l.scene, l.project.settings.value("application", "run/main_scene"))
	home := b.TempDir()
	run := func(draw string, frames int) cost {
		l.options.Draw = draw
		cmd := l.command(home, folder)
		cmd.Args = append(cmd.Args, "--script", script, "--", strconv.Itoa(frames))
		said, _ := cmd.Output() // it kills itself
		stats, _ := os.ReadFile(filepath.Join(folder, "stats"))
		booted, ended, ok := strings.Cut(string(stats), "\n")
		if !ok {
			b.Fatalf("Godot did not run %s for %d frames: %.500s", path, frames, said)
		}
		return cost{secondsIn(booted), secondsIn(ended) - secondsIn(booted)}
	}
	run(drawAuto, 1) // so that its caches are warm too
	return run
}
