package love

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
)

// cpuOf returns the CPU time of some work, with that of the processes that end during it.
func cpuOf(work func()) time.Duration {
	now := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage)
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	before := now()
	work()
	return now() - before
}

// BenchmarkAgainstLove gives what a boot, 600 frames and a picture cost, as a share of LÖVE's own drawn run.
// LOVE_GAMES lists the games' folders as PATH does.
func BenchmarkAgainstLove(b *testing.B) {
	const frames, first = 600, 2 // one may be a loading screen
	needLove(b)
	games := filepath.SplitList(cmp.Or(os.Getenv("LOVE_GAMES"), "engine/demo"))
	for b.Loop() {
		var logWhole, logFrames float64
		for _, folder := range games {
			folder, _ = filepath.Abs(folder)
			own, ownBoot := drawn(b, folder, frames), drawn(b, folder, first)
			ours, ourBoot := bridged(b, folder, frames), bridged(b, folder, first)
			whole, running := float64(ours)/float64(own), float64(ours-ourBoot)/float64(own-ownBoot)
			b.Logf("%s: %v against %v, %.2f; without the boot, %.2f", filepath.Base(folder), ours.Round(time.Millisecond), own.Round(time.Millisecond), whole, running)
			logWhole, logFrames = logWhole+math.Log(whole), logFrames+math.Log(max(running, 0.01))
		}
		b.ReportMetric(math.Exp(logWhole/float64(len(games))), "share")
		b.ReportMetric(math.Exp(logFrames/float64(len(games))), "share-of-frames")
	}
}

func drawn(b *testing.B, folder string, frames int) time.Duration {
	copied := b.TempDir()
	harness, _ := os.ReadFile(testdata("drawn.lua"))
	err := os.CopyFS(copied, os.DirFS(folder))
	_ = os.Rename(filepath.Join(copied, "conf.lua"), filepath.Join(copied, "theirs.lua")) // it may have none
	if err := cmp.Or(err, os.WriteFile(filepath.Join(copied, "conf.lua"), harness, 0o600)); err != nil {
		b.Fatal(err)
	}
	b.Setenv("FRAMES", fmt.Sprint(frames))
	return cpuOf(func() { alone(b, copied) })
}

func bridged(b *testing.B, folder string, frames int) time.Duration {
	spans, enter := []game.Span{{Frames: frames}}, game.Span{Input: game.Input{Keys: []string{"enter"}}, Frames: 1}
	if frames > 91 {
		spans = []game.Span{{Frames: 30}, enter, {Frames: 29}, enter, {Frames: 29}, enter, {Frames: frames - 91}}
	}
	e := Manifest().Engine()
	return cpuOf(func() {
		runner, _, err := e.Start(b.Context(), game.Boot{Launch: game.Launch{Path: folder, Seed: 1}, Files: e.NewFiles(folder), Output: &game.Output{}, IsFirst: true})
		if err != nil {
			b.Fatal(err)
		}
		defer runner.Close()
		ran, err := runner.Run(b.Context(), game.Batch{Spans: spans, Digests: true, IsFirst: true})
		if _, unseen := runner.Picture(b.Context()); cmp.Or(err, unseen) != nil || ran.Frames != frames {
			b.Fatal(ran.Frames, ran.Status.Error, err, unseen)
		}
	})
}
