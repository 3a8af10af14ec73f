//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/sdktest"
)

func TestPluginsAreFoundAndBadOnesStopNothingElse(t *testing.T) {
	t.Parallel()
	own, onPath, work := t.TempDir(), t.TempDir(), t.TempDir()
	good := sdktest.Build(t, "./starter")
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	script := func(folder, name, body string, mode os.FileMode) {
		must(os.WriteFile(filepath.Join(folder, pluginPrefix+name), []byte("#!/bin/sh\n"+body+"\n"), mode))
	}
	for _, link := range []string{own + "/playhead-plugin-starter", onPath + "/playhead-plugin-starter", onPath + "/playhead-plugin-alias"} {
		must(os.Symlink(good, link))
	}
	script(own, "broken", "echo no licence file >&2; exit 3", 0o700)
	script(own, "locked", "", 0o600)
	script(own, "old.bak", "touch "+work+"/ran", 0o700)
	script(onPath, "future", "echo '1|2|unix|"+work+"/socket|grpc'; read line", 0o700)
	script(onPath, "pico8", "touch "+work+"/ran", 0o700)
	script(onPath, "text", "", 0o600)
	script(work, "local", "touch "+work+"/ran", 0o700)
	command := func(args string) *exec.Cmd {
		cmd := within(work, playhead(t, strings.Fields(args)...))
		cmd.Env = append(cmd.Env, "PLAYHEAD_PLUGIN_DIR="+own, "PATH=.::"+onPath+":"+onPath+":"+os.Getenv("PATH"), "PICO8_MCP_VIEWER=0")
		return cmd
	}

	reasons := []string{
		"the broken plugin exited .exit status 3: no licence file. while starting",
		"the locked plugin could not be started: .*permission denied",
		"the old.bak plugin cannot have that name",
		"the future plugin speaks version 2 of the protocol, and this Playhead speaks 1",
		"the name pico8 is in use, so " + onPath + "/playhead-plugin-pico8 is left out",
		"the alias plugin could not be started: it calls itself .?\"starter",
	}
	list := expect(t, command("plugin list"), true, append(reasons, "^pico8 .* running +built in$", "^starter +0.1.0 +running +"+own)...)
	if rows := strings.Count(list, " running ") + strings.Count(list, " failed "); rows != len(builtins())+1+len(reasons) {
		t.Errorf("%d plugins were found:\n%s", rows, list)
	}
	findings := []string{"^ok +plugin +starter 0.1.0"}
	for _, reason := range reasons {
		findings = append(findings, "^FAIL +plugin +"+reason)
	}
	expect(t, command("doctor --backends starter,broken,locked,old.bak,future,pico8,alias"), false, findings...)
	expect(t, command("plugin list --backends local"), false, `there is no backend named "local"; choose from: pico8, .*okinawa, broken,`)
	expect(t, command("plugin list --plugin-dir missing"), false, "the plugin folder missing is not a folder")
	expect(t, command("plugin check "+onPath+"/playhead-plugin-alias"), false, "^FAIL +start .*name its file playhead-plugin-starter")

	a := agentOf(t, command(""))
	a.call("playhead_status", arguments{}, `{"name":"broken","version":"","state":"failed","restarts":0,"error":"the broken plugin exited`)
	a.call("starter_boot", arguments{"level_path": "demo"})
	a.call("pico8_boot", arguments{"cart_path": "demo"})
	if _, err := os.Stat(filepath.Join(work, "ran")); err == nil {
		t.Error("a program ran that is not a plugin to be used")
	}
}

func TestTheConfigFolderHoldsPlugins(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	config, _ := os.UserConfigDir()
	path := filepath.Join(config, "playhead", "plugins", "playhead-plugin-mine")
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	if plugins, err := (&hostFlags{Backends: []string{" mine", ""}}).chosenPlugins(); len(plugins) != 1 || plugins[0].Path != path {
		t.Errorf("got %v, %v", plugins, err)
	}
}
