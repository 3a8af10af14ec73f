package game

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

// ReplaySuffix ends the name of a replay file. Those are kept beside a game and are no part of it, so its
// folder does not list them.
const ReplaySuffix = ".replay.json"

// Open implements [fs.FS].
func (f *Files) Open(name string) (fs.File, error) { return f.Under(f.folder).Open(name) }

// Under returns another folder as Files is the game's own, for a game that is named by a file deep inside
// its project. A sample has only its own.
func (f *Files) Under(folder string) fs.FS {
	switch {
	case f.sample == nil:
		return folderFS{f, folder}
	case f.sample.FS == nil:
		return fstest.MapFS{f.sample.FileName: {Data: f.sample.Data}}
	}
	return f.sample.FS
}

// folderFS is a folder as it was first read.
type folderFS struct {
	files *Files
	root  string
}

// Open lets package fstest make a file or a folder of what was read. A folder's entries have no sizes,
// as those are not known until they are read.
func (f folderFS) Open(name string) (fs.File, error) {
	entries, err := f.entries(name)
	if err == nil {
		folder := fstest.MapFS{name: {Mode: fs.ModeDir | 0o555}}
		for _, entry := range entries {
			file := &fstest.MapFile{Mode: 0o444}
			if strings.HasSuffix(entry, "/") {
				file.Mode = fs.ModeDir | 0o555
			}
			folder[path.Join(name, entry)] = file
		}
		return folder.Open(name)
	}
	if !errors.Is(err, errNoFolder) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	data, err := f.files.readInFolder(f.root, name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return fstest.MapFS{name: {Data: data, Mode: 0o444}}.Open(name)
}

var errNoFolder = errors.New("it is no folder")

// entries returns the names in a folder, with a slash after each that is a folder.
func (f folderFS) entries(name string) (names []string, err error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	whole := filepath.Join(f.root, filepath.FromSlash(name))
	if f.files.lookUp(Listing, whole) == nil {
		if info, err := os.Stat(whole); err != nil || !info.IsDir() || f.files.lookUp(Regular, whole) != nil || !isShown(f.root, whole) {
			return nil, errNoFolder
		}
	}
	listing, err := f.files.once(Listing, whole, func() ([]byte, error) { return f.files.list(whole) })
	if err == nil {
		err = json.Unmarshal(listing, &names)
	}
	// A link is listed wherever it leads, and is no file or folder unless that is inside.
	return slices.DeleteFunc(names, func(entry string) bool {
		entry = filepath.Join(whole, entry)
		return f.files.lookUp(Regular, entry) == nil && f.files.lookUp(Listing, entry) == nil && isLinkOut(f.root, entry)
	}), err
}

// list reads a folder's entries from disk, as JSON.
func (*Files) list(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	names := []string{}
	for _, entry := range entries {
		name := entry.Name()
		switch info, err := os.Stat(filepath.Join(folder, name)); {
		case err != nil || strings.HasPrefix(name, ".") || strings.HasSuffix(name, ReplaySuffix):
		case info.IsDir() && !leadsBack(folder, entry):
			names = append(names, name+"/")
		case info.Mode().IsRegular():
			names = append(names, name)
		}
	}
	return json.Marshal(names)
}

// leadsBack reports whether an entry is a link to its own folder or one above, which a walk would follow for ever.
func leadsBack(folder string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	target, _ := filepath.EvalSymlinks(filepath.Join(folder, entry.Name())) // it has just been followed
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if above, _ := filepath.EvalSymlinks(folder); above == target {
			return true
		}
	}
	return false
}

func (f *Files) readInFolder(root, name string) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	whole := filepath.Join(root, filepath.FromSlash(name))
	// What is hidden is not kept as missing: the engine itself may yet read it by its whole path.
	if root == "" || isHidden(name) || f.lookUp(Regular, whole) == nil && isLinkOut(root, whole) {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	return f.once(Regular, whole, func() ([]byte, error) { return f.disk(whole) })
}

func isHidden(name string) bool {
	return name != "." && (strings.HasPrefix(name, ".") || strings.Contains(name, "/.") || strings.Contains(name, `\`))
}

// isLinkOut reports whether something is at a path, and is not to be shown.
func isLinkOut(root, whole string) bool {
	_, err := os.Stat(whole)
	return err == nil && !isShown(root, whole)
}

// isShown reports whether a path leads to something inside a folder, by no hidden name.
func isShown(root, whole string) bool {
	realRoot, rootErr := filepath.EvalSymlinks(root)
	target, err := filepath.EvalSymlinks(whole)
	if root == "" || rootErr != nil || err != nil {
		return false
	}
	inside, err := filepath.Rel(realRoot, target)
	return err == nil && filepath.IsLocal(inside) && !isHidden(filepath.ToSlash(inside)) && !isHidden(PathFrom(root, whole))
}
