package lockstep

import (
	"encoding/json"
	"testing"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// act runs one of the viewer's actions on the first session.
func (p *player) act(name, arguments string) string {
	p.t.Helper()
	for _, action := range p.plugin.Actions {
		if action.Name == name {
			return action.Run(p.t.Context(), &tool.Call{Action: true, Session: "s1"}, []byte(arguments)).Text
		}
	}
	p.t.Fatalf("there is no action %s", name)
	return ""
}

func TestAPersonIsCreditedWithOnlyTheirFrames(t *testing.T) {
	p := newPlayer(t)
	p.call("boot", `{"rom_path":"sample","seed":1}`)
	p.call("step", `{"frames":2}`)
	p.call("seek", `{"frame":0}`)
	p.call("step", `{"frames":1,"buttons":["a"]}`)
	// Frame 2 of one branch, and frames 3 and 4 of another.
	p.act(actionForward, `{}`)
	p.act(actionSeek, `{"branch":0}`)
	p.act(actionForward, `{}`)
	p.act(actionForward, `{}`)
	p.act(actionForward, `{"recorded":true}`)
	got, _ := json.Marshal(p.call("shutdown", `{}`)["person_played"])
	if want := `[{"branch":1,"from":2,"to":2},{"branch":0,"from":3,"to":4}]`; string(got) != want {
		t.Errorf("the agent is told %s, want %s", got, want)
	}
}

func TestAPathIsNeverCode(t *testing.T) {
	for path, isPath := range map[string]bool{
		"x": true, "a.b[1].c": true, `a["b c"][-1.5]`: true, "★.x": true, "$HUD/Score.text": true, `$"/root/Main".x`: true, "%Health": true,
		`$in("rules.js").speed`: true, `locals["enemy.lua"].speed`: true,
		"": false, "f()": false, `f"a"`: false, "a=1": false, "a[f()]": false, `a["\""]`: false, "a;b": false, "x\ny": false, "f`a`": false, `$in(f())`: false,
	} {
		if got := checkPaths(path) == nil; got != isPath {
			t.Errorf("%q counts as a path: %v", path, got)
		}
	}
}
