package godot

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
)

// BinaryVariable names the program.
const BinaryVariable = "GODOT_BIN"

// leastMinor is that of the first Godot 4 whose scripts can catch errors and read a stack.
const leastMinor = 5

// Binary is a Godot that the bridge can run in.
type Binary struct {
	Path string
	// Version is as "4.6.3", and build all that the program says of itself.
	Version, build string
}

func (b Binary) runsCSharp() bool { return strings.Contains(b.build, ".mono") }

// binaries has each program that has been asked its version, by its path and its time.
var binaries sync.Map

// Find returns the user's Godot.
func Find(ctx context.Context) (Binary, error) {
	path, err := locate()
	if err != nil {
		return Binary{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Binary{}, err
	}
	key := fmt.Sprint(path, info.ModTime())
	if known, ok := binaries.Load(key); ok {
		return known.(Binary), nil
	}
	binary, err := identify(ctx, path)
	if err == nil {
		binaries.Store(key, binary)
	}
	return binary, err
}

func locate() (string, error) {
	return child.Installed{
		Name: fmt.Sprintf("Godot 4.%d or later", leastMinor), Advice: "install it from godotengine.org", Variable: BinaryVariable, InApp: "Godot",
		Places: append([]string{"godot4", "godot", "godot-mono", "Godot"}, usualPlaces()...),
	}.Find()
}

func usualPlaces() (paths []string) {
	const inApp = "/Godot*.app/Contents/MacOS/Godot"
	home, _ := os.UserHomeDir() // without one, those patterns match nothing
	patterns := map[string][]string{
		"darwin":  {"/Applications" + inApp, home + "/Applications" + inApp, home + "/Library/Application Support/Steam/steamapps/common/Godot Engine" + inApp},
		"linux":   {home + "/.local/share/Steam/steamapps/common/Godot Engine/godot.x11.opt.tools.64"},
		"windows": {os.Getenv("LOCALAPPDATA") + `\Microsoft\WinGet\Packages\GodotEngine*\Godot_v4*64.exe`, os.Getenv("ProgramFiles(x86)") + `\Steam\steamapps\common\Godot Engine\godot*.exe`},
	}
	for _, pattern := range patterns[runtime.GOOS] {
		found, _ := filepath.Glob(pattern) // a home with a bracket in its name has none
		paths = append(paths, found...)
	}
	return paths
}

var versionLine = regexp.MustCompile(`(?m)^((\d+)\.(\d+)(?:\.\d+)?)\.[a-z]\S*`)

func identify(ctx context.Context, path string) (Binary, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	said, _ := exec.CommandContext(ctx, path, "--version").CombinedOutput() // Godot 3 exits with 255
	found := versionLine.FindStringSubmatch(string(said))
	if found == nil {
		return Binary{}, fmt.Errorf("%s --version printed %.100q, so it is no Godot; set %s to Godot 4.%d or later", path, said, BinaryVariable, leastMinor)
	}
	if minor, _ := strconv.Atoi(found[3]); found[2] != "4" || minor < leastMinor {
		return Binary{}, fmt.Errorf("%s is Godot %s; set %s to Godot 4.%d or a later 4", path, found[1], BinaryVariable, leastMinor)
	}
	return Binary{path, found[1], found[0]}, nil
}

// command runs Godot with a home of its own for user:// and the editor's settings.
func (b Binary) command(home string, args ...string) *exec.Cmd {
	cmd := exec.Command(b.Path, args...)
	cmd.Dir = home
	cmd.Env = append(os.Environ(), "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "APPDATA="+home, "GODOT_SILENCE_ROOT_WARNING=1",
		"SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT=0x0000/0x0000") // the person's gamepad is not the game's
	if runtime.GOOS == "darwin" {
		cmd.Env = append(cmd.Env, "HOME="+home)
	}
	return cmd
}
