//go:build unix

package godot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
)

// corpus returns the projects or scenes that GODOT_GAMES lists, as PATH does its folders.
func corpus(t testing.TB) []string {
	t.Helper()
	if os.Getenv("GODOT_GAMES") == "" {
		t.Skip("GODOT_GAMES lists no projects")
	}
	needGodot(t)
	return filepath.SplitList(os.Getenv("GODOT_GAMES"))
}

func bootOf(path, draw string) game.Boot {
	engine := Engine()
	options := &Options{Draw: draw, Width: 320, Height: 180, Offline: true}
	return game.Boot{Launch: game.Launch{Path: path, Seed: 1, Options: options}, Files: engine.NewFiles(path), Output: &game.Output{}}
}

// play runs a game on through its errors, and returns its digest after every frame that it is asked for.
func play(t testing.TB, r game.Runner, spans ...game.Span) (digests []uint32) {
	t.Helper()
	for _, span := range spans {
		for span.Frames > 0 {
			ran, err := r.Run(context.Background(), game.Batch{Spans: []game.Span{span}, Digests: true})
			if err != nil {
				t.Fatal(err)
			}
			if span.Frames -= ran.Frames; !ran.Status.CanGoOn() {
				return digests
			} else if span.Frames == 0 {
				digests = append(digests, ran.Digests[len(ran.Digests)-1].Sum)
			}
		}
	}
	return digests
}

func mustStart(t testing.TB, boot game.Boot) game.Runner {
	t.Helper()
	r, _, err := start(context.Background(), boot)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// A run must be the same whether its drawing is skipped or not, and whether it is inspected or not.
func TestCorpusRunsAsWhenDrawn(t *testing.T) {
	for _, path := range corpus(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stateOf := func(boot game.Boot) string {
				r := mustStart(t, boot)
				defer r.Close()
				can := r.Abilities()
				spans := []game.Span{{Frames: 30}, {Input: game.Input{Keys: []string{"enter"}}, Frames: 10}, {Frames: 20}}
				for i := range 9 {
					spans = append(spans, game.Span{Input: game.Input{Buttons: []string{can.PlayButtons[i%len(can.PlayButtons)]}}, Frames: 60})
				}
				digests := play(t, r, spans...)
				variables, err := can.Variables(t.Context(), 4)
				if err != nil {
					t.Fatal(err)
				}
				return jsonOf([]any{digests, variables})
			}
			inspected := bootOf(path, drawAuto)
			inspected.IsInspected = true
			want := stateOf(bootOf(path, drawAuto))
			for way, boot := range map[string]game.Boot{"drawn": bootOf(path, drawAll), "inspected": inspected} {
				if got := stateOf(boot); got != want {
					t.Errorf("%s, it differs:\n%.1500s\n%.1500s", way, got, want)
				}
			}
		})
	}
}

// cpuOf returns the seconds of processor time that we, and the children that have ended, spend on some work.
// Xvfb's are left out, which favours Godot by itself.
func cpuOf(work func()) float64 {
	spent := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage)
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	before := spent()
	work()
	return (spent() - before).Seconds()
}

func leastOf(tries int, work func()) float64 {
	least := math.Inf(1)
	for range tries {
		least = min(least, cpuOf(work))
	}
	return least
}

// BenchmarkAgainstGodot gives each cost as a share of that of Godot by itself, with no input, by geometric mean.
// A cost of frames is that of a run with them, less that of a run with none.
func BenchmarkAgainstGodot(b *testing.B) {
	const drawnFrames, headlessFrames = 600, 3000
	logs := map[string]float64{}
	games := corpus(b)
	for _, path := range games {
		drawn, headless := bootOf(path, drawAuto), bootOf(path, drawNone)
		ours := func(tries int, boot game.Boot, frames int) float64 {
			return leastOf(tries, func() {
				r := mustStart(b, boot)
				defer r.Close()
				_, _ = r.Picture(b.Context())
				if play(b, r, game.Span{Frames: frames}); frames > 0 {
					_, _ = r.Picture(b.Context())
				}
			})
		}
		theirs := alone(b, path)
		ourBoot, theirBoot := ours(3, drawn, 0), theirs(3, drawn, 0)
		for name, costs := range map[string][2]float64{
			"boot":     {ourBoot, theirBoot},
			"frames":   {ours(2, drawn, drawnFrames) - ourBoot, theirs(1, drawn, drawnFrames) - theirBoot},
			"headless": {ours(3, headless, headlessFrames) - ours(3, headless, 0), theirs(3, headless, headlessFrames) - theirs(3, headless, 0)},
		} {
			fmt.Printf("%s: %s takes %.3f s, and %.3f s by itself\n", path, name, costs[0], costs[1])
			logs[name] += math.Log(costs[0] / costs[1])
		}
	}
	for name, sum := range logs {
		b.ReportMetric(math.Exp(sum/float64(len(games))), name+"/godot's")
	}
}

// alone returns a function that times Godot on an imported copy with the project's own scripts and settings.
func alone(b *testing.B, path string) func(tries int, boot game.Boot, frames int) float64 {
	l, err := prepare(b.Context(), bootOf(path, drawAuto))
	folder := b.TempDir()
	if err == nil {
		err = os.CopyFS(folder, os.DirFS(l.imports.folder))
	}
	if err != nil {
		b.Fatal(err)
	}
	stop, _ := filepath.Abs("testdata/stop.gd")
	l.scene = cmp.Or(l.scene, l.project.settings.value("application", "run/main_scene"))
	return func(tries int, boot game.Boot, frames int) float64 {
		l.options.Draw = boot.Options.(*Options).Draw
		return leastOf(tries, func() {
			cmd := l.command(b.TempDir(), folder)
			cmd.Args = append(cmd.Args, "--script", stop, "--", fmt.Sprint(frames))
			process, err := child.Start(cmd)
			if err != nil || !strings.Contains(process.Wait().String(), "killed") {
				b.Fatalf("Godot did not run %s for %d frames: %v", path, frames, err)
			}
		})
	}
}
