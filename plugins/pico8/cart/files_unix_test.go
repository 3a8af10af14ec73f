//go:build unix

package cart

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestDiskRefusesAPipe(t *testing.T) {
	root, files := project(t)
	if err := syscall.Mkfifo(filepath.Join(root, "game/pipe.lua"), 0o600); err != nil {
		t.Fatal(err)
	}
	checkReads(t, files, root, map[string]error{"game/pipe.lua": errNotRegular})
}
