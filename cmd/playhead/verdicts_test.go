package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// counter wins at frame 200, and draws its count.
const counter = cartHeader + `x=0 mode="play"
function _update()
 x+=1
 if (x==200) mode="win"
 if (x==21) z=1
end
function _draw() cls() print(x) end
`

func bootCounter(t *testing.T, frames int) (*mcpAgent, project) {
	t.Parallel()
	a := startAgent(t)
	a.write("a.p8", counter)
	a.call("game_boot", arguments{"path": "a.p8", "seed": 1})
	a.call("game_step", arguments{"frames": frames})
	return a, project{t, a.root}
}

func TestReloadComparesTheWholeBranch(t *testing.T) {
	a, p := bootCounter(t, 100)
	a.call("game_seek", arguments{"frame": 10})
	p.edit("a.p8", "z=1", "z=nil+1")
	a.call("game_reload", nil, `"frame":10,`, `"diverged_at":21`, `"error_ahead":{"frame":21,`, `"last_frame":100`)
	p.edit("a.p8", "z=nil+1", "z=1")
	a.call("game_reload", nil, `"frame":10,`, `"diverged_at":21`, `"error_gone":true`)
}

func TestAMendedReplayKeepsItsFramesAndItsChecks(t *testing.T) {
	a, p := bootCounter(t, 700)
	const path = "a.replay.json"
	a.call("game_save", arguments{"path": path, "expect": []string{"x"}})
	whole := p.read(path)
	p.edit("a.p8", "z=1", "z=nil+1")
	a.fail("game_boot", arguments{"path": path}, `"frame":21,`, `"last_frame":700`)
	a.fail("game_save", arguments{"path": path}, "holds 700 frames, of which this play is only the first 21")

	// A fix that only moves the crash is no fix.
	p.edit("a.p8", "x==21", "x==650")
	a.fail("game_reload", nil, `"frame":650,`, `"error_gone":false`)
	p.edit("a.p8", "(x==650) z=nil+1", "(x==21) z=1")
	a.call("game_reload", nil, `"frame":700,`, `"error_gone":true`)
	if a.call("game_save", arguments{"path": path}, `"expect_kept":1`); p.read(path) != whole {
		t.Errorf("it became %s", p.read(path))
	}

	a.call("game_eval", arguments{"code": "x=5"})
	a.call("game_save", arguments{"path": path}, `"expect_dropped":["x"]`)
}

func TestSaveReplacesOnlyItsOwnGamesReplay(t *testing.T) {
	a, p := bootCounter(t, 5)
	a.call("game_save", arguments{"path": "a.replay.json"})
	a.call("game_save", arguments{"path": "locked.png"})
	if err := os.Chmod(filepath.Join(a.root, "locked.png"), 0o400); err != nil {
		t.Fatal(err)
	}
	a.fail("game_save", arguments{"path": "locked.png"}, "is read-only")
	before := p.read("a.replay.json")
	a.write("b.p8", counter)
	for _, game := range []string{"b.p8", "demo"} {
		a.call("game_boot", arguments{"path": game, "seed": 1})
		a.call("game_step", arguments{"frames": 9})
		a.fail("game_save", arguments{"path": "a.replay.json"}, "a replay of another game, a.p8")
	}
	if p.read("a.replay.json") != before {
		t.Error("it was replaced")
	}
}

func TestUpdateNeverChangesWhatIsExpected(t *testing.T) {
	a, p := bootCounter(t, 200)
	a.call("game_save", arguments{"path": "a.replay.json", "expect": []string{`mode=="win"`, "x"}})
	p.edit("a.p8", "x==200", "x==201")
	p.test(". --update", 1, `mode=="win": want true, got false`)
	a.write("a.p8", strings.ReplaceAll(strings.ReplaceAll(counter, "x", "xx"), "lexxaloffle", "lexaloffle"))
	p.test(". --update --accept", 1, "the nearest is xx")
	if kept := p.read("a.replay.json"); !strings.Contains(kept, `"mode==\"win\"": true`) || !strings.Contains(kept, `"x": 200`) {
		t.Error(kept)
	}
}

func TestPicturesThatStopEarlyDoNotPass(t *testing.T) {
	a, p := bootCounter(t, 30)
	a.call("game_save", arguments{"path": "a.replay.json"})
	p.edit("a.replay.json", `{"frames":30}`, `{"frames":90}`)
	p.test(".", 1, "pictures: want 91, got 31")
	p.test(". --update", 0, "updated")
	p.test(".", 0, "ok ")
}

func TestAMisspeltNameIsRefusedWithTheNearest(t *testing.T) {
	a, p := bootCounter(t, 1)
	const offer = "the nearest is mode"
	a.fail("game_step", arguments{"frames": 500, "until": `mdoe=="win"`}, offer)
	a.fail("game_save", arguments{"path": "a.replay.json", "expect": []string{"mdoe"}}, offer)
	for _, argument := range []string{"goal", "avoid", "maximize", "cells"} {
		a.fail("game_explore", arguments{argument: "mdoe"}, offer)
	}
	// This one is nil for now, but the cart has it.
	a.call("game_step", arguments{"frames": 500, "until": "z"}, `"frame":21,`)
	if p.read("a.replay.json") != "" {
		t.Error("it was saved")
	}
}

func TestACrashReplayGuardsAgainstTheErrorAlone(t *testing.T) {
	a, p := bootCounter(t, 1)
	p.edit("a.p8", "z=1", "z=nil+1")
	a.call("game_reset", nil)
	a.fail("game_step", arguments{"frames": 30})
	a.call("game_save", arguments{"path": "a.replay.json"}, `"fails_until_fixed":true`)
	p.test(".", 1, "frame 21: state")
	p.edit("a.p8", "z=nil+1", "z=1")
	p.edit("a.p8", "print(x)", "print(x,9,9)")
	p.test(".", 0)
}

func TestReplaysAsPeopleKeepThem(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	a, p := bootCounter(t, 2)
	a.call("game_step", arguments{"buttons": "x"})
	a.call("game_save", arguments{"path": "tests/deep/a.replay.json"})
	p.edit("tests/deep/a.replay.json", `"../../a.p8"`, `"..\\..\\a.p8"`)
	p.edit("tests/deep/a.replay.json", `,"frames":1}`, `}`)
	elsewhere := project{t, t.TempDir()}
	for link, target := range map[string]string{"folder": "tests/deep", "loop": ".", "one/b.replay.json": "tests/deep/a.replay.json"} {
		link, target = filepath.Join(elsewhere.dir, link), filepath.Join(a.root, target)
		if filepath.Base(link) == "loop" {
			target = elsewhere.dir
		}
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil || os.Symlink(target, link) != nil {
			t.Fatal(link, err)
		}
	}
	elsewhere.test("one", 0, "3 frames", "1 passed")
	elsewhere.test(".", 0, "folder/a.replay.json", "1 passed")
	p.edit("a.p8", "print(x)", "print(-x)")
	elsewhere.test(".", 1, "0 passed, 1 failed")
	elsewhere.test("one --update", 0, "updated")
	p.test("tests", 0, "ok ")
}

func TestWhatPico8RefusesFailsACheckAndATest(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	p := project{t, a.root}
	a.call("game_boot_check", arguments{"path": "demo"}, `"ok":true`, `"repeats":true`, `"tokens":{"used":`, `"compressed":`, `"memory":`, `"cpu":`)
	for name, want := range map[string]string{"tokens_8193": "8192", "locals_file_142": "141", "memory_tables": "out of memory"} {
		cart, err := os.ReadFile(fmt.Sprintf("../../testdata/faults/%s.p8", name))
		if err != nil {
			t.Fatal(err)
		}
		a.write(name+".p8", string(cart))
		a.fail("pico8_boot_check", arguments{"cart_path": name + ".p8"}, `"ok":false`, want)
		a.write(name+".replay.json", `{"format":1,"backend":"pico8","path":"`+name+`.p8","seed":1,"date":"2026-01-01T00:00:00Z","steps":[{"frames":240}]}`)
		p.test(name+".replay.json --update", 1, want)
	}
	a.call("pico8_boot", arguments{"cart_path": "tokens_8193.p8"}, `"warnings"`)
}
