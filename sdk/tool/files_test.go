package tool

import (
	"bytes"
	"encoding/json"
	"image"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteFileReplacesOnlyItsOwn(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 3, 2))
	asPNG, _ := EncodePNG(picture)
	var asGIF bytes.Buffer
	_ = gif.Encode(&asGIF, picture, nil)

	for name, content := range map[string][]byte{
		"a.png": asPNG, "a.gif": asGIF.Bytes(), "a.json": []byte("{\n  \"steps\": []\n}\n"), "empty.json": []byte("{}"),
	} {
		folder := filepath.Join(t.TempDir(), "new")
		path := filepath.Join(folder, name)
		for range 2 {
			if err := WriteFile(path, content); err != nil {
				t.Fatal(err)
			}
		}
		written, _ := os.ReadFile(path)
		if _, _, err := image.Decode(bytes.NewReader(written)); err != nil && !json.Valid(written) {
			t.Errorf("%s is no longer readable: %v", name, err)
		}
		if again, _ := mark(written); !bytes.Equal(again, written) {
			t.Errorf("%s was marked twice", name)
		}

		for _, theirs := range [][]byte{content, {}, []byte(`{"note": {"generator": "playhead"}}`)} {
			_ = os.WriteFile(path, theirs, 0o644)
			err := WriteFile(path, content)
			if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "did not write it") || !bytes.Equal(kept, theirs) {
				t.Errorf("%s over %q: %v", name, theirs, err)
			}
		}
		if files, _ := os.ReadDir(folder); len(files) != 1 {
			t.Errorf("left behind: %v", files)
		}
	}
}

func TestJSONMarkerSurvivesAnEditor(t *testing.T) {
	marked, _ := mark([]byte("{\n  \"a\": 1\n}\n"))
	if want := "{\n  \"generator\": \"playhead\",\n  \"a\": 1\n}\n"; string(marked) != want {
		t.Errorf("got %q, want %q", marked, want)
	}
	path := filepath.Join(t.TempDir(), "a.json")
	_ = os.WriteFile(path, []byte("\uFEFF{\r\n\"a\":1,\r\n\"generator\":\"playhead\"}"), 0o644)
	if err := CheckWritable(path); err != nil {
		t.Error(err)
	}
	if err := CheckWritable(filepath.Dir(path)); err == nil {
		t.Error("a folder is writable")
	}
}

func TestPathInRoot(t *testing.T) {
	call, elsewhere := &Call{Root: t.TempDir()}, t.TempDir()
	cases := map[string]bool{
		"a.png": true, "new/a.png": true, "new/../a.png": true, filepath.Join(call.Root, "a.png"): true,
		"../a.png": false, filepath.Join(elsewhere, "a.png"): false,
	}
	if os.Symlink(elsewhere, filepath.Join(call.Root, "link")) == nil {
		cases["link/new/a.png"] = false
	}
	for path, inside := range cases {
		if full, err := call.PathInRoot(path); (err == nil) != inside || inside && full != call.Path(path) {
			t.Errorf("%s: %q, %v", path, full, err)
		}
	}
}

func TestAPathMayStartAtHome(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for given, want := range map[string]string{
		"~": home, "~/carts/a.p8": filepath.Join(home, "carts", "a.p8"),
		"~a.p8": filepath.Join(root, "~a.p8"), "./~/a.p8": filepath.Join(root, "~", "a.p8"),
	} {
		if got := (&Call{Root: root}).Path(given); got != want {
			t.Errorf("%s is %s, want %s", given, got, want)
		}
	}
}
