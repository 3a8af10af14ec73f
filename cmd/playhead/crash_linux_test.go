package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// children returns the processes that a process started.
func children(t *testing.T, pid int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	if len(lists) == 0 {
		t.Skip("this kernel does not list a process's children")
	}
	return pids
}

func TestASessionSurvivesItsPlugin(t *testing.T) {
	a := startAgent(t)
	cart, err := os.ReadFile(restlessCart(t))
	if err != nil {
		t.Fatal(err)
	}
	a.write("game.p8", string(cart))
	a.call("pico8_boot", arguments{"cart_path": "game.p8"})
	a.call("pico8_step", arguments{"buttons": "o", "frames": 130})
	a.call("pico8_eval", arguments{"code": "hero.x=9"})
	a.call("pico8_step", arguments{"frames": 20})
	a.write("game.p8", "the session must not read this")
	before := a.call("pico8_screen", arguments{}, `"cart_changed":true`).text

	plugins := children(t, a.pid)
	if len(plugins) != 1 {
		t.Fatalf("the host's children are %v", plugins)
	}
	if err := syscall.Kill(plugins[0], syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if first := a.attempt("pico8_screen", arguments{}); first.isError { // it may have met the death
		first.check(t, true, []string{"pico8 plugin"})
	}
	a.call("pico8_screen", arguments{}, before)
	a.call("playhead_status", arguments{}, `"restarts":1`)
}
