package child

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Installed is a program that the user has installed, such as an engine.
type Installed struct {
	// Name is what errors call it, and Advice says how to get it. Default: "install it".
	Name, Advice string
	// Variable, unless it is empty, is the one in the environment that may name it.
	Variable string
	// InApp, unless it is empty, is its name inside a macOS .app, which the variable may then name.
	InApp string
	// Places are names to look for on the PATH, and whole paths.
	Places []string
}

// Find returns the whole path of the program that the variable names, or else of the one in the first place.
func (p Installed) Find() (string, error) {
	if named := os.Getenv(p.Variable); named != "" {
		return p.findNamed(named)
	}
	for _, place := range p.Places {
		// A relative path would run whatever the project that is being played has put there.
		if found, err := exec.LookPath(place); err == nil && filepath.IsAbs(found) {
			return found, nil
		}
	}
	advice := cmp.Or(p.Advice, "install it")
	if p.Variable != "" {
		advice += ", or set " + p.Variable + " to it"
	}
	return "", fmt.Errorf("%s was not found; %s", p.Name, advice)
}

func (p Installed) findNamed(named string) (string, error) {
	path := tool.ExpandHome(named)
	if p.InApp != "" && filepath.Ext(filepath.Clean(path)) == ".app" {
		path = filepath.Join(path, "Contents", "MacOS", p.InApp)
	}
	found, err := exec.LookPath(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "", fmt.Errorf("%s is %q, which you may not run; make it executable, as with chmod +x", p.Variable, named)
	case err != nil:
		return "", fmt.Errorf("%s is %q, which is no program; set it to the path of %s", p.Variable, named, p.Name)
	}
	return filepath.Abs(found)
}
