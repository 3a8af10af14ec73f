//go:build unix

package child_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/playhead-dev/playhead/sdk/child"
)

func TestAProgramIsFoundAsItsUserNamesIt(t *testing.T) {
	home := t.TempDir()
	for name, mode := range map[string]os.FileMode{"bin/toy": 0o700, "opt/toy": 0o700, "Toy.app/Contents/MacOS/toy": 0o700, "download": 0o600} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700)
		if err := os.WriteFile(filepath.Join(home, name), nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/bin")
	for _, c := range []struct{ variable, place, want string }{
		{"", "toy", home + "/bin/toy"},
		{"", home + "/opt/toy", home + "/opt/toy"},
		{"", "opt/toy", "Toy was not found; install it, or set TOY_BIN to it"},
		{"opt/toy", "toy", home + "/opt/toy"},
		{"~/opt/toy", "toy", home + "/opt/toy"},
		{"~/Toy.app/", "toy", home + "/Toy.app/Contents/MacOS/toy"},
		{"./download", "toy", `TOY_BIN is "./download", which you may not run; make it executable, as with chmod +x`},
		{"./opt", "toy", `TOY_BIN is "./opt", which is no program; set it to the path of Toy`},
	} {
		t.Setenv("TOY_BIN", c.variable)
		got, err := child.Installed{Name: "Toy", Variable: "TOY_BIN", InApp: "toy", Places: []string{"absent", c.place}}.Find()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("with %q and %q: got %s, want %s", c.variable, c.place, got, c.want)
		}
	}
}
