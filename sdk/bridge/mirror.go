package bridge

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// Copy says how [Mirror] copies. The zero value copies everything as it is.
type Copy struct {
	// Skips, unless it is nil, says which files and folders to leave out, and so unread.
	Skips func(name string, isFolder bool) bool
	// Rewrite, unless it is nil, returns what to write for a file. It must not change data, and is called
	// from several goroutines.
	Rewrite func(name string, data []byte) ([]byte, error)
}

// Mirror writes a game's files into a private folder, so that the engine sees them as they were first read
// and cannot change the user's. A file that cannot be read is left out, and is named in the result.
func Mirror(ctx context.Context, files fs.FS, folder string, how Copy) (unread []error, err error) {
	const writers = 4
	var names []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch isSkipped := err == nil && name != "." && how.Skips != nil && how.Skips(name, entry.IsDir()); {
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
		group.Go(func() (err error) {
			if how.Rewrite != nil {
				if data, err = how.Rewrite(name, data); err != nil {
					return err
				}
			}
			return os.WriteFile(filepath.Join(folder, filepath.FromSlash(name)), data, 0o600)
		})
	}
	return unread, group.Wait()
}
