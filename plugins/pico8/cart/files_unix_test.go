//go:build unix

package cart

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestDiskRefusesAPipe(t *testing.T) {
	root := project(t, memory{"game/a.p8": ""})
	if err := syscall.Mkfifo(filepath.Join(root, "game/pipe.lua"), 0o600); err != nil {
		t.Fatal(err)
	}
	checkReads(t, root, "game/a.p8", map[string]error{"game/pipe.lua": errNotRegular})
}
