package wire

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// RenderTimeout is how long an app lets a call wait for a frame.
const RenderTimeout = 5 * time.Second

// ScreenshotArgs are the arguments of [Screenshot].
type ScreenshotArgs struct {
	Path string `json:"path" default:"okinawa-screenshot.png" doc:"A .png file under the root."`
}

func (a ScreenshotArgs) check() error {
	if !strings.EqualFold(filepath.Ext(a.Path), ".png") {
		return tool.BadArguments("path must end in .png, not %q", a.Path)
	}
	return nil
}

// Target is the file to write, or the reason why it may not be written.
func (a ScreenshotArgs) Target(call *tool.Call) (string, error) {
	path, err := call.PathInRoot(a.Path)
	if err != nil {
		return "", err
	}
	return path, tool.CheckWritable(path)
}

// Hold is how long keys stay down.
type Hold struct {
	DurationMS int `json:"duration_ms" default:"120" min:"0" max:"60000" doc:"How long to hold; at least one frame."`
}

// Duration is the hold as a time.
func (h Hold) Duration() time.Duration { return time.Duration(h.DurationMS) * time.Millisecond }

// TimeLimit lets a long hold outlast an ordinary call.
func (h Hold) TimeLimit() time.Duration { return h.Duration() + 2*RenderTimeout }

// PressKeyArgs are the arguments of [PressKey].
type PressKeyArgs struct {
	Key string `json:"key" required:"true" help:"a letter, digit, space, up, down, left, right, escape, enter, tab, backspace, grave, period or minus" doc:"In any letter case; also esc, return, backtick, . and -."`
	Hold
}

// PressKeysArgs are the arguments of [PressKeys].
type PressKeysArgs struct {
	Keys []string `json:"keys" required:"true" min:"1" max:"32" doc:"Named as for press_key."`
	Hold
}

// MouseArgs are the arguments of [Mouse].
type MouseArgs struct {
	Action  string   `json:"action" required:"true" enum:"move,click,drag,wheel"`
	X       *float64 `json:"x,omitzero" doc:"Where to act, or where a drag starts."`
	Y       *float64 `json:"y,omitzero"`
	DX      *float64 `json:"dx,omitzero" help:"relative, in place of x or to_x"`
	DY      *float64 `json:"dy,omitzero"`
	ToX     *float64 `json:"to_x,omitzero" help:"where a drag ends"`
	ToY     *float64 `json:"to_y,omitzero"`
	Steps   int      `json:"steps,omitzero" min:"1" max:"600" help:"frames that a drag takes" doc:"An inapp game takes 12 unless told."`
	Button  string   `json:"button,omitzero" enum:"left,right,middle" doc:"Left unless told."`
	Notches *float64 `json:"notches,omitzero" help:"of the wheel; negative scrolls down"`
}

// IsRelative reports whether dx or dy was given.
func (a MouseArgs) IsRelative() bool { return a.DX != nil || a.DY != nil }

func (a MouseArgs) check() error {
	switch drag := a.Action == "drag"; {
	case (a.X == nil) != (a.Y == nil):
		return tool.BadArguments("give both x and y, or neither")
	case (a.ToX == nil) != (a.ToY == nil):
		return tool.BadArguments("give both to_x and to_y, or neither")
	case drag && (a.ToX != nil) == a.IsRelative():
		return tool.BadArguments("a drag needs one end: to_x and to_y, or dx and dy")
	case !drag && a.ToX != nil:
		return tool.BadArguments("to_x and to_y are for a drag; to %s, give x and y", a.Action)
	case !drag && a.X != nil && a.IsRelative():
		return tool.BadArguments("give x and y, or dx and dy, not both")
	case a.Action == "move" && a.X == nil && !a.IsRelative():
		return tool.BadArguments("a move needs x and y, or dx and dy")
	case (a.Action == "wheel") != (a.Notches != nil):
		return tool.BadArguments("notches and the action wheel go together; negative notches scroll down")
	}
	return nil
}

// ViewArgs are the arguments of [View], and its result.
type ViewArgs struct {
	Camera   string   `json:"camera,omitzero" help:"one of get_state's cameras"`
	X        *float64 `json:"x,omitzero"`
	Y        *float64 `json:"y,omitzero"`
	Z        *float64 `json:"z,omitzero"`
	Yaw      *float64 `json:"yaw_deg,omitzero" doc:"The compass facing."`
	Pitch    *float64 `json:"pitch_deg,omitzero" help:"negative looks down"`
	Distance *float64 `json:"distance,omitzero" doc:"How far back an orbit camera is, or how high another."`
}

// SetItemVisibleArgs are the arguments of [SetItemVisible].
type SetItemVisibleArgs struct {
	Name    string `json:"name" required:"true"`
	Visible bool   `json:"visible" required:"true"`
	Prefix  bool   `json:"prefix,omitzero" default:"false" help:"every item whose name starts so"`
}

// ConsoleArgs are the arguments of [Console].
type ConsoleArgs struct {
	Line string `json:"line,omitzero"`
}

func (a ConsoleArgs) check() error {
	if strings.ContainsAny(strings.TrimSpace(a.Line), "\r\n") {
		return tool.BadArguments("line must be one line; make a call for each")
	}
	return nil
}

// ConfigArgs are the arguments of [Config].
type ConfigArgs struct {
	Key    string  `json:"key,omitzero"`
	Value  *string `json:"value,omitzero" scalar:"true" doc:"Converted to the key's type."`
	Prefix string  `json:"prefix,omitzero" help:"list only the keys that start so"`
}

func (a ConfigArgs) check() error {
	switch {
	case a.Key == "" && a.Value != nil:
		return tool.BadArguments("value needs the key to write it to")
	case a.Key != "" && a.Prefix != "":
		return tool.BadArguments("give key or prefix, not both")
	}
	return nil
}

// PerformanceArgs are the arguments of [GetPerformance].
type PerformanceArgs struct {
	Samples bool `json:"samples,omitzero" default:"false" help:"add each frame's time" doc:"As samples_ms, oldest first."`
	Reset   bool `json:"reset,omitzero" default:"false" help:"forget the frames so far (inapp games only)"`
}

// InputArgs are the arguments of [Input].
type InputArgs struct {
	Enabled *bool    `json:"enabled,omitzero" help:"false blocks the person's input"`
	Seconds *float64 `json:"seconds,omitzero" min:"0" max:"3600" help:"until the block expires; default 300" doc:"0 has no deadline."`
}

// Blocks reports whether the call takes the person's input away.
func (a InputArgs) Blocks() bool { return a.Enabled != nil && !*a.Enabled }

// Duration is how long a block lasts, or zero if it has no deadline.
func (a InputArgs) Duration() time.Duration {
	if a.Seconds == nil {
		return 300 * time.Second
	}
	return time.Duration(*a.Seconds * float64(time.Second))
}

func (a InputArgs) check() error {
	switch {
	case a.Seconds != nil && a.Enabled == nil:
		return tool.BadArguments("seconds is how long a block lasts; give enabled: false with it")
	case a.Seconds != nil && *a.Seconds > 0 && *a.Seconds < 1:
		return tool.BadArguments("seconds must be from 1 to 3600, or 0 for no deadline, not %v", *a.Seconds)
	}
	return nil
}
