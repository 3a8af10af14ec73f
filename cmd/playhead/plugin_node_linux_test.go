package main

import (
	"os"
	"testing"
)

func TestThePluginInJavaScript(t *testing.T) {
	const folder = "../../examples/node"
	if _, err := os.Stat(folder + "/node_modules"); err != nil {
		const reason = "this needs Node and the plugin's packages: run npm ci in examples/node"
		if os.Getenv("CI") != "" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	t.Parallel()
	expect(t, playhead(t, "plugin", "check", folder+"/playhead-plugin-life", "--slow", `step {"frames":1e9}`), true,
		"^ok +cancellation", "^ok +frames", "^ok +restore")

	a := agentOf(t, playhead(t, "--plugin-dir", folder, "--backends", "life", "--no-viewer"))
	a.call("life_boot", arguments{"seed": 7})
	whole := a.call("life_step", arguments{"frames": 30}, `"frame":30,`)
	a.call("life_boot", arguments{"seed": "7"}, `"session_id":"s2"`)
	a.call("life_step", arguments{"frames": 10})
	a.killPlugin()
	if parts := a.call("life_step", arguments{"frames": 20}, `"session_id":"s2","frame":30,`); len(whole.png) == 0 || string(parts.png) != string(whole.png) {
		t.Errorf("across a crash it gave %s, and without one %s", parts.text, whole.text)
	}
	a.fail("life_step", arguments{"frames": 0}, "bad arguments: frames must be an integer from 1 to 1000000000, not 0")
	a.call("life_shutdown", arguments{})
	a.call("life_step", arguments{}, `"session_id":"s1","frame":31,`)
}
