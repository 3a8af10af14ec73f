package web

import (
	"embed"
	"encoding/json"
	"io/fs"

	"github.com/playhead-dev/playhead/plugins/web/site"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

// Options are a browser game's boot arguments.
type Options struct {
	Width   int             `json:"width" default:"960" min:"64" max:"3840"`
	Height  int             `json:"height" default:"540" min:"64" max:"2160"`
	FPS     int             `json:"fps" default:"60" min:"1" max:"240"`
	Storage json.RawMessage `json:"storage,omitempty" doc:"What localStorage starts with: an object, whose values are stored as JSON unless they are strings."`
	Offline bool            `json:"offline" doc:"Every request to another origin fails."`
	Touch   bool            `json:"touch" doc:"The page is told that it has a touch screen."`
}

const instructions = `Expressions are JavaScript. They see globals, the variables of modules and closures by their source names, ` +
	`and the only object of a class as its name in lower case (gameManager); read with no names lists them. ` +
	`Input: keys, text, mouse (x and y, or on: a selector or label), touches, and a gamepad's buttons and axes. ` +
	`Options: width, height, fps, storage, offline, touch.`

const features = game.Expressions | game.Edits | game.Writes | game.Profiles | game.Breakpoints | game.Coverage |
	game.Mouse | game.Keyboard | game.Typing | game.MouseTargets | game.MouseCapture | game.Touch | game.Sticks

//go:embed demo/*.html demo/*.js
var demo embed.FS

// Backend returns the backend. Its games share one browser, which runs only while it is needed.
func Backend() *sdk.Backend { return lockstep.New(engine(&tabs{})).Plugin() }

func engine(tabs *tabs) game.Engine {
	demoFiles, _ := fs.Sub(demo, "demo") // it is embedded
	return game.Engine{
		Name: "web", Language: "JavaScript", CountsFromZero: true, Instructions: instructions,
		Claims:      []string{"*.html", "*.htm", "*/index.html", "http://"},
		Buttons:     padButtons,
		PlayButtons: []string{"left", "right", "up", "down", "space", "enter", "w", "a", "s", "d"},
		Options:     Options{},
		Features:    features,
		Samples:     map[string]game.Sample{"demo": {FileName: "index.html", FS: demoFiles}},
		Footprint:   400 << 20, // the browser's own processes, and its blank tabs
		Start:       tabs.start,
		Disk: func(gamePath string) func(string) ([]byte, error) {
			if game.IsURL(gamePath) {
				return site.ReadFromServer
			}
			return game.ReadRegularFile
		},
	}
}
