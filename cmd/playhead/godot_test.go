package main

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/plugins/godot"
)

func TestAGodotReplayPassesWithNoDisplayUntilTheGameChanges(t *testing.T) {
	t.Setenv("DISPLAY", "")
	_, err := godot.Find(t.Context())
	if err = cmp.Or(err, godot.CheckDisplay()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	p := project{t, t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS("../../plugins/godot/demo")); err != nil {
		t.Fatal(err)
	}
	cmd := playhead(t, "--root", p.dir, "--backends", "godot", "--no-viewer")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	a := &mcpAgent{session, t, p.dir, cmd.Process.Pid}
	for got := a.call("game_boot", arguments{"path": ".", "seed": 1}); got.json["state"] == "loading"; {
		got = a.call("game_screen", nil)
	}
	a.call("game_step", arguments{"mouse": arguments{"on": "Start", "buttons": 1}})
	const chase = `$Comets.get_children().slice(0, 1).map(func(c): return "move_left" if c.position.x < $Player.position.x else "move_right")`
	a.call("game_step", arguments{"frames": 600, "pilot": chase, "until": "score == 1"}, `"reached":true`)
	if saved := a.call("game_save", arguments{"path": "catch.replay.json", "expect": []string{"score", "lives"}}); saved.json["game_changed"] != nil {
		t.Errorf("a replay in the project counts as a change to the game: %s", saved.text)
	}

	run := func(wantsOK bool, parts ...string) {
		t.Helper()
		output, err := playhead(t, "test", "--backends", "godot", "--coverage", filepath.Join(p.dir, "lcov.info"), filepath.Join(p.dir, "catch.replay.json")).CombinedOutput()
		if (err == nil) != wantsOK {
			t.Fatalf("%v: %s", err, output)
		}
		answer{text: string(output)}.check(t, false, parts)
	}
	run(true, "ok")
	answer{text: p.read("lcov.info")}.check(t, false, []string{"main.gd", "DA:33,1", "DA:37,0"})
	p.edit("main.gd", "score += 1", "score += 2")
	run(false, "FAIL", "score")
}
