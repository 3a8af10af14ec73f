package viewer

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAPersonPlaysOtherEnginesByTheirOwnKeys(t *testing.T) {
	for _, c := range []struct{ backend, program, hasMoved, file, line string }{
		{"love", "love", "player.x > 245", "main.lua", "local "},
		{"godot", cmp.Or(os.Getenv("GODOT_BIN"), "godot"), "$Player.position.x > 245", "main.gd", "extends "},
	} {
		t.Run(c.backend, func(t *testing.T) {
			if _, err := exec.LookPath(c.program); err != nil && os.Getenv("CI") == "" {
				t.Skip("this needs " + c.program)
			}
			needsChromium(t)
			r := newRig(t, rigOptions{}, c.backend)
			p := openPage(t, r.link())
			p.click("#demos button")
			p.waitFor(`$(".picture:not([hidden])")`) // it gives the tile its shape
			p.click(".take-over")
			p.waitFor(`$("[data-driver=you]")`)
			// Z would press a cart's first button, which for Godot's demo is move_left.
			p.key("keyDown", "z", "KeyZ")
			p.key("keyDown", "ArrowRight", "ArrowRight")
			eventually(t, c.hasMoved, func() bool {
				return strings.Contains(string(r.call("game_read", args{"session_id": "s1", "globals": []string{c.hasMoved}}).Values), ":true")
			})
			p.click(".debug")
			p.waitFor(`$(".variable") && $(".files").value === "` + c.file + `"`)
			p.says(".cm-content", c.line)
		})
	}
}

func TestAnErrorThatAGameOutlivesIsNotLost(t *testing.T) {
	needsChromium(t)
	r := newRig(t, rigOptions{}, "web")
	must(t, os.WriteFile(r.root+"/index.html", []byte("<script>setTimeout(() => oops(), 50)</script>"), 0o600))
	r.call("game_boot", args{"path": "index.html"})
	tab := r.takeOver()
	tab.expect(`"text":"index.html:1: ReferenceError: oops`)
	tab.send(`{"type":"hand_back"}`)
	tab.expect(noOneDrives)
	if got := r.call("game_step", args{"screenshot": false}); !strings.Contains(string(got.PersonPlayed), "oops is not defined") {
		t.Errorf("the agent is told %s", got.Text)
	}
}
