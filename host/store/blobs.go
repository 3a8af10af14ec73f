package store

import (
	"bytes"
	"os"
	"path/filepath"
)

// A session has each of its blobs in its own folder, so that removing it removes them. Where the file
// system allows, that is a hard link to another session's copy, which the store's folder "blobs" names.

func (s *Session) writeBlob(name string, content []byte) error {
	path := s.path("blobs", name)
	if holds(path, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	hints, err := s.store.Make("blobs")
	if err != nil {
		return err
	}
	hint := filepath.Join(hints, name)
	other, _ := os.ReadFile(hint) // mostly there is none
	if copied := s.store.path("sessions", string(other), "blobs", name); Number(string(other)) == 0 || !holds(copied, content) || os.Link(copied, path) != nil {
		if err := writeWhole(path, content); err != nil {
			return err
		}
	}
	s.unsynced = append(s.unsynced, path)
	_ = os.WriteFile(hint, []byte(s.ID), fileMode) // without it, the next session has a copy of its own
	return nil
}

func holds(path string, content []byte) bool {
	found, err := os.ReadFile(path)
	return err == nil && bytes.Equal(found, content)
}

// removeBlobs removes those of the session that are not to be kept.
func (s *Session) removeBlobs(kept map[string]bool) {
	blobs, _ := os.ReadDir(s.path("blobs")) // it may have none
	for _, blob := range blobs {
		if kept[blob.Name()] {
			continue
		}
		_ = os.Remove(s.path("blobs", blob.Name()))
		if hint := s.store.path("blobs", blob.Name()); holds(hint, []byte(s.ID)) {
			_ = os.Remove(hint)
		}
	}
}
