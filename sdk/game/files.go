package game

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// MaxFileSize is the size of the largest file that a game reads, unless its engine has a Disk.
const MaxFileSize = 64 << 20

// maxFileBytes bounds what one session keeps of files, names included.
const maxFileBytes = 8 * MaxFileSize

// Files is how a game reads. Each path is read once, and gives the same answer for the rest of the
// session, whatever happens to the file. It is safe for concurrent use.
//
// As an [fs.FS] it is the game's folder, less hidden files and links that lead out of it.
type Files struct {
	// folder is empty for a sample or a URL.
	folder string
	sample *Sample
	disk   func(path string) ([]byte, error)

	reading singleflight.Group
	mu      sync.Mutex
	byPath  map[string]*File
	inOrder []*File
	size    int
}

// FileKind is what a [File] holds.
type FileKind string

// The kinds.
const (
	Regular FileKind = ""
	Listing FileKind = "listing" // a folder's entries
	Answer  FileKind = "answer"  // what [Files.Remember] was given
)

// File is the outcome of one read.
type File struct {
	Kind    FileKind `json:"kind,omitempty"`
	Path    string   `json:"path"`
	Data    []byte   `json:"data,omitempty"`
	Problem string   `json:"problem,omitempty"`
	Missing bool     `json:"missing,omitempty"`

	// stamp is how the file stood on disk when it was last compared, and differs what came of that.
	stamp   *stamp
	differs bool
}

func (f *File) Error() string { return f.Problem }

// Is lets the error for a missing file match [fs.ErrNotExist].
func (f *File) Is(target error) bool { return f.Missing && target == fs.ErrNotExist }

// NewFiles returns the files of a game that has read none yet.
func (e *Engine) NewFiles(gamePath string) *Files {
	f := &Files{disk: ReadRegularFile, byPath: map[string]*File{}}
	for _, sample := range e.Samples {
		if sample.FileName == gamePath {
			f.sample, f.disk = &sample, sample.readFile
			return f
		}
	}
	if !IsURL(gamePath) {
		f.folder = FolderOf(gamePath)
	}
	if e.Disk != nil {
		f.disk = e.Disk(gamePath)
	}
	return f
}

// IsURL reports whether a game's path is the address of a web page.
func IsURL(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

// IsLoopbackURL reports whether it is that of a page on this machine.
func IsLoopbackURL(path string) bool {
	address, err := url.Parse(path)
	if err != nil || !IsURL(path) {
		return false
	}
	host := strings.ToLower(address.Hostname())
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// FolderOf returns a game's path if that is a folder, and otherwise the folder that it is in.
func FolderOf(gamePath string) string {
	if info, err := os.Stat(gamePath); err == nil && info.IsDir() {
		return gamePath
	}
	return filepath.Dir(gamePath)
}

// Folder returns the game's folder. It is empty for a sample or a URL.
func (f *Files) Folder() string { return f.folder }

// ReadFile returns a file's bytes, which the caller must not change. It takes a whole path or a URL,
// which the engine's Disk reads, or else a name as [fs.FS] does. The error for a file that does not exist
// matches [fs.ErrNotExist].
func (f *Files) ReadFile(path string) ([]byte, error) {
	if f.sample != nil || filepath.IsAbs(path) || IsURL(path) {
		return f.once(Regular, path, func() ([]byte, error) { return f.disk(path) })
	}
	return f.readInFolder(f.folder, path)
}

// Remember returns the answer that is kept under a key, such as a request. If there is none, it calls get
// and keeps what that gives, error or not, for good: also through a reload. With a nil get, a key that
// has no answer gives an error that matches [fs.ErrNotExist], and that is not kept.
func (f *Files) Remember(key string, get func() ([]byte, error)) ([]byte, error) {
	if get == nil && f.lookUp(Answer, key) == nil {
		return nil, &fs.PathError{Op: "recall", Path: key, Err: fs.ErrNotExist}
	}
	return f.once(Answer, key, get)
}

func (f *Files) lookUp(kind FileKind, path string) *File {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.byPath[string(kind)+":"+path]
}

func (f *Files) once(kind FileKind, path string, read func() ([]byte, error)) ([]byte, error) {
	kept := f.lookUp(kind, path)
	if kept == nil {
		result, _, _ := f.reading.Do(string(kind)+":"+path, func() (any, error) { return f.readAnew(kind, path, read), nil })
		kept = result.(*File)
	}
	if kept.Problem != "" {
		return nil, kept
	}
	return kept.Data, nil
}

func (f *Files) readAnew(kind FileKind, path string, read func() ([]byte, error)) *File {
	if kept := f.lookUp(kind, path); kept != nil {
		return kept
	}
	f.mu.Lock()
	isFull := f.size > maxFileBytes
	f.mu.Unlock()
	if isFull {
		return &File{Problem: fmt.Sprintf("%s was not read: this session has read over %d MB of files", path, maxFileBytes>>20)}
	}
	file := &File{Kind: kind, Path: path}
	if data, err := read(); err != nil {
		file.Problem, file.Missing = err.Error(), errors.Is(err, fs.ErrNotExist)
	} else {
		file.Data = data
	}
	f.Add(file)
	return file
}

// Add is for whoever runs the game: it keeps what was read at an earlier time.
func (f *Files) Add(file *File) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.byPath[string(file.Kind)+":"+file.Path], f.inOrder = file, append(f.inOrder, file)
	f.size += len(file.Path) + len(file.Data) + len(file.Problem)
}

// Since returns what has been read, in order, apart from the first count.
func (f *Files) Since(count int) []*File {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clip(f.inOrder[count:])
}

// All yields each file that was read and had content, with its path from the game's folder.
func (f *Files) All() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, file := range f.Since(0) {
			if file.Kind == Regular && file.Problem == "" && !yield(PathFrom(f.folder, file.Path), file.Data) {
				return
			}
		}
	}
}

// PathFrom returns the way from a folder to a file, with forward slashes. Where there is none, as to
// another drive, that is the file's whole path.
func PathFrom(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil && folder != "" && !IsURL(path) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// stamp changes whenever a file does, and is much cheaper to get than its bytes.
type stamp struct {
	size     int64
	modified time.Time
}

// ChangedOnDisk reports whether reading any of the files again would give something else. It is for one
// goroutine at a time.
func (f *Files) ChangedOnDisk() bool {
	for _, file := range f.Since(0) {
		if file.Kind == Answer || f.sample != nil || IsURL(file.Path) {
			continue
		}
		now := stamp{size: -1}
		if info, err := os.Stat(file.Path); err == nil {
			now = stamp{info.Size(), info.ModTime()}
		}
		if file.stamp == nil || *file.stamp != now || now.size < 0 && file.Problem == "" { // the engine may have found it elsewhere
			read := f.disk
			if file.Kind == Listing {
				read = f.list
			}
			data, err := read(file.Path)
			file.stamp, file.differs = &now, (err == nil) != (file.Problem == "") || err == nil && !bytes.Equal(data, file.Data)
		}
		if file.differs {
			return true
		}
	}
	return false
}

func (s *Sample) readFile(path string) ([]byte, error) {
	if s.FS != nil {
		return fs.ReadFile(s.FS, path)
	}
	if path != s.FileName {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return s.Data, nil
}

// ReadRegularFile is how a game reads, unless its engine has a Disk.
func ReadRegularFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MB", path, MaxFileSize>>20)
	}
	return os.ReadFile(path)
}
