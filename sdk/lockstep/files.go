package lockstep

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// MaxFileSize is the size of the largest file that a game reads, unless its engine has a Disk.
const MaxFileSize = 64 << 20

// maxFileBytes bounds what one session keeps of files, names included.
const maxFileBytes = 4 * MaxFileSize

// Files is how a game reads. Each path is read from disk once, and gives the same answer for the
// rest of the session, whatever happens to the file. It is safe for concurrent use.
type Files struct {
	disk func(path string) ([]byte, error)

	mu     sync.Mutex
	byPath map[string]*file
	// fresh are those read since takeFresh.
	fresh []*file
	size  int
}

// file is the outcome of reading a path.
type file struct {
	Path    string `json:"path"`
	Data    []byte `json:"data,omitempty"`
	Problem string `json:"problem,omitempty"`
	Missing bool   `json:"missing,omitempty"`

	// stamp is how the file stood on disk when it was last compared, and differs what came of that.
	stamp   *stamp
	differs bool
}

// stamp changes whenever a file does, and is much cheaper to get than its bytes.
type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{size: -1}
	}
	return stamp{info.Size(), info.ModTime()}
}

func (f *file) Error() string        { return f.Problem }
func (f *file) Is(target error) bool { return f.Missing && target == fs.ErrNotExist }

// ReadFile returns a file's bytes, which the caller must not change. The error for a file that does
// not exist matches [fs.ErrNotExist].
func (f *Files) ReadFile(path string) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	read := f.byPath[path]
	if read == nil {
		if f.size > maxFileBytes {
			return nil, fmt.Errorf("%s was not read: this session has read over %d MB of files", path, maxFileBytes>>20)
		}
		data, err := f.disk(path)
		if read = (&file{Path: path, Data: data}); err != nil {
			read = &file{Path: path, Problem: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)}
		}
		f.add(read)
		f.fresh = append(f.fresh, read)
	}
	if read.Problem != "" {
		return nil, read
	}
	return read.Data, nil
}

// changedOnDisk reports whether reading any of the files again would give something else.
func (f *Files) changedOnDisk() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for path, read := range f.byPath {
		if now := stampOf(path); read.stamp == nil || *read.stamp != now {
			data, err := f.disk(path)
			read.stamp, read.differs = &now, (err == nil) != (read.Problem == "") || !bytes.Equal(data, read.Data)
		}
		if read.differs {
			return true
		}
	}
	return false
}

// hashes returns the hash of each file that was read, by its path from a folder.
func (f *Files) hashes(folder string) map[string]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	hashes := map[string]string{}
	for path, read := range f.byPath {
		if read.Problem == "" {
			hashes[pathFrom(folder, path)] = replay.Hash(read.Data)
		}
	}
	return hashes
}

// pathFrom returns the way from a folder to a file, with forward slashes. Where there is none, as to
// another drive, that is the file's whole path.
func pathFrom(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (f *Files) add(read *file) {
	f.byPath[read.Path] = read
	f.size += len(read.Path) + len(read.Data) + len(read.Problem)
}

func (f *Files) takeFresh() []*file {
	f.mu.Lock()
	defer f.mu.Unlock()
	fresh := f.fresh
	f.fresh = nil
	return fresh
}

// newFiles returns the files of a game that has read none yet.
func (e *Engine) newFiles(gamePath string) *Files {
	files := &Files{disk: readRegularFile, byPath: map[string]*file{}}
	if sample, ok := e.sampleAt(gamePath); ok {
		files.disk = sample.readFile
	} else if e.Disk != nil {
		files.disk = e.Disk(gamePath)
	}
	return files
}

// sampleAt finds a sample by its launch's path. No other launch has a relative one.
func (e *Engine) sampleAt(path string) (Sample, bool) {
	for _, sample := range e.Samples {
		if sample.FileName == path {
			return sample, true
		}
	}
	return Sample{}, false
}

func (s Sample) readFile(path string) ([]byte, error) {
	if path != s.FileName {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return s.Data, nil
}

func readRegularFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MB", path, MaxFileSize>>20)
	}
	return os.ReadFile(path)
}
