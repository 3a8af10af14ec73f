package official

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// BinaryVariable is the environment variable that names the binary.
const BinaryVariable = "PICO8_BIN"

// Find returns the path of PICO-8: the one in [BinaryVariable], else the one on PATH, else one in a
// usual place.
func Find() (string, error) {
	if named := os.Getenv(BinaryVariable); named != "" {
		if filepath.Ext(filepath.Clean(named)) == ".app" {
			named = filepath.Join(named, insideApp)
		}
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("%s is no program that can be run (%w); set it to the path of PICO-8's executable", BinaryVariable, err)
		}
		return filepath.Abs(path)
	}
	home, _ := os.UserHomeDir() // without one, its places are left out
	for _, place := range append([]string{"pico8"}, usualPlaces(runtime.GOOS, home, os.Getenv)...) {
		if path, err := exec.LookPath(place); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("PICO-8 is not on PATH or in its usual places; set %s to the path of its executable", BinaryVariable)
}

const insideApp = "Contents/MacOS/pico8"

// usualPlaces are where the installer puts PICO-8, and where people unpack its archive.
func usualPlaces(system, home string, getenv func(string) string) (places []string) {
	add := func(root string, inside ...string) {
		for _, path := range inside {
			if root != "" {
				places = append(places, filepath.Join(root, path))
			}
		}
	}
	switch system {
	case "darwin":
		const app = "PICO-8.app/" + insideApp
		add("/Applications", app, "pico-8/"+app)
		add(home, "Applications/"+app, "Applications/pico-8/"+app, "pico-8/"+app, "Downloads/pico-8/"+app)
	case "windows":
		add(getenv("ProgramFiles(x86)"), "PICO-8/pico8.exe")
		add(getenv("ProgramFiles"), "PICO-8/pico8.exe")
		add(home, "pico-8/pico8.exe", "Downloads/pico-8/pico8.exe")
	default:
		add(home, "pico-8/pico8", "pico-8/pico8_64", ".local/bin/pico8", ".local/share/pico-8/pico8",
			".lexaloffle/pico-8/pico8", "Applications/pico-8/pico8", "Downloads/pico-8/pico8")
		add("/opt", "pico-8/pico8", "pico8/pico8")
		add("/usr", "local/bin/pico8", "share/pico-8/pico8")
	}
	return places
}
