package love

import (
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/playhead-dev/playhead/sdk/game"
)

// alone runs LÖVE with no bridge, and returns what it printed and the folder of its saves.
func alone(t testing.TB, arguments ...string) (printed, saves string) {
	t.Helper()
	cmd, saves := exec.CommandContext(t.Context(), needLove(t), arguments...), t.TempDir()
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does LÖVE run with no window")
	}
	cmd.Env = append(os.Environ(), "SDL_VIDEODRIVER=offscreen", "ALSOFT_DRIVERS=null", "XDG_DATA_HOME="+saves)
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output), saves
}

func TestPicturesAreThoseOfLoveAlone(t *testing.T) {
	t.Parallel()
	_, saves := alone(t, testdata("scenes"), "shoot")
	shots, _ := filepath.Glob(filepath.Join(saves, "love", "scenes", "*.png"))
	var want []string
	for _, shot := range shots {
		file, _ := os.Open(shot)
		picture, err := png.Decode(file)
		if _ = file.Close(); err != nil {
			t.Fatal(err)
		}
		want = append(want, fmt.Sprintf("%08x", game.Checksum(picture)))
	}
	if distinct := len(slices.Compact(slices.Clone(want))); distinct < 100 {
		t.Fatalf("LÖVE drew %d pictures, of which %d differ", len(want), distinct)
	}
	p := newPlayer(t)
	for _, stride := range []int{1, 2, 5, 12} {
		p.call("boot", args{"path": testdata("scenes")})
		for frame := stride; frame <= len(want); frame += stride {
			if got := p.status("step", args{"frames": stride}).Screen; got != want[frame-1] {
				t.Errorf("looking at every %d frames, scene %d is wrong in its frame %d", stride, (frame-1)/12+1, (frame-1)%12+1)
			}
		}
		p.call("shutdown", nil)
	}
}

func TestRewrittenCodeDoesWhatItDid(t *testing.T) {
	t.Parallel()
	want, _ := alone(t, testdata("syntax"))
	e := Manifest().Engine()
	for _, isInspected := range []bool{false, true} {
		var got string
		boot := game.Boot{Launch: game.Launch{Path: testdata("syntax")}, Files: e.NewFiles(testdata("syntax")), Output: &game.Output{}, IsInspected: isInspected}
		boot.Output.SendTo(func(_, line string, _ bool) { got += line + "\n" })
		runner, ran, err := e.Start(t.Context(), boot)
		if err != nil {
			t.Fatal(err)
		}
		if runner.Close(); got != want || ran.Status.Error != nil {
			t.Errorf("inspected: %v; got %v\n%s\nwant\n%s", isInspected, ran.Status.Error, got, want)
		}
	}
}

func TestWhatIsLeftToChanceRepeats(t *testing.T) {
	t.Parallel()
	p := newPlayer(t)
	logOf := func(seed int, watch ...string) string {
		p.call("boot", args{"path": testdata("chance"), "seed": seed})
		p.call("read", args{"globals": watch})
		return strings.Join(p.status("step", args{"frames": 30, "watch": watch}).Log, "\n")
	}
	first := logOf(1)
	for _, want := range []string{"key1 key2 key3 10 20 30 40\ttable: 0x", "\t1\tnil\n", "square 49 at 8\n", "silent at 16\n", "waited for 64\tno save"} {
		if !strings.Contains(first, want) {
			t.Errorf("want %q in\n%s", want, first)
		}
	}
	if again := logOf(1, "math.random()", "love.math.random()", "tostring({})"); again != first {
		t.Errorf("first\n%s\nand then\n%s", first, again)
	}
	if logOf(2) == first {
		t.Error("the seed changes nothing")
	}
}

func TestThePastSendsNoRequestAgain(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "answer ", requests.Add(1)) }))
	t.Cleanup(server.Close)
	p, _ := play(t, fmt.Sprintf(`local http, socket, url = require "socket.http", require "socket", %q
function love.keypressed(key)
  if key == "a" then got = http.request(url) return end
  local parts = {}
  if key == "b" then http.request { url = url, sink = require("ltn12").sink.table(parts) } got = parts[1] return end
  local raw = socket.tcp()
  raw:connect(url:match("//(.*):(.*)"))
  raw:send("GET / HTTP/1.0\r\n\r\n")
  got = raw:receive("*a"):match("answer.*")
end`, server.URL))
	for i, key := range []string{"a", "b", "c"} {
		p.call("step", args{"keys": key, "watch": "got"}, fmt.Sprintf(`"got":"answer %d"`, i+1))
	}
	p.call("trace", args{"watch": "got"}, `"answer 1"`, `"answer 2"`, `"answer 3"`)
	p.call("seek", args{"frame": 2})
	if requests.Load() != 3 {
		t.Errorf("there were %d requests", requests.Load())
	}
	p.call("step", args{"keys": "a", "watch": "got"}, `"got":"answer 4"`)
}

func TestSoundsAreListedByTheirFiles(t *testing.T) {
	p, _ := play(t, `local pack, audio, frame = love.data.pack, love.audio, 0
for _, name in ipairs { "a.wav", "b.wav" } do
  love.filesystem.write(name, pack("string", "<c4I4c8I4I2I2I4I4I2I2c4s4",
    "RIFF", 836, "WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, "data", ("x"):rep(800)))
end
function love.update()
  frame = frame + 1
  if frame ~= 2 then return end
  audio.newSource("a.wav", "static"):play()
  audio.newSource(love.sound.newSoundData("b.wav")):play()
  audio.newSource(love.sound.newSoundData(800)):play()
end`)
	p.call("step", args{"frames": 3}, `"sounds":["a.wav","b.wav","made in code"]`)
	p.fail("save", args{"path": filepath.Join(t.TempDir(), "a.wav")}, "makes no sound")
}
