package main

import (
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/sdktest"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The same checks as playhead plugin check.
func TestPlugin(t *testing.T) {
	sdktest.Run(t, sdktest.Config{Path: sdktest.Build(t, "."), Game: "demo"})
}

// A backend's tools also run without a host.
func TestTheHeroTakesACoinAndStopsAtAWall(t *testing.T) {
	backend := lockstep.New(engine).Plugin()
	defer backend.Sessions.CloseAll(t.Context())
	call := func(name, arguments string) string {
		return backend.Tool(name).Run(t.Context(), &tool.Call{Client: "test"}, []byte(arguments)).Text
	}
	call("boot", `{"level_path": "demo"}`)
	got := call("step", `{"buttons": ["right"], "frames": 10, "watch": ["x", "coins"]}`)
	if want := `"values":{"x":4,"coins":4},"log":["coin at 4,1"]`; !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s in it", got, want)
	}
}
