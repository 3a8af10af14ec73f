package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// syncDelay is how long what has been written may wait to reach the disk itself. Only a crash of the
// whole machine can lose it meanwhile.
const syncDelay = time.Second

// statusSize is that of the status file, so that one write replaces it.
const statusSize = 48

// Session is a stored session that this process holds. It is safe for concurrent use.
type Session struct {
	ID    string
	store *Store
	lock  *flock.Flock

	mu          sync.Mutex
	log, status *os.File
	// size is that of the log's whole records.
	size int64
	// unwritten are the entries that the disk has refused so far, and replaces says that they start the log anew.
	unwritten [][]byte
	replaces  bool
	fault     error
	// unsynced are the blobs that have been written since the last sync, and syncing is set while one is due.
	unsynced []string
	syncing  *time.Timer
	isClosed bool
}

func (s *Session) path(parts ...string) string {
	return s.store.path(append([]string{"sessions", s.ID}, parts...)...)
}

// Opened is what a session held when it was resumed.
type Opened struct {
	About
	Entries [][]byte
	// Damage, unless it is nil, says that more than a torn last record was lost.
	Damage error
}

// Resume holds a stored session, and reads it. The error may be a [*HeldError] or a [*NewerError], or
// match [fs.ErrNotExist].
func (s *Store) Resume(id string, holder Holder) (_ *Session, opened Opened, err error) {
	if opened.About, err = s.About(id); err != nil {
		return nil, opened, err
	}
	session, err := s.hold(id, holder)
	if err != nil {
		return nil, opened, err
	}
	if err = session.read(&opened); err == nil {
		_, err = s.readAbout(id) // it may have been removed as we waited
	}
	if err != nil {
		session.Close()
		return nil, opened, err
	}
	session.touch()
	return session, opened, nil
}

func (s *Session) read(opened *Opened) error {
	content, err := os.ReadFile(s.path("log"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var isDamaged bool
	if opened.Entries, s.size, isDamaged = s.decode(content); isDamaged {
		kept := s.path("log.damaged")
		opened.Damage = fmt.Errorf("its log is damaged, so it opened with only its first %d of %d bytes; all of them are kept as %s", s.size, len(content), kept)
		return writeWhole(kept, content)
	}
	return nil
}

// Record adds entries, all or none, or with replaces puts them in the place of all before. When the disk
// refuses, they are kept for the next try, and [Session.Fault] says so.
func (s *Session) Record(entries [][]byte, replaces bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if replaces {
		s.unwritten, s.replaces = nil, true
	}
	s.unwritten = append(s.unwritten, entries...)
	s.flush()
}

// Fault returns why the session is not all on disk, or nil. It first tries again.
func (s *Session) Fault() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault != nil {
		s.flush()
	}
	return s.fault
}

func (s *Session) flush() {
	if s.isClosed {
		return
	}
	record, blobs, err := s.encode(s.unwritten)
	if err == nil && s.replaces && s.size > 0 {
		err = s.replace(record, blobs)
	} else if err == nil {
		err = s.append(record)
	}
	if s.fault = err; err != nil {
		return
	}
	if s.unwritten, s.replaces = s.unwritten[:0], false; s.syncing == nil {
		s.syncing = time.AfterFunc(syncDelay, s.sync)
	}
}

// append writes over whatever follows the whole records, which is at most a torn one.
func (s *Session) append(record []byte) (err error) {
	if s.log == nil {
		if s.log, err = os.OpenFile(s.path("log"), os.O_WRONLY|os.O_CREATE, fileMode); err != nil {
			return err
		}
		_ = s.log.Truncate(s.size) // the write reports a file that cannot be changed
	}
	if _, err := s.log.WriteAt(record, s.size); err != nil {
		s.closeLog()
		return err
	}
	s.size += int64(len(record))
	return nil
}

// replace syncs before it renames, as a crash must not leave an empty log in the place of a whole one.
func (s *Session) replace(record []byte, blobs map[string]bool) error {
	s.closeLog()
	draft := s.path("log.new")
	err := os.WriteFile(draft, record, fileMode)
	if err == nil {
		syncFiles(append(s.unsynced, draft))
		s.unsynced, err = nil, os.Rename(draft, s.path("log"))
	}
	if err != nil {
		_ = os.Remove(draft)
		return err
	}
	s.size = int64(len(record))
	s.removeBlobs(blobs)
	return nil
}

func (s *Session) closeLog() {
	if s.log != nil {
		_ = s.log.Close() // each write has been checked
		s.log = nil
	}
}

// sync holds no lock while it waits for the disk.
func (s *Session) sync() {
	s.mu.Lock()
	paths := append(s.unsynced, s.path("about.json"), s.path("log"), s.path(), filepath.Dir(s.path()))
	s.unsynced, s.syncing = nil, nil
	s.mu.Unlock()
	syncFiles(paths)
}

func syncFiles(paths []string) {
	for _, path := range paths {
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil { // a folder
			file, err = os.Open(path)
		}
		if err == nil {
			_, _ = file.Sync(), file.Close() // there is no more that could be done
		}
	}
}

// SetStatus keeps how the session stands, for listing it. That is also its last use.
func (s *Session) SetStatus(frame int64, state string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status == nil && !s.isClosed {
		s.status, _ = os.OpenFile(s.path("status"), os.O_WRONLY|os.O_CREATE, fileMode) // a list can do without it
	}
	if s.status != nil {
		_, _ = s.status.WriteAt(fmt.Appendf(nil, "%-*s\n", statusSize-1, fmt.Sprintf("%d %.20s", frame, state)), 0)
	}
}

func (s *Session) touch() { _ = os.Chtimes(s.path("status"), time.Time{}, time.Now()) }

// Close lets the session sleep.
func (s *Session) Close() {
	s.touch()
	if s.closeFiles() {
		s.sync()
	}
	_ = s.lock.Close()
}

// closeFiles reports whether a sync was due.
func (s *Session) closeFiles() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closeLog(); s.status != nil {
		_ = s.status.Close()
	}
	s.status, s.isClosed = nil, true
	return s.syncing != nil && s.syncing.Stop()
}

// Remove deletes the session for good.
func (s *Session) Remove() {
	s.closeFiles()
	_ = os.Remove(s.path("about.json")) // from here on it is no session, and what is left gets pruned
	s.removeBlobs(nil)
	_ = s.lock.Close()
	_ = os.RemoveAll(s.path())
}

// Remove deletes a session that sleeps. The error is as that of [Store.Resume].
func (s *Store) Remove(id string) error {
	if _, err := s.About(id); err != nil {
		return err
	}
	session, err := s.hold(id, Holder{PID: os.Getpid()})
	if err == nil {
		session.Remove()
	}
	return err
}
