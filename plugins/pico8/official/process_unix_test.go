//go:build unix

package official

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/console"
)

func writeScript(t *testing.T, path, script string) {
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestABinaryThatDoesNotWork(t *testing.T) {
	for script, want := range map[string]string{
		"":                         "did not start: ",
		"echo no SDL >&2; exit 3":  "exited (exit status 3: no SDL) before it ran the cart",
		"echo could not load; :":   `after printing "could not load"`,
		"echo program too large;:": "does not fit",
	} {
		binary, config := filepath.Join(t.TempDir(), "pico8"), configFor(writeCart(t, ""), &transcript{})
		if script != "" {
			writeScript(t, binary, script)
		}
		privateTemp(t)
		if _, err := Boot(binary, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %s", script, err, want)
		}
	}
}

func TestAHungBinaryIsKilledWithItsChildren(t *testing.T) {
	dir, config := t.TempDir(), configFor(writeCart(t, ""), &transcript{})
	binary, lifeline := filepath.Join(dir, "pico8"), filepath.Join(dir, "pico8.fifo")
	writeScript(t, binary, `sleep 600 >"$0.fifo" & wait`)
	if err := syscall.Mkfifo(lifeline, 0o600); err != nil {
		t.Fatal(err)
	}
	childEnded := make(chan struct{})
	go func() {
		if pipe, err := os.Open(lifeline); err == nil {
			_, _ = io.Copy(io.Discard, pipe)
			_ = pipe.Close()
			close(childEnded)
		}
	}()
	privateTemp(t)
	if _, err := boot(binary, config, patience{start: time.Second}); err == nil || !strings.Contains(err.Error(), "did not start the cart within 1s") {
		t.Errorf("the error is %v", err)
	}
	select {
	case <-childEnded:
	case <-time.After(10 * time.Second):
		t.Error("the binary's child is still running")
	}
}

func TestABinaryThatDiesBetweenFrames(t *testing.T) {
	config := configFor(writeCart(t, "function _draw() end"), &transcript{})
	privateTemp(t)
	g := start(t, config)
	g.process.Kill()
	if g.Step(console.Input{}); g.Failure() == nil || g.Failure().Message != "PICO-8 exited (signal: killed)" {
		t.Errorf("the error is %v", g.Failure())
	}
}

func TestFind(t *testing.T) {
	onPath, named := filepath.Join(t.TempDir(), "pico8"), filepath.Join(t.TempDir(), "mine")
	writeScript(t, onPath, "")
	writeScript(t, named, "")
	t.Setenv("PATH", filepath.Dir(onPath))
	for variable, want := range map[string]string{"": onPath, named: named, named + "-gone": ""} {
		t.Setenv(BinaryVariable, variable)
		if got, err := Find(); got != want || (err == nil) != (want != "") {
			t.Errorf("with %q, found %q (%v)", variable, got, err)
		}
	}
}
