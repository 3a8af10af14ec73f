package bridge

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// Mirror writes a game's files into a private folder, so that the engine sees them as they were first read
// and cannot change the user's. A file that cannot be read is left out, and is named in the result. skips says
// which files and folders to leave out, and so unread.
func Mirror(ctx context.Context, files fs.FS, folder string, skips func(name string, isFolder bool) bool) (unread []error, err error) {
	const writers = 4
	var names []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch isSkipped := err == nil && name != "." && skips(name, entry.IsDir()); {
		case err != nil && name == ".":
			return err
		case err != nil:
			unread = append(unread, err)
		case isSkipped && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(folder, filepath.FromSlash(name)), 0o700)
		case !isSkipped:
			names = append(names, name)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for _, name := range names {
		data, err := fs.ReadFile(files, name) // in order, as a session keeps them so
		if err != nil {
			unread = append(unread, err)
			continue
		}
		if ctx.Err() != nil {
			group.Go(ctx.Err)
			break
		}
		group.Go(func() error {
			return os.WriteFile(filepath.Join(folder, filepath.FromSlash(name)), data, 0o600)
		})
	}
	return unread, group.Wait()
}
