package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// nodeProject returns the folder where MCP's own TypeScript packages are installed.
func nodeProject(t *testing.T) string {
	const folder = "../../testdata/tsclient"
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		const reason = "this needs Node and the client: run npm ci in testdata/tsclient"
		if os.Getenv("CI") != "" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	return folder
}

func TestTypeScriptClientPlaysTheDemo(t *testing.T) {
	folder := nodeProject(t)
	type outcome struct {
		Tools  []string
		Screen string
	}
	server := playhead(t)
	play := func(args ...string) (got outcome) {
		var complaints strings.Builder
		node := exec.Command("node", append([]string{"play.js"}, args...)...)
		node.Dir, node.Stderr = folder, &complaints
		output, err := node.Output()
		if err == nil {
			err = json.Unmarshal(output, &got)
		}
		if err != nil {
			t.Fatalf("over %s: %v\n%s", args[0], err, &complaints)
		}
		return got
	}
	url, token := serveOverHTTP(t)
	stdio, http := play("stdio", server.Path), play("http", url, token)
	if !slices.Contains(stdio.Tools, "game_step") || !slices.Equal(stdio.Tools, http.Tools) || len(stdio.Screen) != 8 || stdio.Screen != http.Screen {
		t.Errorf("over stdio: %+v\nover HTTP: %+v", stdio, http)
	}
}
