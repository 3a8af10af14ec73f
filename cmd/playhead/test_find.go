package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// findReplays returns each file that is named, and each replay under a folder that is, once and in order.
func findReplays(root *tool.Call, named []string) ([]string, error) {
	finder := replayFinder{seen: map[string]bool{}}
	for _, start := range named {
		start = root.Path(start)
		info, err := os.Stat(start)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; give replay files or folders of them", start, errors.Unwrap(err))
		}
		if err := finder.visit(start, info.IsDir()); err != nil {
			return nil, err
		}
	}
	if len(finder.paths) == 0 {
		return nil, fmt.Errorf("there is no replay in %s; their names end in %s", strings.Join(named, ", "), replay.Suffix)
	}
	// Every system must agree on the order, for its shards.
	slices.SortFunc(finder.paths, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	return finder.paths, nil
}

// replayFinder follows links, as a test that is passed over would look like one that passed.
type replayFinder struct {
	paths []string
	// seen has the files and folders that have been visited, as they are without links.
	seen map[string]bool
}

func (f *replayFinder) visit(path string, isFolder bool) error {
	whole, err := filepath.Abs(path)
	if whole = tool.FollowLinks(whole); err != nil || f.seen[whole] {
		return err
	}
	if f.seen[whole] = true; !isFolder {
		f.paths = append(f.paths, fromHere(path))
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		inner, isFolder := filepath.Join(path, entry.Name()), entry.IsDir()
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(inner)
			if isFolder = err == nil && info.IsDir(); err != nil && !replay.IsName(inner) {
				fmt.Fprintf(os.Stderr, "%s is a link that leads nowhere, so any replays behind it are not run\n", printable(inner))
			}
		}
		if isFolder || replay.IsName(inner) {
			if err := f.visit(inner, isFolder); err != nil {
				return err
			}
		}
	}
	return nil
}
