package godot

import (
	"embed"
	"io/fs"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

//go:embed demo
var demoFiles embed.FS

// The ways of drawing.
const (
	drawAuto = "auto"
	drawAll  = "all"
	drawNone = "none"
)

// Options are what a game boots with. A replay records them.
type Options struct {
	Scene    string   `json:"scene,omitempty" help:"one to boot in place of the main scene"`
	Args     []string `json:"args,omitempty" max:"64" help:"for OS.get_cmdline_user_args"`
	Draw     string   `json:"draw,omitempty" enum:"auto,all,none"`
	Width    int      `json:"width,omitempty" min:"16" max:"8192" help:"the window's"`
	Height   int      `json:"height,omitempty" min:"16" max:"8192"`
	Renderer string   `json:"renderer,omitempty" enum:"gl_compatibility,mobile,forward_plus"`
	Locale   string   `json:"locale,omitempty"`
	Offline  bool     `json:"offline,omitempty" help:"every HTTPRequest fails"`
	Version  string   `json:"version,omitempty" help:"the Godot that is expected"`
}

const instructions = `Expressions are GDScript in the current scene: $Player.position.x, %Health, score (a member of the scene's root), autoloads, lambdas. ` +
	`eval also runs statements. read with no names lists the tree. buttons are the project's input actions; mouse.on takes a node's path or a control's label. ` +
	`why takes such a path, or a pixel. screen can show "collisions". Options: scene, args, width and height (the window's), draw ("all" paints every frame; "none" is headless).`

// Backend returns the plugin.
func Backend() *sdk.Backend { return lockstep.New(Engine()).Plugin() }

// Engine declares Godot.
func Engine() game.Engine {
	demo, _ := fs.Sub(demoFiles, "demo") // the name is valid
	return game.Engine{
		Name: "godot", Language: "GDScript", CountsFromZero: true, MapsKeys: true, Instructions: instructions,
		Claims:  []string{"*/" + settingsFile, settingsFile, "*.tscn"},
		Options: &Options{},
		Features: game.Expressions | game.Edits | game.Writes | game.Profiles | game.Breakpoints | game.Coverage | game.Views |
			game.Devices&^game.SecondPlayer,
		Samples: map[string]game.Sample{"demo": {FileName: settingsFile, FS: demo}},
		Start:   start, RunsAsUser: true, Project: projectFolder, Footprint: displayFootprint,
	}
}
