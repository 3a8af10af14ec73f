package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/demo"
)

// hideInstalledPlugins keeps a developer's own plugins out of the tests.
func hideInstalledPlugins() {
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		plugins, _ := filepath.Glob(filepath.Join(folder, pluginPrefix+"*"))
		return plugins != nil
	})
	os.Setenv("PATH", strings.Join(folders, string(filepath.ListSeparator)))
}

// expect runs a command, whose output must match each of the patterns.
func expect(t *testing.T, cmd *exec.Cmd, ok bool, patterns ...string) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if (err == nil) != ok || slices.ContainsFunc(patterns, func(p string) bool { return !regexp.MustCompile("(?m)" + p).Match(output) }) {
		t.Fatalf("%v: %v\n%s\nwant success %v and %q", cmd.Args[1:], err, output, ok, patterns)
	}
	return string(output)
}

func within(folder string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = folder
	return cmd
}

func agentOf(t *testing.T, cmd *exec.Cmd) *mcpAgent {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &mcpAgent{session, t, cmd.Dir, cmd.Process.Pid}
}

func TestANewPluginWorksFromTheStart(t *testing.T) {
	if raceDetector {
		t.Skip("what this builds and runs has no race detector")
	}
	t.Parallel()
	checkout, _ := filepath.Abs("../..")
	work := t.TempDir()
	folder := filepath.Join(work, "maze")
	create := playhead(t, "plugin", "new", "maze", "--sdk", checkout)
	create.Env = os.Environ() // with the user's own caches of Go
	expect(t, within(work, create), true, "^Wrote the plugin maze")
	if module, _ := os.ReadFile(filepath.Join(folder, "go.mod")); strings.Count(string(module), "\n") > 50 {
		t.Errorf("go.mod has more than the plugin needs:\n%s", module)
	}
	expect(t, within(folder, exec.Command("go", "test")), true, "^ok .*playhead-plugin-maze")
	expect(t, within(folder, exec.Command("go", "build")), true)
	expect(t, within(folder, playhead(t, "plugin", "check", "maze", "--plugin-dir", ".")), true, "^ok +determinism", "^ok +restore")
	expect(t, within(folder, playhead(t, "plugin", "check", "maze", "--plugin-dir", ".", "--game", "go.mod")), false,
		"^FAIL +cancellation .* the level has 0 of @", "^FAIL +frames +as for cancellation")

	a := agentOf(t, within(work, playhead(t, "--plugin-dir", "maze", "--backends", "maze", "--no-viewer")))
	a.write("level.txt", "\uFEFF@.*\r\n#*#")
	a.call("maze_boot", arguments{"level_path": "level.txt"})
	a.call("maze_step", arguments{"buttons": "right", "frames": 9, "until": "coins < 2"}, `"frame":2,`, `"log":["coin at 2,0"]`)
	a.call("maze_play", arguments{"steps": []arguments{{"buttons": "left"}, {"buttons": "down"}}}, `"state":"ended"`)
	a.call("maze_trace", arguments{"watch": "coins"}, `{"frame":4,"values":{"coins":0}}`)
	a.call("maze_save", arguments{"path": "won.replay.json", "expect": "coins"})
	expect(t, within(work, playhead(t, "--plugin-dir", "maze", "test", "won.replay.json")), true, "1 passed")
}

func TestPluginNewRefusals(t *testing.T) {
	t.Parallel()
	work := t.TempDir()
	if err := os.Mkdir(filepath.Join(work, "mine"), 0o700); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"My-Game": `"My-Game" cannot name a plugin`, "../up": "cannot name a plugin", strings.Repeat("a", 20): "at most 19 in all",
		"pico8": "the name pico8 is in use", "playhead": "the name playhead is in use",
		"mine": "mine is there already", "maze --sdk mine": "--sdk mine is not a checkout of Playhead",
	} {
		expect(t, within(work, playhead(t, strings.Fields("plugin new "+args)...)), false, want)
	}
	if files, _ := os.ReadDir(work); len(files) != 1 {
		t.Errorf("the refusals left %v", files)
	}
}

func TestBuiltinPluginsPassTheirChecks(t *testing.T) {
	if raceDetector {
		t.Skip("the checks would not see a plugin's reports of races, and only be slow")
	}
	t.Parallel()
	app, err := demo.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	for args, passes := range map[string]int{
		"pico8": 13, "okinawa": 6,
		// An app that outlives the plugin can be restored.
		"okinawa --open connect": 6,
	} {
		check := playhead(t, strings.Fields("plugin check "+args)...)
		check.Env = append(check.Env, "OKINAWA_URL="+app.URL)
		if output := expect(t, check, true); strings.Count("\n"+output, "\nok ") != passes {
			t.Errorf("want %d checks of %s to apply:\n%s", passes, args, output)
		} else if args != "okinawa" && !strings.Contains(output, "ok    restore") {
			t.Errorf("%s was not restored:\n%s", args, output)
		}
	}
	expect(t, playhead(t, "plugin", "check", "unheard"), false, "unheard is neither a program, a folder with a playhead-bridge.json, nor a name")
	expect(t, playhead(t, "plugin", "check", "pico8", "--slow", "step frames=9"), false, "step frames=9 is not a call")
}
