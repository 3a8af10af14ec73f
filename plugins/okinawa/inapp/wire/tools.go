package wire

import "github.com/playhead-dev/playhead/sdk/tool"

// Tool declares one of the thirteen tools, whose arguments are an A.
type Tool[A any] struct {
	tool.Spec
}

// Check makes the checks on args that a schema cannot express.
func (Tool[A]) Check(args A) error {
	if checked, ok := any(args).(interface{ check() error }); ok {
		return checked.check()
	}
	return nil
}

var standard = map[string]bool{}

// IsStandard reports whether name is one of the thirteen tools.
func IsStandard(name string) bool { return standard[name] }

func declare[A any](spec tool.Spec) Tool[A] {
	standard[spec.Name] = true
	return Tool[A]{spec}
}

// The thirteen tools. Each Doc gives the result as the plugin returns it.
var (
	ViewFrame = declare[struct{}](tool.Spec{
		Name:        "view_frame",
		Description: "See the live app's frame. A position in the image, times scale, is the one to give the mouse.",
		Doc:         "Returns `{width, height, scale}` and the picture. `scale` is 1 unless the frame is over 1,280 pixels wide.",
		ReadOnly:    true,
	})
	Screenshot = declare[ScreenshotArgs](tool.Spec{
		Name:        "screenshot",
		Description: "Write the frame to a PNG file at full size, for a person.",
		Doc:         "Returns `{path, width, height}`. It replaces only a file that Playhead wrote.",
	})
	PressKey = declare[PressKeyArgs](tool.Spec{
		Name:        "press_key",
		Description: "Hold a key, release it, and return the camera's pose.",
		Doc:         "Returns `{position, rotation_deg}`. `grave` toggles the console; while that is open, keys type into its line.",
	})
	PressKeys = declare[PressKeysArgs](tool.Spec{
		Name:        "press_keys",
		Description: "Hold several keys together, release them, and return the camera's pose.",
		Doc:         "Returns `{position, rotation_deg}`.",
	})
	Mouse = declare[MouseArgs](tool.Spec{
		Name:        "mouse",
		Description: "Move, click, drag or scroll. Positions are full-size pixels from the top left; without x and y, where the pointer is.",
		Doc: "Returns the pointer's state. A click holds its button for four frames, and a drag moves one step a frame. " +
			"The pointer goes quiet two seconds after the last call, and at once when the person moves the mouse.",
	})
	View = declare[ViewArgs](tool.Spec{
		Name:        "view",
		Description: "Set the viewpoint: the camera, and the avatar's x, y, z. An omitted field keeps its value. get_state's view can be passed back.",
		Doc:         "Returns the resulting view. Only an orbit camera takes `yaw_deg` and `pitch_deg`.",
	})
	SetItemVisible = declare[SetItemVisibleArgs](tool.Spec{
		Name:        "set_item_visible",
		Description: "Show or hide scene items by name, to isolate geometry.",
		Doc:         "Returns `{changed}`, the number of items set. An unknown exact name is an error.",
	})
	Console = declare[ConsoleArgs](tool.Spec{
		Name:        "console",
		Description: "Run one line in the app's console and return what it printed. Without line, list the commands.",
		Doc:         "Returns `{line, output}`, or `{commands}`. The console stays open or closed, as it was.",
		Destructive: true,
	})
	Config = declare[ConfigArgs](tool.Spec{
		Name:        "config",
		Description: "Read a config key, or write it with value. Without key, list the keys.",
		Doc:         "Returns `{key, value}`, or `{keys}`. A write keeps the key's type.",
	})
	GetPerformance = declare[PerformanceArgs](tool.Spec{
		Name:        "get_performance",
		Description: "Frame-time statistics of the recent frames. Under vsync, compare draw_ms, from the same view.",
		Doc: "Returns `count`; `frame_ms`, `fps` and `draw_ms`, each `{min, max, mean, median}`; `hitching`; `p95` and `p99` of the frame times; " +
			"`vsync_quantised`; `view`; and `viewer_captures` when the viewer took pictures among those frames.",
		ReadOnly: true,
	})
	Input = declare[InputArgs](tool.Spec{
		Name:        "input",
		Description: "Hide the person's keyboard and mouse from the app while you measure, or give them back. Without arguments, report.",
		Doc:         "Returns the gate's state; from an `inapp` game, `{enabled, seconds_left, device}`. The person can end any block with ctrl+shift+k.",
	})
	GetState = declare[struct{}](tool.Spec{
		Name:        "get_state",
		Description: "The view, cameras, pose, fps, window size, memory, input gate and the game's own state.",
		Doc:         "Returns `view`, `cameras`, `position`, `rotation_deg`, `fps`, `scene`, `window`, `memory`, `input`, and whatever the game adds.",
		ReadOnly:    true,
	})
	Quit = declare[struct{}](tool.Spec{
		Name:        "quit",
		Description: "Close the app, as its close button does.",
		Doc:         "The app replies first. The session stays, and works again when the app is back.",
		Destructive: true,
	})
)
