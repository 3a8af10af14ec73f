package official

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/playhead-dev/playhead/sdk/child"
)

// BinaryVariable is the environment variable that names the binary.
const BinaryVariable = "PICO8_BIN"

// Find returns the path of PICO-8: the one in [BinaryVariable], else the one on PATH, else one in a
// usual place.
func Find() (string, error) {
	home, _ := os.UserHomeDir() // without one, its places are left out
	return child.Installed{
		Name: "PICO-8", Advice: "put it on the PATH", Variable: BinaryVariable, InApp: "pico8",
		Places: append([]string{"pico8"}, usualPlaces(runtime.GOOS, home, os.Getenv)...),
	}.Find()
}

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
		const app = "PICO-8.app/Contents/MacOS/pico8"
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
