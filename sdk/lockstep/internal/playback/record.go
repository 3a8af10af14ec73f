package playback

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// expectedDepth is how many levels of a value a replay keeps.
const expectedDepth = 4

// Describe returns the launch and the steps up to the present, for a file in a folder that may be unknown.
func Describe(r *run.Run, folder string) *replay.Replay {
	file := &replay.Replay{
		Backend: r.Engine.Name, Seed: int32(r.Launch.Seed), Date: r.Launch.Date,
		Options: run.OptionsByName(r.Launch.Options), Steps: MarkedSteps(r),
	}
	nameGame(r, file, folder)
	return file
}

// AtEnd lets look see the present. A paused frame counts as played, so another runner plays it to its end.
func AtEnd(ctx context.Context, r *run.Run, look func(*run.Cursor) error) error {
	c, err := r.Live(ctx)
	if err == nil && c.Status.State == game.Break {
		if c, err = r.Borrow(ctx, r.Branch, r.Now.At, game.Probe{}); err == nil {
			defer r.Return(c)
		}
	}
	if err != nil {
		return err
	}
	return look(c)
}

// NoteEnd records in a replay how the game stands, and what some expressions come to.
func NoteEnd(ctx context.Context, c *run.Cursor, file *replay.Replay, expect []string) error {
	if file.State = string(c.Status.State); c.Status.Error != nil {
		file.Error, _ = json.Marshal(c.Status.Error) // plain data
	}
	if err := c.CheckNames(ctx, "expect", expect...); err != nil {
		return err
	}
	values, err := c.Values(ctx, "expect", expect, expectedDepth)
	for _, m := range values {
		file.Expect = append(file.Expect, replay.Expectation{Expression: m.Key, Value: m.Value.(json.RawMessage)})
	}
	return err
}

// Filming goes through the frames from one up to the present. When it is cut short it can go on, for as
// long as the present stays.
type Filming struct {
	run    *run.Run
	from   int
	see    func(context.Context, *run.Cursor) error
	look   run.Look
	cursor *run.Cursor
	// Seen is the last frame that has been seen.
	Seen int
}

func newFilming(r *run.Run, from int, see func(context.Context, *run.Cursor) error) Filming {
	return Filming{run: r, from: from, see: see, Seen: from - 1}
}

// Run goes on until it is done or ctx ends.
func (f *Filming) Run(ctx context.Context, progress inquiry.Progress) (err error) {
	r := f.run
	if f.cursor == nil {
		start := 0
		if f.from > 0 {
			start = r.Branch.PlaceOf(f.from-1) + 1
		}
		if f.cursor, err = r.Borrow(ctx, r.Branch, min(start, r.Now.At), game.Probe{}); err != nil {
			return err
		}
	}
	c := f.cursor
	defer func() { r.NoteDrift(c.Drift) }()
	return c.EachFrame(ctx, r.Branch, r.Now.At, f.Seen, f.look, func() error {
		f.Seen = c.Now.Frame
		progress(f.Seen-f.from, r.Now.Frame-f.from)
		return f.see(ctx, c)
	})
}

// Close lets go of its runner.
func (f *Filming) Close() {
	if f.cursor != nil {
		f.run.Return(f.cursor)
		f.cursor = nil
	}
}

// Checksums is the filming of a replay's pictures.
type Checksums struct {
	Filming
	Sums []uint32
}

// NewChecksums returns work that the caller runs and closes.
func NewChecksums(r *run.Run) *Checksums {
	k := &Checksums{}
	k.Filming = newFilming(r, 0, func(ctx context.Context, c *run.Cursor) error {
		sum, err := c.Screen(ctx)
		k.Sums = append(k.Sums, sum)
		return err
	})
	return k
}

// BaseName is the game's file name without its extensions.
func BaseName(r *run.Run) string {
	if name, _, _ := strings.Cut(filepath.Base(r.Launch.Path), "."); name != "" && !game.IsURL(r.Launch.Path) {
		return name
	}
	return r.Engine.Name
}

// WriteToCache writes a replay into the user's cache folder, under a new name and for them alone.
func WriteToCache(r *run.Run, label string, file *replay.Replay) (path string, err error) {
	content, err := Encode(r.Engine, file)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "playhead", "replays")
	_ = os.Chmod(folder, 0o700) // it may be from before they were private, or not be there yet
	path = filepath.Join(folder, fmt.Sprintf("%s-%s-%s-%s%s", BaseName(r), time.Now().Format(time.DateOnly), label, replay.Hash(content)[:8], replay.Suffix))
	return path, tool.WritePrivateFile(path, content)
}
