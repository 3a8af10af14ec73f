package cart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// project makes a folder with a cart's folder, "game", inside it.
func project(t *testing.T) (root string, files Files) {
	root = t.TempDir()
	for name, size := range map[string]int{
		"game/data.bin": 1, "game/sub/notes": 1, "game/full.lua": MaxFileSize, "game/over.lua": MaxFileSize + 1,
		"lib.lua": 1, "lib.TXT": 1, "lib.p8l": 1, "lib.p8.png": 1,
		"secret": 1, "secret.png": 1, "lua.env": 1, "lib.lua.env": 1, "game2/secret": 1,
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, make([]byte, size), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root, Disk(filepath.Join(root, "game"))
}

func checkReads(t *testing.T, files Files, root string, wants map[string]error) {
	t.Helper()
	for name, want := range wants {
		if data, err := files.ReadFile(filepath.Join(root, name)); !errors.Is(err, want) || (len(data) > 0) != (want == nil) {
			t.Errorf("%s: got %d bytes and %v, want %v", name, len(data), err, want)
		}
	}
}

func TestDisk(t *testing.T) {
	root, files := project(t)
	checkReads(t, files, root, map[string]error{
		"game/data.bin": nil, "game/sub/notes": nil, "game/full.lua": nil,
		"lib.lua": nil, "lib.TXT": nil, "lib.p8l": nil, "lib.p8.png": nil,
		"secret": errOutside, "secret.png": errOutside, "lua.env": errOutside, "lib.lua.env": errOutside,
		"game2/secret": errOutside, "gone.env": errOutside,
		"game/over.lua": errTooLarge, "game/sub": errFolder, "game": errFolder,
		"game/gone": fs.ErrNotExist, "gone.lua": fs.ErrNotExist, "game/data.bin/a.p8": fs.ErrNotExist,
	})
}

func TestDiskJudgesALinkByItsTarget(t *testing.T) {
	root, files := project(t)
	for link, target := range map[string]string{"game/leak.lua": "secret", "game/up": ".", "game/lib": "lib.lua", "alias": "game"} {
		if err := os.Symlink(filepath.Join(root, target), filepath.Join(root, link)); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	checkReads(t, files, root, map[string]error{"game/leak.lua": errOutside, "game/up/secret": errOutside, "game/lib": nil})
	checkReads(t, Disk(filepath.Join(root, "alias")), root, map[string]error{"alias/data.bin": nil})
}
