package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Variable names the browser's program, in place of the search.
const Variable = "PLAYHEAD_CHROME"

// Find returns the path of a browser.
func Find() (string, error) {
	if named := os.Getenv(Variable); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("%s is %q, which is no program; set it to the path of Chrome, Chromium or Edge", Variable, named)
		}
		return path, nil
	}
	for _, name := range usualPlaces() {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no browser was found; install Chrome, Chromium (apt install chromium) or Edge, or set " + Variable + " to its path")
}

func usualPlaces() []string {
	places := []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "microsoft-edge", "msedge"}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			program := filepath.Join("/Applications", app+".app", "Contents/MacOS", app)
			places = append(places, program, filepath.Join(os.Getenv("HOME"), program))
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				places = append(places, filepath.Join(os.Getenv(folder), program))
			}
		}
	default:
		places = append(places, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge")
	}
	return places
}
