package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/sdktest"
)

// Each block of Go in the guide is a whole plugin that passes the checks, or a part of the starter.
func TestTheGuidesCode(t *testing.T) {
	if raceDetector {
		t.Skip("what this builds and runs has no race detector")
	}
	t.Parallel()
	read := func(paths ...string) (all string) {
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			all += strings.ReplaceAll(string(text), "\r\n", "\n")
		}
		return all
	}
	programs := 0
	for _, match := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../docs/plugins.md"), -1) {
		code := match[1]
		if !strings.HasPrefix(code, "package main\n") {
			if !strings.Contains(read("starter/game.go", "starter/game_test.go"), code) {
				t.Errorf("this is neither a program nor in the starter:\n%s", code)
			}
			continue
		}
		programs++
		path := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(path, []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
		config := sdktest.Config{Path: sdktest.Build(t, path)}
		if strings.Contains(code, `Name: "run"`) {
			config.Slow = sdktest.Call{Tool: "run", Arguments: arguments{"seconds": 15}}
		}
		sdktest.Run(t, config)
	}
	if programs != 2 {
		t.Errorf("the guide has %d programs", programs)
	}
}
