package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"
)

const cartHeader = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n"

// mcpAgent is a real client of a real playhead process.
type mcpAgent struct {
	*mcp.ClientSession
	t testing.TB
	// root is the server's root, and pid its process.
	root string
	pid  int
}

func startAgent(t testing.TB) *mcpAgent { return startAgentOn(t, "pico8") }

func (a *mcpAgent) write(name, content string) {
	a.t.Helper()
	if err := os.WriteFile(filepath.Join(a.root, name), []byte(content), 0o600); err != nil {
		a.t.Fatal(err)
	}
}

// answer is a tool's result.
type answer struct {
	text    string
	isError bool
	json    map[string]any
	png     []byte
}

func (a *mcpAgent) attempt(name string, args arguments) (got answer) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		a.t.Fatal(err)
	}
	got = answer{text: result.Content[0].(*mcp.TextContent).Text, isError: result.IsError}
	_ = json.Unmarshal([]byte(got.text), &got.json) // a refusal is plain text
	if len(result.Content) > 1 {
		got.png = result.Content[1].(*mcp.ImageContent).Data
	}
	return got
}

// call is attempt for a call that must succeed, and whose text must hold each of parts.
func (a *mcpAgent) call(name string, args arguments, parts ...string) answer {
	a.t.Helper()
	return a.attempt(name, args).check(a.t, false, parts)
}

func (a *mcpAgent) fail(name string, args arguments, parts ...string) answer {
	a.t.Helper()
	return a.attempt(name, args).check(a.t, true, parts)
}

func (got answer) check(t testing.TB, isError bool, parts []string) answer {
	t.Helper()
	if got.isError != isError || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got.text, part) }) {
		t.Fatalf("got %s\nwant isError %v and %q", got.text, isError, parts)
	}
	return got
}

func restlessCart(t testing.TB) string {
	path, err := filepath.Abs("../../testdata/carts/restless.p8")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func checkSeeded(t *testing.T, cases int, property func(*rapid.T)) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.checks": fmt.Sprint(cases)} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// The cart flips inside coroutines, metamethods, foreach and print, and draws all of its state.
func TestHowFramesAreSteppedDoesNotChangeThem(t *testing.T) {
	a := startAgent(t)
	checkSeeded(t, 4, func(rt *rapid.T) {
		boot := arguments{"cart_path": restlessCart(t), "seed": rapid.IntRange(0, 999).Draw(rt, "seed")}
		buttons := rapid.SliceOfN(rapid.SampledFrom([]string{"left", "down", "o", "x"}), 1, 3).Draw(rt, "buttons")
		step := func(frames int, more arguments) answer {
			more["buttons"], more["frames"], more["screenshot"] = buttons, frames, false
			return a.attempt("pico8_step", more)
		}
		a.call("pico8_boot", boot)
		screens := []any{nil}
		for range 300 {
			screens = append(screens, step(1, arguments{}).check(t, false, nil).json["screen"])
		}
		same := func(how string, got answer, frame int) {
			if got.json["frame"] != float64(frame) || got.json["screen"] != screens[frame] {
				rt.Fatalf("%s: got %s, want %v at frame %d", how, got.text, screens[frame], frame)
			}
		}
		a.call("pico8_boot", boot)
		same("one step", step(300, arguments{}), 300)

		a.call("pico8_boot", boot)
		for frame := 0; frame < 300; {
			frames := min(rapid.IntRange(1, 90).Draw(rt, "frames"), 300-frame)
			frame += frames
			same("watched", step(frames, arguments{"watch": []string{"rnd()", "{srand(1)}"}, "until": "rnd()>1"}), frame)
			// Refused, so its frames are taken back by restoring a snapshot.
			step(150, arguments{"watch": []string{"nope.x"}}).check(t, true, nil)
			same("restored", a.call("pico8_screen", arguments{}), frame)
		}
	})
}

func TestBadInputGetsAClearErrorAndLosesNothing(t *testing.T) {
	a := startAgent(t)
	good := a.call("pico8_boot", arguments{"cart_path": "demo"}).json["session_id"]
	before := a.call("pico8_step", arguments{"buttons": "right", "frames": 9}).text

	a.write("notes.txt", "not a cart\n")
	a.fail("pico8_boot", arguments{"cart_path": "missing.p8"}, "missing.p8")
	a.fail("pico8_boot", arguments{"cart_path": "notes.txt"}, "notes.txt", "cart")
	a.fail("pico8_step", arguments{"frame": 3}, "pico8_step: no such argument: frame. It takes: session_id, buttons, frames")
	a.fail("pico8_step", arguments{"buttons": []string{"jump"}}, "bad arguments: buttons[0] must be", "left")
	a.fail("pico8_eval", arguments{"code": "coins=99 nope()"}, "nothing was changed", "'nope'")

	a.write("lib.lua", "a=1\r\n\r\nif a then b= end\r\n")
	a.write("game.p8", cartHeader+"#include lib.lua\n")
	a.fail("pico8_boot", arguments{"cart_path": "game.p8"}, `"state":"error"`, `"file":"lib.lua","line":3,"source":"if a then b= end"`)
	a.fail("pico8_boot_check", arguments{"cart_path": "game.p8"}, `"ok":false`, `"line":3`)
	a.write("lib.lua", "a=1")
	a.call("pico8_reset", arguments{}, `"state":"ended"`)

	for code, message := range map[string]string{
		"while true do end":         "never ends",
		"function f() f() end f()":  "stack overflow",
		"while true do t={t,t} end": "out of memory",
	} {
		if raceDetector && message == "never ends" {
			continue // it would take longer than a call may
		}
		a.write("game.p8", cartHeader+"n=0\nfunction _update() n+=1 if (n<3) return\n"+code+"\nend")
		a.call("pico8_boot", arguments{"cart_path": "game.p8"})
		a.fail("pico8_step", arguments{"frames": 9}, `"frame":3,`, message, `"line":6`, `"_update (game.p8:6)"`)
		a.call("pico8_read", arguments{"globals": []string{"n>=3"}}, `{"values":{"n>=3":true}}`)
		a.call("pico8_peek", arguments{"addr": "0x5f20", "len": 4}, `{"rows":["0x5f20: 00 00 80 80"]}`)
	}
	a.call("pico8_screen", arguments{"session_id": good}, before)
}

func TestScreenIsTheChecksumOfThePicture(t *testing.T) {
	a := startAgent(t)
	boot := a.call("pico8_boot", arguments{"cart_path": "demo", "scale": 3}, `"engine":"builtin"`, `"tokens":`, `"seed":`)
	picture, err := png.Decode(bytes.NewReader(boot.png))
	if err != nil || picture.Bounds().Dx() != 3*128 {
		t.Fatal(picture.Bounds(), err)
	}
	var rgb []byte
	for i := range 128 * 128 {
		r, g, b, _ := picture.At(i%128*3, i/128*3).RGBA()
		rgb = append(rgb, byte(r), byte(g), byte(b))
	}
	if sum := fmt.Sprintf("%08x", crc32.ChecksumIEEE(rgb)); sum != boot.json["screen"] {
		t.Errorf("the picture's CRC is %s in %s", sum, boot.text)
	}
}

func TestPico8Tools(t *testing.T) {
	a := startAgent(t)
	a.write("game.p8", cartHeader+`presses=0 mset(3,1,7) fset(7,0x81)
function _update() if (btnp(5)) presses+=1
end
function _draw() map(2,1,0,0,3,1) end`)
	for repeats, presses := range map[bool]string{true: `"presses":3`, false: `"presses":1`} {
		a.call("pico8_boot", arguments{"cart_path": "game.p8", "btnp_repeat": repeats})
		steps := []arguments{{"buttons": "x", "frames": 10}, {"buttons": "x", "frames": 10}}
		a.call("pico8_play", arguments{"steps": steps, "watch": "presses"}, presses)
	}
	a.call("pico8_map", arguments{}, `{"x":2,"y":1,"w":3,"h":1,"rows":[[0,7,0]],"flags":{"0":[],"7":[0,7]}}`)
	whole := arguments{"x": 0, "y": 0, "w": 128, "h": 64}
	a.call("pico8_map", whole, `"w":128,"h":64`)
	a.call("pico8_eval", arguments{"code": "memset(0x1000,200,0x2000)"})
	a.fail("pico8_map", whole, "ask for fewer rows")
	a.fail("pico8_map", arguments{"x": 200}, "outside the map of 128 by 64 cells")
	a.call("pico8_eval", arguments{"code": "presses=40 printh'hi' return presses+2"}, `"values":[42]`, `"log":["hi"]`)
	a.call("pico8_read", arguments{"globals": "presses"}, `"presses":40`)
	a.call("pico8_peek", arguments{"addr": 0xfffe}, `{"rows":["0xfffe: 00 00"]}`)
	flood := a.call("pico8_eval", arguments{"code": "for i=1,20000 do printh('line '..i) end"}, `["line 1",`, `"line 20000"]`, `"log_dropped":`)
	if len(flood.text) > 32_000 {
		t.Errorf("the result has %d bytes", len(flood.text))
	}
}

func TestRunCommand(t *testing.T) {
	dir := t.TempDir()
	cart, picture, film := filepath.Join(dir, "a.p8"), filepath.Join(dir, "a.png"), filepath.Join(dir, "a.gif")
	if err := os.WriteFile(cart, []byte(cartHeader+"n=0 function _draw() n+=1 cls(n) printh(n)\nif (n==3) nope()\nend"), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := playhead(t, "run", cart, "--frames", "2", "--png", picture, "--gif", film).Output()
	if err != nil || string(output) != "1\n2\n" {
		t.Fatalf("%q, %v", output, err)
	}
	file, _ := os.ReadFile(film)
	if decoded, err := gif.DecodeAll(bytes.NewReader(file)); err != nil || len(decoded.Image) != 2 {
		t.Errorf("the GIF: %v", err)
	}
	failing := playhead(t, "run", cart, "--png", picture)
	if output, _ = failing.CombinedOutput(); failing.ProcessState.ExitCode() != 1 || !bytes.Contains(output, []byte("frame 3: a.p8:5: attempt to call")) {
		t.Errorf("%v: %s", failing.ProcessState, output)
	}
	if output, err = playhead(t, "run", "demo", "--png", cart).CombinedOutput(); err == nil {
		t.Errorf("it wrote over a cart: %s", output)
	}
}

func TestDemoWinsTheBundledCartWithNoEngineInstalled(t *testing.T) {
	for _, name := range []string{"PLAYHEAD_CHROME", "LOVE_BIN", "GODOT_BIN"} {
		t.Setenv(name, "nowhere")
	}
	output, err := playhead(t, "demo", "--once").CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("won with 14 coins and 0 deaths")) || bytes.Count(output, []byte("demo is left out")) != 3 {
		t.Errorf("%v: %s", err, output)
	}
}

func TestADemoThatIsInterruptedIsNoPass(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no interrupt to send")
	}
	cmd := playhead(t, "--backends", "okinawa,pico8", "demo", "--once")
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "Start the bundled live app") { // which takes seconds
			_ = cmd.Process.Signal(os.Interrupt)
		}
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
}
