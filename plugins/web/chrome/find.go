package chrome

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/playhead-dev/playhead/sdk/child"
)

// Variable names the browser's program, in place of the search.
const Variable = "PLAYHEAD_CHROME"

// Find returns the path of a browser.
func Find() (string, error) {
	return child.Installed{Name: "Chrome, Chromium or Edge", Advice: "install one (apt install chromium)", Variable: Variable, Places: usualPlaces()}.Find()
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
