package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/love"
)

func skipWithout(t *testing.T, missing error) {
	t.Helper()
	if missing != nil && os.Getenv("CI") == "" {
		t.Skip(missing)
	}
	if raceDetector {
		t.Skip("the engine has no race detector, and the checks would only be slow")
	}
	t.Parallel()
}

func TestANewBridgeWorksFromTheStart(t *testing.T) {
	for lang, c := range map[string]struct{ program, script, pilot, failing, seeding string }{
		"python": {"python3", "bridge.py", `"right" if x < drop_x else "left"`, "def update(keys):\n  1 / 0", `random.seed(message["seed"])`},
		"js":     {"node", "bridge.mjs", `x < drop_x ? "right" : "left"`, "function update() {\n  null.x }", `let state = message.seed;`},
	} {
		t.Run(lang, func(t *testing.T) {
			_, missing := exec.LookPath(c.program)
			skipWithout(t, missing)
			work := t.TempDir()
			expect(t, within(work, playhead(t, "plugin", "new", "mine", "--lang", lang)), true, "^Wrote the bridge mine")
			if output := expect(t, within(work, playhead(t, "plugin", "check", "mine")), true); strings.Count(output, "ok  ") != 13 {
				t.Errorf("not every check applied:\n%s", output)
			}
			// The project that is being played has no say in which plugins there are.
			expect(t, within(work, playhead(t, "plugin", "list", "--backends", "mine")), false, `no backend named "mine"`)
			expect(t, within(work, playhead(t, "--plugin-dir", ".", "--backends", "mine", "doctor")), true, "^ok +mine +.*"+c.program)

			a := agentOf(t, within(work, playhead(t, "--plugin-dir", ".", "--backends", "mine", "--no-viewer")))
			a.call("game_boot", arguments{"path": "demo", "backend": "mine", "seed": 1})
			a.call("game_step", arguments{"frames": 900, "pilot": c.pilot, "until": "score"}, `"reached":true`, `"log":["caught 1"]`)
			a.call("game_save", arguments{"path": "caught.replay.json", "expect": "score"})
			a.fail("game_why", arguments{"value": "score"}, "game_trace")
			bad := "bad.mine." + strings.ReplaceAll(lang, "python", "py")
			a.write(bad, c.failing)
			a.call("game_boot", arguments{"path": bad})
			a.fail("game_step", nil, `"file":"`+bad+`","line":2,`)

			script := filepath.Join("mine", c.script)
			text, _ := os.ReadFile(filepath.Join(work, script))
			a.write(script, strings.Replace(string(text), c.seeding, map[string]string{"js": "let state = Date.now();"}[lang], 1))
			expect(t, within(work, playhead(t, "plugin", "check", "mine")), false, "^FAIL +determinism .*seed its random numbers")
			a.write("mine/playhead-bridge.json", "{\n,}")
			expect(t, within(work, playhead(t, "plugin", "check", "mine")), false, "playhead-bridge.json: line 2 is not JSON")
			expect(t, within(work, playhead(t, "--plugin-dir", ".", "plugin", "list")), true, "playhead-bridge.json: line 2 is not JSON")
		})
	}
}

func TestLoveIsABridgeLikeAnyOther(t *testing.T) {
	_, missing := love.Manifest().FindProgram()
	skipWithout(t, missing)
	folder, _ := filepath.Abs("../../plugins/love/engine")
	expect(t, playhead(t, "plugin", "check", folder), true, "^ok +determinism", "^ok +restore")

	a := agentOf(t, within(t.TempDir(), playhead(t, "--backends", "love", "--no-viewer")))
	a.write("main.lua", "local n = 0\nfunction love.update()\n  n = n + 1\n  if n > 99 then\n    n = 0\n  end\nend")
	a.call("game_boot", arguments{"path": "."}, `"backend":"love"`)
	a.call("game_step", arguments{"frames": 5})
	a.call("game_save", arguments{"path": "five.replay.json", "expect": "n"}, `"n":5`)
	expect(t, within(a.root, playhead(t, "test", "five.replay.json", "--coverage", "lines.info")), true, "1 passed")
	if lines, _ := os.ReadFile(filepath.Join(a.root, "lines.info")); !strings.Contains(string(lines), "DA:3,1\nDA:4,1\nDA:5,0\n") {
		t.Errorf("the coverage is\n%s", lines)
	}
}
