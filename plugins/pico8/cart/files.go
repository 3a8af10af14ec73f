package cart

import (
	"cmp"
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

// Disk returns the files that the cart at a path may read: itself, and what is plainly a game's code
// or data. No error shows anything of a file that is refused.
//
// A path is taken from the folder where the cart really lies, and failing that from the one that it
// was reached in. Letter case counts only where it tells two files apart.
func Disk(cartPath string) Files { return disk{cartPath} }

type disk struct{ cartPath string }

var (
	errFolder     = errors.New("this is a folder; give the path of a file in it")
	errNotRegular = errors.New("this is a device, pipe or socket; a cart reads only regular files")
	errTooLarge   = errors.New("the file is over 1 MB, the most that a cart may read")
	errCase       = errors.New("several files have this name in other letter cases; spell it as one of them")
)

func (d disk) ReadFile(path string) ([]byte, error) {
	data, err := d.read(path)
	if err == nil {
		return data, nil
	}
	if isMissing(err) {
		err = fs.ErrNotExist
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (d disk) read(path string) ([]byte, error) {
	if filepath.Clean(path) == filepath.Clean(d.cartPath) {
		return readRegular(path)
	}
	path, pathErr := filepath.Abs(path)
	reachedIn, cartErr := filepath.Abs(filepath.Dir(d.cartPath))
	if err := errors.Join(pathErr, cartErr); err != nil {
		return nil, err
	}
	// The name is judged first, so that a refusal does not tell which files exist.
	named := placeOf(reachedIn, path)
	if err := named.checkName(); err != nil {
		return nil, err
	}
	cart, err := realPath(d.cartPath)
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(cart)
	if err := named.checkProject(reachedIn, path); err != nil && folder == reachedIn {
		return nil, err
	}
	target, err := find(moved(path, reachedIn, folder))
	if isMissing(err) && folder != reachedIn {
		if target, err = find(path); err == nil {
			folder, err = realPath(reachedIn)
		}
	}
	if err != nil {
		return nil, err
	}
	at := placeOf(folder, target)
	if err := cmp.Or(at.checkName(), at.checkProject(folder, target)); err != nil {
		return nil, err
	}
	data, err := readRegular(target)
	if err != nil {
		return nil, err
	}
	if err := at.checkContent(data); err != nil {
		return nil, err
	}
	return data, nil
}

// moved returns the path that stands to one folder as path does to another.
func moved(path, from, to string) string {
	if way, err := filepath.Rel(from, path); err == nil {
		return filepath.Join(to, way)
	}
	return path
}

// find returns the real path of a file. Carts are mostly written where letter case does not count.
func find(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return target, err
	}
	folder, err := find(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed offers no other spelling
	var spellings []string
	for _, entry := range entries {
		if entry.Name() == filepath.Base(path) {
			return filepath.EvalSymlinks(filepath.Join(folder, entry.Name()))
		} else if strings.EqualFold(entry.Name(), filepath.Base(path)) {
			spellings = append(spellings, entry.Name())
		}
	}
	switch len(spellings) {
	case 0:
		return "", fs.ErrNotExist
	case 1:
		return filepath.EvalSymlinks(filepath.Join(folder, spellings[0]))
	default:
		return "", errCase
	}
}

func readRegular(path string) ([]byte, error) {
	// Opening a device can act on it, and opening a pipe can wait for ever.
	if err := checkRegular(os.Stat(path)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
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

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
