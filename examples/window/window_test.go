//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image/color"
	"image/png"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// With this variable set, the test binary is the game.
const actAsGame = "WINDOW_TEST_MAIN"

var playhead string

func TestMain(m *testing.M) {
	if os.Getenv(actAsGame) != "" {
		main()
		return
	}
	folder, err := os.MkdirTemp("", "window")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	playhead = filepath.Join(folder, "playhead")
	build := exec.Command("go", "build", "-o", playhead, "./cmd/playhead")
	build.Dir = "../.."
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("building playhead: %v\n%s", err, output)
	}
	m.Run()
}

// desk is a display of its own, with the game on it, a person, and an agent.
type desk struct {
	t      *testing.T
	env    []string
	url    string
	host   *exec.Cmd
	client *mcp.ClientSession
}

// start runs a program until the test ends, and returns its first line.
func (d *desk) start(program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = d.env, os.Stderr
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		d.t.Fatalf("%s did not start: %v", program, err)
	}
	return strings.TrimSpace(line)
}

func newDesk(t *testing.T, flags ...string) *desk {
	for _, program := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("this needs %s", program)
		}
	}
	d := &desk{t: t, env: append(os.Environ(), actAsGame+"=1")}
	d.env = append(d.env, "DISPLAY=:"+d.start("Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"))
	self, _ := os.Executable()
	d.url = d.start(self, append(flags, "-port", "0")...)
	// With no window manager, the window is at the top left, and keys go to what is under the mouse.
	d.person("mousemove 20 20")
	d.startHost()
	d.state()
	return d
}

func (d *desk) startHost() {
	d.host = exec.Command(playhead, "--backends", "okinawa")
	d.host.Env = append(os.Environ(), "OKINAWA_URL="+d.url, "PICO8_MCP_VIEWER=0")
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(d.t.Context(), &mcp.CommandTransport{Command: d.host}, nil)
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { _ = client.Close() })
	d.client = client
}

func (d *desk) person(actions string) {
	cmd := exec.Command("xdotool", strings.Fields(actions)...)
	cmd.Env = d.env
	if output, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("xdotool %s: %v: %s", actions, err, output)
	}
}

func (d *desk) call(name, arguments string) *mcp.CallToolResult {
	d.t.Helper()
	result, err := d.client.CallTool(d.t.Context(), &mcp.CallToolParams{Name: "okinawa_" + name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		d.t.Fatal(err)
	}
	if result.IsError {
		d.t.Fatalf("%s: %s", name, result.Content[0].(*mcp.TextContent).Text)
	}
	return result
}

func (d *desk) colourAt(x, y int) color.Color {
	picture, err := png.Decode(bytes.NewReader(d.call("view_frame", `{}`).Content[1].(*mcp.ImageContent).Data))
	if err != nil {
		d.t.Fatal(err)
	}
	return picture.At(x, y)
}

type state struct {
	Player  point
	Seen    map[string]int `json:"keys_seen"`
	Pointer struct {
		point
		Injected bool
	}
	Input struct {
		Enabled bool
		Device  struct {
			Down    []string               `json:"keys_down"`
			Presses []struct{ Key string } `json:"recent_presses"`
		}
	}
}

func (d *desk) state() (s state) {
	if err := json.Unmarshal([]byte(d.call("get_state", `{}`).Content[0].(*mcp.TextContent).Text), &s); err != nil {
		d.t.Fatal(err)
	}
	return s
}

func (d *desk) until(what string, holds func(state) bool) (s state) {
	d.t.Helper()
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); {
		if s = d.state(); holds(s) {
			return s
		}
	}
	d.t.Fatalf("timed out waiting until %s: %+v", what, s)
	return s
}

// taps has the person press a key, and waits until the device has reported it.
func (d *desk) taps(modifiers, key string) state {
	d.t.Helper()
	d.person("key " + modifiers + key)
	return d.until(key+" arrives", func(s state) bool {
		presses := s.Input.Device.Presses
		return len(presses) > 0 && presses[len(presses)-1].Key == key && len(s.Input.Device.Down) == 0
	})
}

func TestBlockedKeyDoesNotReachTheApp(t *testing.T) {
	d := newDesk(t)
	if s := d.taps("", "a"); s.Seen["a"] == 0 {
		t.Fatal("a key does not reach the app even without a block")
	}
	d.call("input", `{"enabled":false}`)
	d.call("press_key", `{"key":"s"}`)
	if s := d.taps("", "d"); s.Seen["d"] != 0 || s.Player.Y <= 200 {
		t.Errorf("want the agent's s and not the person's d: %+v", s)
	}
	if d.colourAt(630, 390) == ground.C {
		t.Error("there is no notice in the corner")
	}
}

func TestChordLiftsTheBlockAndTheAppNeverSeesTheK(t *testing.T) {
	d := newDesk(t, "-no-input")
	for _, wrong := range []string{"ctrl+", "ctrl+alt+shift+"} {
		d.taps("", "j")
		if d.taps(wrong, "k").Input.Enabled {
			t.Fatalf("%sk lifted the block", wrong)
		}
	}
	// The k stays down long enough to repeat, after the modifiers are up.
	d.person("keydown ctrl keydown shift keydown k keyup shift keyup ctrl sleep 1 keyup k")
	if s := d.taps("", "j"); !s.Input.Enabled || s.Seen["k"] != 0 || s.Seen["j"] == 0 {
		t.Errorf("after the chord: %+v", s)
	}
	if d.taps("", "k").Seen["k"] == 0 {
		t.Error("a new k does not reach the app")
	}
}

func TestBlockEndsOnTimeAfterTheHostIsKilled(t *testing.T) {
	const block = 3 * time.Second
	d := newDesk(t)
	asked := time.Now()
	d.call("input", fmt.Sprintf(`{"enabled":false,"seconds":%v}`, block.Seconds()))
	made := time.Now()

	// The plugin goes too, and first, or it would lift the block as it tidied up.
	_ = d.host.Process.Signal(syscall.SIGSTOP)
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", d.host.Process.Pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	_ = d.host.Process.Kill()

	d.startHost()
	if s := d.taps("", "a"); time.Since(asked) < block && (s.Input.Enabled || s.Seen["a"] != 0) {
		t.Errorf("before the deadline: %+v", s)
	}
	time.Sleep(time.Until(made.Add(block)))
	if s := d.taps("", "d"); !s.Input.Enabled || s.Seen["d"] == 0 {
		t.Errorf("at the deadline: %+v", s)
	}
}

func TestRealMouseSilencesTheInjectedOne(t *testing.T) {
	d := newDesk(t)
	d.call("mouse", `{"action":"click","x":100,"y":50}`)
	if got := d.colourAt(100, 50); got != paint.C {
		t.Errorf("where the agent clicked, the picture is %v", got)
	}

	// A drag keeps the injected pointer awake, so only the person can silence it.
	// It runs on a host of its own, as calls on one session wait for each other.
	dragger, ended := d.client, make(chan *mcp.CallToolResult)
	d.call("mouse", `{"action":"move","x":100,"y":50}`)
	go func() {
		result, _ := dragger.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "okinawa_mouse", Arguments: json.RawMessage(`{"action":"drag","dx":500,"steps":600}`),
		})
		ended <- result
	}()
	d.startHost()
	d.until("the drag is under way", func(s state) bool { return s.Pointer.Injected && s.Pointer.X > 100 })
	d.person("mousemove 30 40")
	if result := <-ended; result == nil || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "the person used the mouse") {
		t.Errorf("the drag was not interrupted: %+v", result)
	}
	if p := d.state().Pointer; p.Injected || p.point != (point{30, 40}) {
		t.Errorf("the pointer is %+v", p)
	}
}
