package pico8

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// caller returns a way to call the backend's tools, which gives each result's text.
func caller(t *testing.T) func(name string, arguments map[string]any) string {
	plugin := Backend()
	t.Cleanup(func() { plugin.Sessions.CloseAll(context.Background()) })
	return func(name string, arguments map[string]any) string {
		text, _ := json.Marshal(arguments)
		return plugin.Tool(name).Run(t.Context(), &tool.Call{Name: name, Client: "test"}, text).Text
	}
}

func TestAnExpressionSeesTheLastFramesLoad(t *testing.T) {
	type args = map[string]any
	const spike = "n=0 function _update() n+=1 if n==50 then for i=1,30000 do s=sqrt(i) end for i=1,9 do cls() end end end"
	call, path := caller(t), cartsWith(t, "a.p8", spike)
	call("boot", args{"cart_path": path, "engine": builtinEngine})
	var stepped struct {
		Frame  int
		Values map[string]float64
	}
	var profiled struct {
		Worst []struct{ CPU float64 } `json:"worst_frames"`
	}
	step := call("step", args{"frames": 99, "until": "stat(1)>1", "watch": []string{"stat(1)", "stat(2)"}})
	profile := call("profile", nil)
	_, _ = json.Unmarshal([]byte(step), &stepped), json.Unmarshal([]byte(profile), &profiled)
	total, system := stepped.Values["stat(1)"], stepped.Values["stat(2)"]
	if stepped.Frame != 50 || len(profiled.Worst) == 0 || math.Abs(total-profiled.Worst[0].CPU) > 0.01 || system < 0.01 || system >= total {
		t.Errorf("stepping gave %s, and the profile %s", step, profile)
	}
	if trace := call("trace", args{"watch": []string{"stat(1)>1"}}); !strings.Contains(trace, "true") {
		t.Errorf("the trace is %s", trace)
	}
	call("seek", args{"frame": 0})
	if found := call("explore", args{"goal": "stat(1)>1"}); !strings.Contains(found, `"frame":50`) {
		t.Errorf("the search gave %s", found)
	}
}

func TestANoBreakSpaceIsNamed(t *testing.T) {
	path := cartsWith(t, "a.p8", "x=1 if x\u00a0then\u00a0x=2 end")
	if text := caller(t)("boot", map[string]any{"cart_path": path, "engine": builtinEngine}); !strings.Contains(text, "no-break space") {
		t.Errorf("got %s", text)
	}
}

func TestErrorsOnLongLinesAreShort(t *testing.T) {
	long := strings.Repeat("a", 40_000)
	for _, code := range []string{"s='" + long + "' x==1", "x=0x." + long + ".", "goto " + long, "s='" + long + "' x=nil+1", "#include " + long} {
		if text := caller(t)("boot", map[string]any{"cart_path": cartsWith(t, "a.p8", code), "engine": builtinEngine}); len(text) > 1000 || !strings.Contains(text, `"line":4`) {
			t.Errorf("%.20s: got %d bytes: %.300s", code, len(text), text)
		}
	}
}
