package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Format is the version that is written, and the newest that is read.
const Format = 1

// Lifetime is how long a session is kept after its last use.
const Lifetime = 30 * 24 * time.Hour

// The modes of all that is stored.
const (
	folderMode = 0o700
	fileMode   = 0o600
)

// Store is a folder of sessions, which any number of processes share. It is safe for concurrent use.
type Store struct{ folder string }

// At returns the store in a folder. Nothing is read or made until it is needed.
func At(folder string) *Store { return &Store{folder} }

// Folder returns where the store is.
func (s *Store) Folder() string { return s.folder }

func (s *Store) path(parts ...string) string {
	return filepath.Join(append([]string{s.folder}, parts...)...)
}

// NewerError is for what a later version has stored. That is left as it is.
type NewerError struct {
	Path   string
	Format int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s has format %d, from a newer Playhead, and this one reads up to format %d; install the newer one, or set PLAYHEAD_STATE_DIR to another folder",
		e.Path, e.Format, Format)
}

// Check returns a [*NewerError] for a store that this version must not touch.
func (s *Store) Check() error {
	text, _ := os.ReadFile(s.path("format")) // a new store has none
	if format, _ := strconv.Atoi(strings.TrimSpace(string(text))); format > Format {
		return &NewerError{s.folder, format}
	}
	return nil
}

// Make returns one of the store's own folders, and makes it and the store if they are not there.
func (s *Store) Make(name string) (path string, err error) {
	if err := s.Check(); err != nil {
		return "", err
	}
	if _, err := os.Stat(s.path(name)); err == nil {
		return s.path(name), nil
	}
	if err := os.MkdirAll(s.path(name), folderMode); err != nil {
		return "", err
	}
	if _, err := os.Stat(s.path("format")); err != nil {
		return s.path(name), writeWhole(s.path("format"), fmt.Appendln(nil, Format))
	}
	return s.path(name), nil
}

// About is what never changes of a session.
type About struct {
	Format  int    `json:"format"`
	Backend string `json:"backend"`
	// Root is the folder of the project that it was opened in.
	Root  string `json:"root"`
	Title string `json:"title"`
	// Open is the plugin's message, in protobuf's JSON.
	Open json.RawMessage `json:"open"`
}

var ids = regexp.MustCompile(`^s[1-9]\d{0,8}$`)

// Number returns the count in a session's id, or 0 if it is no id.
func Number(id string) int {
	if !ids.MatchString(id) {
		return 0
	}
	number, _ := strconv.Atoi(id[1:]) // it is digits
	return number
}

// ID is the reverse of [Number].
func ID(number int) string { return "s" + strconv.Itoa(number) }

// LastNumber returns that of the last session that was ever made here.
func (s *Store) LastNumber() int {
	text, _ := os.ReadFile(s.path("sessions", "last")) // a new store has none
	number, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return number
}

// Create makes and holds a session whose number is above after, and which no other here has ever had.
func (s *Store) Create(after int, about About, holder Holder) (_ *Session, err error) {
	folder, err := s.Make("sessions")
	if err != nil {
		return nil, err
	}
	counting := flock.New(filepath.Join(folder, "lock"))
	if err := counting.Lock(); err != nil {
		return nil, err
	}
	defer counting.Close()
	number := max(after, s.LastNumber())
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); {
		number++
		err = os.Mkdir(filepath.Join(folder, ID(number)), folderMode)
	}
	if err != nil {
		return nil, err
	}
	about.Format, about.Root = Format, tool.FollowLinks(about.Root)
	text, _ := json.Marshal(about) // plain data
	session, err := s.hold(ID(number), holder)
	if err == nil {
		// Until it has this file, it is no session to anyone else.
		err = errors.Join(writeWhole(filepath.Join(folder, "last"), fmt.Appendln(nil, number)), writeWhole(session.path("about.json"), text))
	}
	if err != nil {
		if session != nil {
			session.Close()
		}
		_ = os.RemoveAll(filepath.Join(folder, ID(number))) // otherwise it is pruned
		return nil, err
	}
	return session, nil
}

// About returns that of a stored session. The error for one that is not here matches [fs.ErrNotExist].
func (s *Store) About(id string) (about About, err error) {
	if err := s.Check(); err != nil {
		return about, err
	}
	return s.readAbout(id)
}

func (s *Store) readAbout(id string) (about About, err error) {
	if Number(id) == 0 {
		return about, fs.ErrNotExist
	}
	path := s.path("sessions", id, "about.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return about, errors.Join(err, fs.ErrNotExist)
	}
	// The version comes first, because a newer format may differ in anything else.
	if err = json.Unmarshal(text, &about); about.Format > Format {
		return about, &NewerError{filepath.Dir(path), about.Format}
	} else if err != nil {
		return about, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return about, nil
}

// writeWhole leaves either the old file or the whole new one.
func writeWhole(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}
