package tool

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile writes a PNG, a GIF, a WAV or a JSON object, with a marker inside that says
// Playhead wrote it. It replaces only a file that has such a marker, makes any
// missing folders, and leaves either the old file or the whole new one.
func WriteFile(path string, content []byte) error { return write(path, content, 0o777) }

// WritePrivateFile is [WriteFile] for a file, and any new folders, that only their owner may read.
func WritePrivateFile(path string, content []byte) error { return write(path, content, 0o700) }

func write(path string, content []byte, mode fs.FileMode) error {
	content, err := mark(content)
	if err == nil {
		err = CheckWritable(path)
	}
	if err != nil {
		return err
	}
	if err := replace(path, content, mode); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// CheckWritable gives the refusal that [WriteFile] would for what is at path
// now, so that long work need not be done first.
func CheckWritable(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return cannotWrite(path, err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a link or a device; give the path of a file", path)
	case info.Mode().Perm()&0o222 == 0: // renaming over it would not mind
		return fmt.Errorf("%s is read-only; give another path, or make it writable first", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer file.Close()
	if !isMarked(file, info.Size()) {
		return fmt.Errorf("%s exists and Playhead did not write it; give another path, or delete it first", path)
	}
	return nil
}

// PathInRoot is [Call.Path] that refuses a path that leads out of the caller's
// root, whether by its own words or through a link.
func (c *Call) PathInRoot(path string) (string, error) {
	root, err := filepath.Abs(c.Root)
	if err != nil {
		return "", err
	}
	full, err := filepath.Abs(c.Path(path))
	if err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(FollowLinks(root), FollowLinks(full)); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s is outside the root; give a path under %s", path, root)
	}
	return full, nil
}

// FollowLinks resolves the links in as much of an absolute path as exists.
func FollowLinks(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(FollowLinks(folder), filepath.Base(path))
	}
	return path
}

func replace(path string, content []byte, mode fs.FileMode) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, mode); err != nil {
		return err
	}
	// Not os.CreateTemp, whose mode ignores the umask.
	draft, err := os.OpenFile(filepath.Join(folder, ".playhead-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode&0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, err := os.Stat(path); err == nil {
		_ = draft.Chmod(old.Mode() & mode) // not every file system has modes
	}
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// cannotWrite names the caller's path rather than a draft's.
func cannotWrite(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
