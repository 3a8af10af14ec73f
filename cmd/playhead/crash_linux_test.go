package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// children returns the processes that a process started.
func children(t testing.TB, pid int) []int {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("this kernel does not list a process's children")
	}
	return childrenOf(pid)
}

func childrenOf(pid int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	return pids
}

// killPlugin returns once the host has seen the death of its only plugin.
func (a *mcpAgent) killPlugin() {
	a.t.Helper()
	restarts := func() any {
		return a.call("playhead_status", arguments{}).json["backends"].([]any)[0].(map[string]any)["restarts"]
	}
	before, plugins := restarts(), children(a.t, a.pid)
	if len(plugins) != 1 {
		a.t.Fatalf("the host's children are %v", plugins)
	}
	if err := syscall.Kill(plugins[0], syscall.SIGKILL); err != nil {
		a.t.Fatal(err)
	}
	for restarts() == before {
		time.Sleep(time.Millisecond)
	}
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

	a.killPlugin()
	a.call("pico8_screen", arguments{}, before)
	a.call("playhead_status", arguments{}, `"restarts":1`)
}

func TestDebuggingSurvivesThePlugin(t *testing.T) {
	a := startAgent(t)
	a.bootCart("n=0\nfunction _update()\n n+=1\n printh(n)\nend")
	survives := func(has ...string) {
		t.Helper()
		before := a.call("pico8_debug", arguments{"action": "stack"}, has...).text
		a.killPlugin()
		a.call("pico8_debug", arguments{"action": "stack"}, before)
	}
	a.call("pico8_debug", arguments{"action": "break", "on_write": "n", "when": "n%3==0"})
	survives(`"when":"n%3==0"`)
	a.call("pico8_reset", arguments{})
	survives(`"frame":0`, `"state":"break"`)
	a.call("pico8_step", arguments{"frames": 10})
	survives(`"frame":3`, `"line":6`, `"reason":"n was 2 and is now 3"`)
	a.call("pico8_debug", arguments{"action": "continue"}, `"log":["3"]`)

	a.write("main.p8", cartHeader+"function _update() nope() end")
	a.attempt("pico8_reload", arguments{})
	a.killPlugin()
	a.write("main.p8", cartHeader+"function _update() end")
	a.call("pico8_reload", arguments{}, `"frame":3`, `"error_gone":true`)
}

// Two servers get the same calls, and the plugin of one keeps being killed.
func TestCrashesChangeNoAnswer(t *testing.T) {
	cart, err := os.ReadFile(restlessCart(t))
	if err != nil {
		t.Fatal(err)
	}
	steady, unlucky := startAgent(t), startAgent(t)
	cases := 8
	if raceDetector {
		cases = 1
	}
	checkSeeded(t, cases, func(t *rapid.T) {
		both := func(name string, args arguments) {
			if want, got := steady.attempt(name, args).text, unlucky.attempt(name, args).text; got != want {
				t.Fatalf("%s %v\n got %s\nwant %s", name, args, got, want)
			}
		}
		edit := func(start int) {
			for _, a := range []*mcpAgent{steady, unlucky} {
				a.write("game.p8", strings.Replace(string(cart), "{x=64,", fmt.Sprintf("{x=%d,", start), 1))
			}
		}
		small := rapid.IntRange(0, 3)
		edit(64)
		both("pico8_boot", arguments{"cart_path": "game.p8", "seed": small.Draw(t, "seed")})
		for range 12 {
			switch rapid.SampledFrom([]string{"step", "step", "seek", "branch", "eval", "edit", "reload", "reset", "break", "move", "move"}).Draw(t, "call") {
			case "step":
				both("pico8_step", arguments{"buttons": rapid.SampledFrom([]string{"left", "o"}).Draw(t, "button"), "frames": rapid.IntRange(1, 150).Draw(t, "frames")})
			case "seek":
				both("pico8_seek", arguments{"frame": -rapid.IntRange(1, 40).Draw(t, "back")})
			case "branch":
				both("pico8_seek", arguments{"branch": small.Draw(t, "branch")})
			case "eval":
				both("pico8_eval", arguments{"code": rapid.SampledFrom([]string{"hero.x+=1", "total=rnd()", "hero=nil"}).Draw(t, "code")})
			case "edit":
				edit(small.Draw(t, "start"))
			case "reload":
				both("pico8_reload", arguments{})
			case "reset":
				both("pico8_reset", arguments{})
			case "break":
				both("pico8_debug", rapid.SampledFrom([]arguments{
					{"action": "break", "on_write": "total"}, {"action": "break", "on_write": "hero.x"}, {"action": "clear"},
				}).Draw(t, "breakpoint"))
			case "move":
				both("pico8_debug", arguments{"action": rapid.SampledFrom([]string{"next", "into", "out", "continue"}).Draw(t, "motion")})
			}
			if small.Draw(t, "luck") < 2 {
				unlucky.killPlugin()
				both("pico8_debug", arguments{"action": "stack"})
			}
		}
		both("pico8_trace", arguments{"watch": "total"})
		both("pico8_shutdown", arguments{})
	})
}
