package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// state is the letter that ps shows for a process, or "" if it has ended.
func state(pid int) string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return ""
	}
	return strings.Trim(strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[0], "ZX")
}

func freeze(t *testing.T, pid int) {
	t.Helper()
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the plugin is stopped", func() bool { return state(pid) == "T" })
}

func TestStoppedPluginIsRestartedAndABusyOneIsNot(t *testing.T) {
	h := startHost(t, limitsWith(func(l *limits) { l.freeze = 400 * time.Millisecond }))
	a := stdioAgent(t, h)
	a.call("toy_open", nil)
	a.call("toy_add", args{"n": 3})
	a.call("toy_wait", args{"how": "spin", "millis": 1200})
	equal(t, "restarts", h.Status().Backends[0].Restarts, 0)

	pid, grandchild := a.call("toy_info", nil).Pid, a.call("toy_do", args{"what": "spawn"}).Pid
	freeze(t, pid)
	a.refused("toy_add", args{"n": 1}, "the toy plugin was frozen (no sign of life for 400ms) during toy_add")
	equal(t, "sum", a.call("toy_add", nil).Sum, 3)
	eventually(t, "the old processes are gone", func() bool { return state(pid)+state(grandchild) == "" })
}

// hostProcess runs a host as a process of its own, with that temporary folder.
func hostProcess(t *testing.T, temp string) (agent, *exec.Cmd) {
	self, _ := os.Executable()
	cmd := exec.Command(self, "as", "host")
	cmd.Env = append(os.Environ(), "TMPDIR="+temp, "HOME="+temp, TokenVariable+"=private", "GORACE=atexit_sleep_ms=0")
	return dial(t, newClient(nil), &mcp.CommandTransport{Command: cmd}, withSessions), cmd
}

// shortFolder is a temporary folder with room in its path for a socket.
func shortFolder(t *testing.T) string {
	folder, err := os.MkdirTemp("/tmp", "host")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	if files, err := os.ReadDir(folder); err != nil || len(files) > 0 {
		t.Errorf("%s holds %v (%v)", folder, files, err)
	}
}

func TestNothingOutlivesTheHost(t *testing.T) {
	t.Parallel()
	for _, how := range []struct{ killed, frozen bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		t.Run(fmt.Sprintf("%+v", how), func(t *testing.T) {
			t.Parallel()
			temp := shortFolder(t)
			a, cmd := hostProcess(t, temp)
			// The toy removes this file when its session closes.
			scratch := filepath.Join(temp, "scratch")
			if err := os.WriteFile(scratch, nil, 0o600); err != nil {
				t.Fatal(err)
			}
			a.call("toy_open", args{"path": scratch})
			pid, grandchild := a.call("toy_info", nil).Pid, a.call("toy_do", args{"what": "spawn"}).Pid
			foreign := a.call("foreign_info", nil).Pid
			if how.frozen {
				freeze(t, pid)
				freeze(t, foreign)
			}
			if how.killed {
				kill(t, cmd.Process.Pid)
			} else if err := a.Close(); err != nil {
				t.Errorf("the host did not exit cleanly when its input closed: %v", err)
			}
			eventually(t, "all are gone", func() bool { return state(cmd.Process.Pid)+state(foreign)+state(pid)+state(grandchild) == "" })
			wantEmpty(t, temp)
		})
	}
}

func TestTwoHostsShareNothing(t *testing.T) {
	t.Parallel()
	temp := shortFolder(t)
	first, cmd := hostProcess(t, temp)
	second, _ := hostProcess(t, temp)
	equal(t, "ids", first.call("toy_open", nil).ID+second.call("toy_open", nil).ID, "s1s1")
	first.call("toy_add", args{"n": 5})
	wantEmpty(t, temp)
	kill(t, cmd.Process.Pid)
	equal(t, "sum", second.call("toy_add", args{"n": 1}).Sum, 1)
}

func TestPluginGetsNeitherTheHostsInputNorItsToken(t *testing.T) {
	t.Parallel()
	// This folder's path also leaves no room for a socket.
	temp := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	a, _ := hostProcess(t, temp)
	for range 10 {
		a.call("toy_do", args{"what": "read"})
	}
	equal(t, "token", a.call("toy_info", nil).Token, "")
}
