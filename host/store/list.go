package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Listed is a stored session as a list shows it.
type Listed struct {
	ID string
	About
	Frame    int64
	State    string
	LastUsed time.Time
}

// all returns the ids of the session folders, the newest first.
func (s *Store) all() (all []string) {
	entries, _ := os.ReadDir(s.path("sessions")) // a new store has none
	for _, entry := range entries {
		if Number(entry.Name()) > 0 {
			all = append(all, entry.Name())
		}
	}
	slices.SortFunc(all, func(a, b string) int { return Number(b) - Number(a) })
	return all
}

// List returns the sessions of a root, held or not, the last used first.
func (s *Store) List(root string) (list []Listed) {
	if s.Check() != nil {
		return nil
	}
	root = tool.FollowLinks(root)
	for _, id := range s.all() {
		about, err := s.readAbout(id)
		if err != nil || about.Root != root {
			continue
		}
		listed := Listed{ID: id, About: about, LastUsed: s.lastUse(id)}
		status, _ := os.ReadFile(s.path("sessions", id, "status")) // it may have had none yet
		_, _ = fmt.Sscan(string(status), &listed.Frame, &listed.State)
		list = append(list, listed)
	}
	slices.SortStableFunc(list, func(a, b Listed) int { return b.LastUsed.Compare(a.LastUsed) })
	return list
}

func (s *Store) lastUse(id string) time.Time {
	info, err := os.Stat(s.path("sessions", id, "status"))
	if err != nil {
		info, err = os.Stat(s.path("sessions", id))
	}
	if err != nil {
		return time.Now()
	}
	return info.ModTime()
}

// Prune removes the sessions that have slept for their [Lifetime], and what was left half made.
func (s *Store) Prune(ctx context.Context, now time.Time) {
	for _, id := range s.all() {
		idle := now.Sub(s.lastUse(id))
		if ctx.Err() != nil {
			return
		} else if idle < time.Hour {
			continue
		}
		_, err := s.About(id)
		if _, isNewer := errors.AsType[*NewerError](err); isNewer || err == nil && idle < Lifetime {
			continue
		}
		// A file that only cannot be read just now is no sign of one that was half made.
		if _, err := os.Lstat(s.path("sessions", id, "about.json")); idle >= Lifetime || errors.Is(err, os.ErrNotExist) {
			if session, err := s.hold(id, Holder{PID: os.Getpid()}); err == nil {
				session.Remove()
			}
		}
	}
}

// PruneFiles removes those in one of the store's folders that are older than an age.
func (s *Store) PruneFiles(name string, now time.Time, age time.Duration) {
	if s.Check() != nil {
		return
	}
	entries, _ := os.ReadDir(s.path(name)) // it may not have been made
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > age {
			_ = os.Remove(s.path(name, entry.Name()))
		}
	}
}

// mostRemembered bounds the list of the sessions that the shell has opened in a root.
const mostRemembered = 256

func shellList(root string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(tool.FollowLinks(root))))
}

// NoteOpenedByShell adds to what [Store.OpenedByShell] returns.
func (s *Store) NoteOpenedByShell(root, id string) {
	folder, err := s.Make("shell")
	if err != nil {
		return // the host that has the session still knows
	}
	ids := append([]string{id}, s.OpenedByShell(root)...)
	_ = writeWhole(filepath.Join(folder, shellList(root)), []byte(strings.Join(ids[:min(len(ids), mostRemembered)], "\n")))
}

// OpenedByShell returns the ids of the sessions that the shell has opened in a root, the newest first.
// Some may be gone.
func (s *Store) OpenedByShell(root string) []string {
	text, _ := os.ReadFile(s.path("shell", shellList(root))) // it may have opened none
	return strings.Fields(string(text))
}
