package playback

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// nameGame writes into a replay which game it is of, for a file in a folder. When that is not known, the
// game goes by its whole path.
func nameGame(r *run.Run, file *replay.Replay, folder string) {
	file.Path, file.Sample, file.Hashes = r.Launch.Path, "", map[string]string{}
	if folder != "" && filepath.IsAbs(file.Path) {
		// The way must hold for the folders themselves, by whatever links they are reached.
		real := filepath.Join(tool.FollowLinks(filepath.Dir(file.Path)), filepath.Base(file.Path))
		file.Path = game.PathFrom(tool.FollowLinks(folder), real)
	}
	file.Path = filepath.ToSlash(file.Path)
	for name, content := range r.Files.All() {
		file.Hashes[name] = replay.Hash(content)
	}
	for name, sample := range r.Engine.Samples {
		if sample.FileName == r.Launch.Path {
			file.Path, file.Sample = "", name
		}
	}
}

// gameOf returns the path of a replay's game. A download has the game's whole path on the machine that
// made it, so where that leads nowhere, the game is looked for beside the replay and one folder up.
func gameOf(e *game.Engine, file *replay.Replay, replayPath string) (string, error) {
	noun := cmp.Or(e.Noun, "game")
	if file.Sample != "" {
		if sample, ok := e.Samples[file.Sample]; ok {
			return sample.FileName, nil
		}
		return "", fmt.Errorf("%s comes with no %s named %.40q", e.Name, noun, file.Sample)
	}
	if game.IsURL(file.Path) {
		return file.Path, CheckURL(file.Path)
	}
	replayPath, err := filepath.Abs(replayPath)
	if err != nil {
		return "", err
	}
	slashed := strings.ReplaceAll(file.Path, `\`, "/")
	named, isWhole := filepath.FromSlash(slashed), strings.HasPrefix(slashed, "/") || strings.Index(slashed, ":/") == 1 // on any system
	var places []string
	if isWhole {
		places = append(places, named)
	}
	for _, folder := range []string{filepath.Dir(tool.FollowLinks(replayPath)), filepath.Dir(replayPath)} {
		if isWhole {
			places = append(places, filepath.Join(folder, filepath.Base(named)), filepath.Join(folder, "..", filepath.Base(named)))
		} else {
			places = append(places, filepath.Join(folder, named))
		}
	}
	for _, place := range places {
		if _, err := os.Stat(place); err == nil && filepath.IsAbs(place) {
			return place, nil
		}
	}
	return "", fmt.Errorf(`there is no %s at %s; set "path" to the way to it from the replay's folder`, noun, places[0])
}

// CheckURL refuses a game's address unless it is on this machine.
func CheckURL(address string) error {
	if !game.IsLoopbackURL(address) {
		return fmt.Errorf("%.200s is not on this machine; give a URL on localhost, or save the game to a folder", address)
	}
	return nil
}
