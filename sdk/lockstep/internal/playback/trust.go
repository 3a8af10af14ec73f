package playback

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

var errUntrusted = errors.New("this is code that would run as you, in a replay that you did not save and that is outside the game's project; " +
	"read its edits and expressions and, if you trust them, move it into the game's folder")

// isTrusted reports whether a replay's code may run, on an engine where that runs as the user.
func isTrusted(e *game.Engine, file *replay.Replay, path, gamePath string) bool {
	path, _ = filepath.Abs(path) // it has been read
	if project := projectOf(e, gamePath); project != "" {
		if inside, err := filepath.Rel(project, tool.FollowLinks(path)); err == nil && filepath.IsLocal(inside) {
			return true
		}
	}
	content, err := file.Encode()
	if err == nil {
		_, err = os.Stat(markOf(content))
	}
	return err == nil
}

// projectOf returns the repository that a game is in, or else its own project's folder. It is empty for a
// sample, and for a folder that holds the user's home and so all that they download.
func projectOf(e *game.Engine, gamePath string) string {
	if !filepath.IsAbs(gamePath) {
		return ""
	}
	project := game.FolderOf(gamePath)
	if e.Project != nil {
		project = e.Project(gamePath)
	}
	home, _ := os.UserHomeDir() // without one, nothing holds it
	isTooWide := func(folder string) bool {
		inside, err := filepath.Rel(folder, tool.FollowLinks(home))
		return folder == filepath.Dir(folder) || home != "" && err == nil && filepath.IsLocal(inside)
	}
	if project == "" || isTooWide(tool.FollowLinks(project)) {
		return ""
	}
	project = tool.FollowLinks(project)
	for folder := project; !isTooWide(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return project
}

// markOf returns the file that says that this user saved a replay. It is empty if there can be none.
func markOf(content []byte) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return filepath.Join(cache, "playhead", "saved", hex.EncodeToString(sum[:]))
}

// Encode returns the content of a replay that the user is saving, and so trusts from now on.
func Encode(e *game.Engine, file *replay.Replay) ([]byte, error) {
	content, err := file.Encode()
	if mark := markOf(content); err == nil && e.RunsAsUser && file.FirstCode() > 0 && mark != "" {
		// Without its mark, the replay still opens inside its project.
		_ = os.MkdirAll(filepath.Dir(mark), 0o700)
		_ = os.WriteFile(mark, nil, 0o600)
	}
	return content, err
}
