package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/playhead-dev/playhead/host/door"
	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// terminal is a shell in a project of its own, with playhead on its PATH and a store of its own.
type terminal struct {
	t                    testing.TB
	program, root, state string
	env                  []string
}

func newTerminal(t testing.TB) *terminal {
	if runtime.GOOS == "windows" {
		t.Skip("it needs links and signals")
	}
	home, bin := t.TempDir(), t.TempDir()
	s := &terminal{t: t, program: filepath.Join(bin, "playhead"), root: t.TempDir(), state: filepath.Join(home, "state")}
	self, _ := os.Executable()
	if err := os.Symlink(self, s.program); err != nil {
		t.Fatal(err)
	}
	s.env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home, "PLAYHEAD_STATE_DIR="+s.state,
		"PLAYHEAD_BACKENDS=pico8", "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Cleanup(s.stopHosts)
	return s
}

// sockets returns those of the background hosts.
func (s *terminal) sockets() []string {
	folder, _ := door.Folder(store.At(s.state))
	sockets, _ := filepath.Glob(filepath.Join(folder, "shell-*.sock"))
	return sockets
}

// stopHosts relies on a host ending when it meets another version.
func (s *terminal) stopHosts() {
	for _, socket := range s.sockets() {
		_, _ = door.Ask(context.Background(), socket, door.Request{Binary: "another"}, nil)
		lock := flock.New(socket + ".lock")
		_, _ = lock.Lock(), lock.Close()
	}
	if folder, _ := door.Folder(store.At(s.state)); !strings.HasPrefix(folder, s.state) {
		_ = os.RemoveAll(folder)
	}
}

func (s *terminal) command(args ...string) *exec.Cmd {
	cmd := exec.Command(s.program, args...)
	cmd.Dir, cmd.Env = s.root, s.env
	return cmd
}

// call runs playhead call, which must exit with a code and print each of parts.
func (s *terminal) call(words string, code int, parts ...string) string {
	s.t.Helper()
	cmd := s.command(append([]string{"call"}, strings.Fields(words)...)...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(output), part) }) {
		s.t.Fatalf("playhead call %s exits with %d: %s\nwant %d and %q", words, cmd.ProcessState.ExitCode(), output, code, parts)
	}
	return string(output)
}

// agent starts an MCP server on the same project and store.
func (s *terminal) agent(args ...string) *mcpAgent {
	s.t.Helper()
	cmd := s.command(append(args, "--no-viewer")...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = session.Close() })
	return &mcpAgent{session, s.t, s.root, cmd.Process.Pid}
}

func TestTheWalkFromTheShell(t *testing.T) {
	s := newTerminal(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, s.env...)
			env.Defer(s.stopHosts)
			return os.CopyFS(env.WorkDir, os.DirFS("../../examples/carts"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"mend": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1)), 0o600))
		}},
	})
}

func TestTheShellsDocumentedCommandsWork(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	commands := regexp.MustCompile(`(?m)^playhead .*`).FindAllString(textOf(t, "../../docs/sessions.md")+textOf(t, "../../skills/playhead/SKILL.md"), -1)
	if len(commands) < 10 {
		t.Fatalf("it has %d commands", len(commands))
	}
	for _, command := range commands {
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = s.root, s.env
		output, err := cmd.CombinedOutput()
		if err != nil || regexp.MustCompile(`"(found|reached)":false|"writes":\[\]|"incomplete"`).Match(output) {
			t.Fatalf("%s: %v: %s", command, err, output)
		}
	}
}

func TestTheShellsExitCodesAndPictures(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	_ = os.WriteFile(filepath.Join(s.root, "a.p8"), []byte(cartHeader+"function _update() if (btn(5)) boom()\nend"), 0o600)
	s.call("--help", 0, "boot_check", "playhead_status", "pico8_map")
	s.call("step --help", 0, "--frames N", "--mouse.x N")
	s.call("step", 2, "there is no session yet")
	s.call("stpe", 2, "the nearest is step")
	var booted struct{ Pictures []string }
	_ = json.Unmarshal([]byte(s.call("boot --path a.p8 --options.btnp-repeat false", 0)), &booted)
	if picture, err := os.ReadFile(booted.Pictures[0]); err != nil || !strings.HasPrefix(string(picture), "\x89PNG") {
		t.Errorf("%v: %v", booted, err)
	}
	s.call("step --frames 0", 2, "frames must be")
	s.call("--root "+t.TempDir()+" step", 2, "there is no session yet")
	s.call("pico8_step --buttons x", 1, `"state":"error"`)
	_ = filepath.WalkDir(s.state, func(path string, entry os.DirEntry, _ error) error {
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 && info.Mode()&os.ModeSocket == 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestFlagsBecomeArguments(t *testing.T) {
	schema, _ := json.Marshal(verbs.All()[slices.IndexFunc(verbs.Abouts(), func(v verbs.About) bool { return v.Name == "step" })].Tool.Schema())
	step, _ := newShellTool(door.Tool{Schema: schema})
	for words, want := range map[string]string{
		"--buttons left,x --buttons up":           `{"buttons":["left","x","up"]}`,
		"--watch min(a,b) --watch [1][0]":         `{"watch":["min(a,b)","[1][0]"]}`,
		`--keys ["a",","] --text 007`:             `{"keys":["a",","],"text":"007"}`,
		"--no-screenshot --session-id=s2":         `{"screenshot":false,"session_id":"s2"}`,
		"--screenshot --axes -1,0.5":              `{"axes":[-1,0.5],"screenshot":true}`,
		`{"frames":2} --mouse.x 3 --mouse.y=4`:    `{"frames":2,"mouse":{"x":3,"y":4}}`,
		`--touches {"x":1,"y":2} --until --x==-1`: `{"touches":[{"x":1,"y":2}],"until":"--x==-1"}`,
		`--watch a #b {"frames":2} --axes 1 -1`:   `{"axes":[1,-1],"frames":2,"watch":["a","#b"]}`,
		"--frames 2 3":                            `"3" is neither`,
		"--frames":                                "--frames needs a value", "right": `"right" is neither a flag nor a JSON object`,
	} {
		got, err := step.parse(strings.Fields(words))
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", words, got, err, want)
		}
	}
	boot, _ := newShellTool(door.Tool{Schema: []byte(`{"properties":{"path":{"type":"string"},"seed":{"type":"integer"}}}`)})
	if got, err := boot.parse([]string{"a.p8", "--seed", "1"}); string(got) != `{"path":"a.p8","seed":1}` {
		t.Errorf("a bare path gave %s, %v", got, err)
	}
}

func TestAnInterruptCancelsTheCallAndKeepsTheSession(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	s.call("boot --path demo", 0)
	s.call("step --frames 7", 0)
	search := s.command("call", "explore", "--goal", "coins<0", "--seconds", "3000")
	if err := search.Start(); err != nil {
		t.Fatal(err)
	}
	// Once it has the session, another call on that has to wait.
	for isBusy := false; !isBusy; {
		probe := s.command("call", "screen")
		_ = probe.Start()
		impatience := time.AfterFunc(time.Second, func() { _ = probe.Process.Kill() })
		isBusy = probe.Wait() != nil
		impatience.Stop()
	}
	_ = search.Process.Signal(os.Interrupt)
	if failure, ok := errors.AsType[*exec.ExitError](search.Wait()); !ok || failure.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v", search.ProcessState)
	}
	s.call("step", 0, `"frame":8,`)
}

func TestTheShellsHostExitsWhenIdleOrUpgraded(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	self, _ := os.ReadFile(s.program)
	install := func() {
		if err := errors.Join(os.Remove(s.program), os.WriteFile(s.program, self, 0o700)); err != nil {
			t.Fatal(err)
		}
		for errors.Is(s.command("version").Run(), syscall.ETXTBSY) { // another test's child has it open for a moment
		}
	}
	holder := func() int {
		held, _ := store.At(s.state).HolderOf("s1")
		return held.PID
	}
	install()
	s.call("boot --path demo", 0)
	s.call("step --frames 5", 0)
	old := holder()
	install()
	if s.call("step", 0, `"frame":6,`); holder() == old || holder() == 0 {
		t.Errorf("the session was with %d, and is with %d", old, holder())
	}

	s.stopHosts()
	s.env = append(s.env, "PLAYHEAD_IDLE=200ms")
	s.call("step", 0, `"frame":7,`)
	for began := time.Now(); holder() != 0 || len(s.sockets()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			t.Fatal("the host is still there")
		}
	}
	s.call("step", 0, `"frame":8,`)
}

// BenchmarkWarmCall sets a step from the shell against the least that the program can do.
func BenchmarkWarmCall(b *testing.B) {
	s := newTerminal(b)
	s.call("boot --path demo", 0)
	var times [2][]time.Duration
	for b.Loop() {
		for i, args := range [][]string{{"version"}, {"call", "step"}} {
			began := time.Now()
			if err := s.command(args...).Run(); err != nil {
				b.Fatal(err)
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	b.ReportMetric(median(times[0]), "ns/op")
	b.ReportMetric(median(times[1])/median(times[0]), "step/version")
}
