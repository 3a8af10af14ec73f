package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/official"
)

// playPico8 makes the test binary the PICO-8 of every playhead that the test starts.
func playPico8(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(official.BinaryVariable, self)
}

func TestTheOfficialEngineServesTheTools(t *testing.T) {
	playPico8(t)
	a := startAgent(t)
	steps := arguments{"buttons": "right", "frames": 600, "until": "deaths > 0", "watch": []string{"coins", "player"}}
	a.call("pico8_boot", arguments{"cart_path": "demo", "seed": 1, "engine": "builtin"}, `"engine":"builtin"`)
	want := strings.Replace(a.call("pico8_step", steps).text, "s1", "s2", 1)

	a.call("pico8_boot", arguments{"cart_path": "demo", "seed": 1}, `"engine":"official"`)
	a.fail("pico8_step", arguments{"frames": 5, "watch": "nobody.x"}, "global 'nobody' (a nil value)")
	a.call("pico8_step", steps, want)
	a.call("pico8_peek", arguments{"addr": "0x5f4c", "len": 1}, "0x5f4c: 02")
	a.fail("pico8_eval", arguments{"code": "coins=9"}, `engine: "builtin"`)
	a.fail("pico8_map", arguments{}, `engine: "builtin"`)
	a.call("pico8_reset", arguments{}, `"engine":"official"`, `"frame":0`)
	a.call("pico8_boot_check", arguments{"cart_path": "demo", "seconds": 2}, `"ok":true`)
}

func TestACartWithoutRoomForTheHarness(t *testing.T) {
	playPico8(t)
	a := startAgent(t)
	a.write("big.p8", cartHeader+strings.Repeat("f=1\n", 2700))
	over := "by " + strconv.Itoa(8100+official.HarnessTokens()-8192) + " tokens"
	a.fail("pico8_boot", arguments{"cart_path": "big.p8", "engine": "official"}, over, `engine: "builtin"`)
	a.call("pico8_boot", arguments{"cart_path": "big.p8"}, `"engine":"builtin"`, "running on the builtin engine", over)

	check := arguments{"cart_path": "big.p8", "engine": "official", "seconds": 2}
	a.write("big.p8", cartHeader+strings.Repeat("f=1\n", 2700)+"printh('up')\nfunction _update() end\n")
	a.call("pico8_boot_check", check, `"ok":true`, `"log":["up"]`, "without the harness")
	a.write("big.p8", cartHeader+strings.Repeat("f=1\n", 2700)+"function _update()\n f.x=1\nend\n")
	a.fail("pico8_boot_check", check, `"ok":false`, `"file":"big.p8","line":2705`)
}

func TestRunNeverNeedsTheBinary(t *testing.T) {
	t.Setenv(official.BinaryVariable, filepath.Join(t.TempDir(), "missing"))
	if output, err := playhead(t, "run", "demo", "--frames", "1").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	startAgent(t).fail("pico8_boot", arguments{"cart_path": "demo"}, official.BinaryVariable, "missing", `engine: "builtin"`)
}

func TestDoctor(t *testing.T) {
	noApp := httptest.NewServer(http.NotFoundHandler())
	defer noApp.Close()
	t.Setenv("OKINAWA_URL", noApp.URL)
	busy := strconv.Itoa(noApp.Listener.Addr().(*net.TCPAddr).Port)
	expect := func(isWell bool, parts ...string) {
		t.Helper()
		output, err := playhead(t, "doctor", "--viewer-port", busy).CombinedOutput()
		answer{text: string(output), isError: err != nil}.check(t, !isWell, parts)
	}
	playPico8(t)
	expect(true, "ok    plugin   pico8", "ran a frame (format version 43)", "--    app", "port "+busy+" is busy")
	t.Setenv(official.BinaryVariable, filepath.Join(t.TempDir(), "missing"))
	expect(false, "FAIL  PICO-8", "set it to the path")
}
