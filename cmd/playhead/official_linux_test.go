package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestPico8DoesNotOutliveAKill(t *testing.T) {
	for _, victim := range []string{"host", "plugin"} {
		t.Run(victim, func(t *testing.T) {
			playPico8(t)
			a := startAgent(t)
			a.write("game.p8", cartHeader+"function _update() while true do end end\n")
			a.call("pico8_boot", arguments{"cart_path": "game.p8"})
			plugin := children(t, a.pid)[0]
			started := children(t, plugin)
			var folder string
			for _, pid := range started {
				if dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); strings.HasPrefix(filepath.Base(dir), "playhead-pico8-") {
					folder = dir
				}
			}
			if folder == "" {
				t.Fatalf("none of %v runs in a private folder", started)
			}
			// A cart that spins never notices that its input has closed.
			go func() { _, _ = a.CallTool(t.Context(), &mcp.CallToolParams{Name: "pico8_step"}) }()
			time.Sleep(100 * time.Millisecond)
			if err := syscall.Kill(map[string]int{"host": a.pid, "plugin": plugin}[victim], syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			isRunning := func(pid int) bool {
				command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // empty for a zombie
				return len(command) > 0
			}
			for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
				if _, err := os.Stat(folder); err != nil && !slices.ContainsFunc(started, isRunning) {
					return
				} else if time.Now().After(deadline) {
					t.Fatalf("%s or one of %v is still there", folder, started)
				}
			}
		})
	}
}
