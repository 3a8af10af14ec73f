package cart

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// MaxFileSize is the size of the largest file that a cart may read.
const MaxFileSize = 1 << 20

// Files is the only way that this package reads.
type Files interface {
	// ReadFile returns a file's bytes, which the caller does not change. An
	// error names the path, and matches [fs.ErrNotExist] when there is no such file.
	ReadFile(path string) ([]byte, error)
}

// Disk returns the files that a cart in cartDir may read: regular files of at
// most [MaxFileSize] and, outside that folder, only code and carts. A symbolic
// link is judged by its target.
func Disk(cartDir string) Files { return disk{cartDir} }

type disk struct{ cartDir string }

var (
	errOutside    = errors.New("outside its own folder a cart reads only .txt files and those with lua or p8 in the extension")
	errFolder     = errors.New("this is a folder; give the path of a file in it")
	errNotRegular = errors.New("this is a device, pipe or socket; a cart reads only regular files")
	errTooLarge   = errors.New("the file is over 1 MB, the most that a cart may read")
)

func (d disk) ReadFile(path string) ([]byte, error) {
	data, err := d.read(path)
	if err == nil {
		return data, nil
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		err = fs.ErrNotExist
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func (d disk) read(path string) ([]byte, error) {
	target, err := realPath(path)
	if err != nil {
		// The refusal comes first, so that it does not tell which files exist.
		if !isCode(path) && !within(d.cartDir, path, filepath.Abs) {
			return nil, errOutside
		}
		return nil, err
	}
	if !isCode(target) && !within(d.cartDir, target, realPath) {
		return nil, errOutside
	}
	// Opening a device can act on it, and opening a pipe can wait for ever.
	if err := checkRegular(os.Stat(target)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(target, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := checkRegular(file.Stat()); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, errTooLarge
	}
	return data, err
}

func checkRegular(info fs.FileInfo, err error) error {
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errFolder
	case !info.Mode().IsRegular():
		return errNotRegular
	}
	return nil
}

func isCode(path string) bool {
	ext := extension(path)
	return ext == ".txt" || strings.Contains(ext, "lua") || strings.Contains(ext, "p8")
}

// within reports whether path lies under dir, once both are made canonical.
func within(dir, path string, canonical func(string) (string, error)) bool {
	dir, dirErr := canonical(dir)
	path, pathErr := canonical(path)
	if dirErr != nil || pathErr != nil {
		return false
	}
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
