package playback

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// Replaced returns the replay that saving another at a path would replace, or nil if there is none. It
// refuses one that is of another game, or that holds the same play and more.
func Replaced(r *run.Run, file *replay.Replay, at string) (*replay.Replay, error) {
	const wayOut = "give another path, or delete it first"
	old, err := replay.Read(at)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("what is there cannot be read, so it is not replaced (%w); %s", err, wayOut)
	case old.Backend != file.Backend || !isSameGame(r, old, at):
		return nil, fmt.Errorf("%s is a replay of another game, %s; %s", at, old.Path+old.Sample, wayOut)
	case old.Seed == file.Seed && beginsWith(old.Steps, file.Steps) && old.Frames() > file.Frames():
		return nil, fmt.Errorf("%s holds %d frames, of which this play is only the first %d; seek to the end, or %s", at, old.Frames(), file.Frames(), wayOut)
	}
	return old, nil
}

// isSameGame goes by the name alone for a game that is no longer where a replay says.
func isSameGame(r *run.Run, old *replay.Replay, at string) bool {
	found, err := gameOf(r.Engine, old, at)
	if err != nil {
		return old.Sample == "" && path.Base(strings.ReplaceAll(old.Path, `\`, "/")) == path.Base(strings.ReplaceAll(r.Launch.Path, `\`, "/"))
	}
	a, aErr := os.Stat(found)
	b, bErr := os.Stat(r.Launch.Path)
	return found == r.Launch.Path || old.Sample == "" && aErr == nil && bErr == nil && os.SameFile(a, b)
}

// Inherit gives a replay the expectations of the one that it replaces, if it is of the same play and
// does not state them anew. It returns those, and the expressions that are checked no longer.
func Inherit(file, old *replay.Replay) (kept []replay.Expectation, dropped []string) {
	isSamePlay := old.Seed == file.Seed && beginsWith(file.Steps, old.Steps) && beginsWith(old.Steps, file.Steps)
	isStated := len(file.Expect) > 0
	for _, e := range old.Expect {
		switch {
		case slices.ContainsFunc(file.Expect, func(other replay.Expectation) bool { return other.Expression == e.Expression }):
		case isSamePlay && !isStated:
			kept = append(kept, e)
		default:
			dropped = append(dropped, e.Expression)
		}
	}
	file.Expect = append(file.Expect, kept...)
	return kept, dropped
}
