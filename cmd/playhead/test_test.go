package main

import (
	"bytes"
	"encoding/xml"
	"image/gif"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const sampleReplay = "format1.replay.json"

// project is a game's folder, which starts as a copy of the sample replay and its cart.
type project struct {
	t   *testing.T
	dir string
}

func projectIn(t *testing.T, dir string) project {
	t.Helper()
	if err := os.CopyFS(dir, os.DirFS("../../testdata/replays")); err != nil {
		t.Fatal(err)
	}
	return project{t, dir}
}

func (p project) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(content)
}

// derive writes a file as another with each old changed to its new.
func (p project) derive(name, from string, oldNew ...string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(strings.NewReplacer(oldNew...).Replace(p.read(from))), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) edit(name string, oldNew ...string) { p.derive(name, name, oldNew...) }

// test runs playhead test, which must exit with a code and print each of parts.
func (p project) test(args string, code int, parts ...string) string {
	p.t.Helper()
	cmd := playhead(p.t, append([]string{"test", "--backends", "pico8"}, strings.Fields(args)...)...)
	cmd.Dir = p.dir
	output, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("playhead test %s exits with %d, not %d:\n%s", args, got, code, output)
	}
	return answer{text: filepath.ToSlash(string(output))}.check(p.t, false, parts).text
}

// The sample is of the first release. Mend the program, never the sample.
func TestTheFirstFormatRunsAfterAMoveAndNewLineEnds(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	p := projectIn(t, a.root)
	for _, name := range []string{sampleReplay, "painter.p8", "painter.lua"} {
		p.edit(name, "\n", "\r\n")
	}
	p.test(". "+sampleReplay, 0, "ok      format1.replay.json  57 frames", "1 passed in")
	a.call("pico8_boot", arguments{"cart_path": sampleReplay}, `"frame":57`, `"screen":"b271be12"`, `"changed_files":[],"differences":[]`)
	a.call("pico8_why", arguments{"value": "typed", "limit": 1}, `"frame":52`, `"new":"hi"`)
}

func TestAFailureSaysWhatIsWrongAndUpdateAcceptsIt(t *testing.T) {
	t.Parallel()
	p := projectIn(t, t.TempDir())
	p.edit("painter.lua", "p.y+=", "p.y+=2*")
	p.test(". --junit out/junit.xml", 1, "FAIL    format1.replay.json",
		`format1.replay.json:15: frame 13: picture: want "f527f696", got "`, "format1.replay.json:24: frame 57: pens.1.y: want 67, got 75",
		"changed since it was saved: painter.lua", "picture: format1.failed.png", "0 passed, 1 failed")
	if _, err := png.Decode(strings.NewReader(p.read("format1.failed.png"))); err != nil {
		t.Error(err)
	}
	var report struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(p.read("out/junit.xml")), &report); err != nil || report.Suite.Failures != 1 ||
		!strings.Contains(report.Suite.Cases[0].Failure.Message, "frame 13") {
		t.Errorf("%s, %v", p.read("out/junit.xml"), err)
	}

	p.test(". --update", 1, "pens.1.y: want 67, got 75", "add --accept")
	p.test(". --accept", 2, "--accept goes with --update")
	p.test(". --update --accept --junit out/junit.xml", 0, "updated format1.replay.json", "accepted pens.1.y: was 67, now 75")
	if p.test("missing --junit out/junit.xml", 2); p.read("out/junit.xml") != "" {
		t.Error("a run that did not finish left the last one's report")
	}
	p.test(". --update", 0, "ok      format1.replay.json")
	if p.read("format1.failed.png") != "" || !strings.Contains(p.read(sampleReplay), `"y":75`) {
		t.Errorf("the picture is still there, or the replay is %s", p.read(sampleReplay))
	}
	p.edit(sampleReplay, "pens[1].ink", "pen[1].ink")
	p.test(". --update", 1, "format1.replay.json:19: frame 52: edit: ", "attempt to index")
}

func TestASavedCrashFailsUntilItIsMended(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	p := project{t, a.root}
	a.write("a.p8", cartHeader+"function _update()\n if (btn(5)) boom()\nend\n")
	a.call("pico8_boot", arguments{"cart_path": "a.p8"})
	a.fail("pico8_play", arguments{"steps": []arguments{{"frames": 9}, {"buttons": "x"}}})
	a.call("pico8_save", arguments{"path": "tests/crash.replay.json"}, `"fails_until_fixed":true`)
	a.call("pico8_save", arguments{"path": "crash.gif"}, `"from":0`)
	if film, err := gif.DecodeConfig(strings.NewReader(p.read("crash.gif"))); err != nil || film.Width != 256 {
		t.Errorf("%+v, %v", film, err)
	}
	a.fail("pico8_boot", arguments{"cart_path": "tests/crash.replay.json"}, `"frame":10`, `"line":5`)
	p.test("tests --update", 1, `frame 10: state: want "ready", got "error"`, "a.p8:5: attempt to call global 'boom'")
	p.edit("a.p8", "boom()", "ok=1")
	p.test("tests", 0)
}

func TestWhatCannotRunExitsWithTwo(t *testing.T) {
	t.Parallel()
	p := projectIn(t, t.TempDir())
	p.derive("cut.replay.json", sampleReplay, p.read(sampleReplay)[400:], "")
	p.derive("newer.replay.json", sampleReplay, `"format": 1`, `"format": 3`)
	p.derive("nes.replay.json", sampleReplay, `"pico8"`, `"nes"`)
	p.derive("lost.replay.json", sampleReplay, `"path": "`, `"path": "../elsewhere/`)
	p.derive("wrong.replay.json", sampleReplay, `"hi"`, `"ho"`)
	p.test(".", 2, "cut.replay.json:15: the replay is cut off", "newer.replay.json:3: this replay has format 3",
		`nes.replay.json:4: no backend named "nes"`, "lost.replay.json:5: there is no cart at",
		`typed: want "ho", got "hi"`, "1 passed, 1 failed, 4 could not run")
	p.test("", 2, "<path>")
	p.test("missing", 2, "missing: ")
	p.test(". --shard 3/2", 2, "give I/N")
	p.test(". --junit "+sampleReplay, 2, "is no earlier report")
	p.test(sampleReplay+" --engine other", 2, "builtin, official")
	project{t, t.TempDir()}.test(".", 2, "there is no replay in .")
}

func TestShardsShareOutEveryReplayAndCoverageAddsUp(t *testing.T) {
	t.Parallel()
	p := projectIn(t, t.TempDir())
	p.derive("a.replay.json", sampleReplay)
	p.derive("b.replay.json", sampleReplay, `"path": "`, `"path": "C:/Users/someone/`) // a download from another machine
	p.test(". --shard 1/2", 0, "a.replay.json", sampleReplay, "2 passed")
	p.test(". --shard 2/2", 0, "b.replay.json", "1 passed")
	p.test(". --shard 4/4", 0, "0 passed")
	p.test(". --coverage lcov.info", 0)
	answer{text: p.read("lcov.info")}.check(t, false, []string{"SF:painter.lua\nDA:1,3\n", "SF:painter.p8\nDA:9,3\n", "DA:21,0\n", "LF:7\nLH:7\nend_of_record\n"})
}

func TestAReplayRunsOnTheOfficialEngine(t *testing.T) {
	a := startAgent(t)
	p := projectIn(t, a.root)
	a.call("pico8_boot", arguments{"cart_path": "demo"})
	a.call("pico8_step", arguments{"buttons": "right", "frames": 40})
	a.call("pico8_save", arguments{"path": "demo.replay.json", "expect": "player"})
	t.Setenv("PICO8_BIN", filepath.Join(a.root, "missing"))
	p.test("demo.replay.json", 0)
	p.test("demo.replay.json --engine official", 2, "PICO8_BIN")
	playPico8(t)
	p.test("demo.replay.json --engine official", 0)
	p.test(sampleReplay+" --engine official", 2, "json:19: this session's engine cannot run the code of an edit")
}

func TestAnAbandonedSessionLeavesAReplay(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	clock, p := clockwork.NewFakeClock(), projectIn(t, t.TempDir())
	h, err := (&hostFlags{Root: p.dir, Backends: []string{"pico8"}}).startHostWith(host.Config{Clock: clock, Log: new(bytes.Buffer)})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	server := httptest.NewServer(h.Handler("token"))
	defer server.Close()
	dial := func() *mcpAgent {
		transport := &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: withToken("token")}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		return &mcpAgent{ClientSession: session, t: t}
	}
	closed := make(chan string, 1)
	unsubscribe := h.Subscribe(func(_ string, event *pluginpb.Event) {
		if event.GetClosed() != nil {
			closed <- event.GetClosed().Reason
		}
	})
	silent := dial()
	defer silent.Close()
	silent.call("pico8_boot", arguments{"cart_path": sampleReplay})
	silent.call("pico8_seek", arguments{"session_id": "s1", "frame": 5})
	clock.Advance(25 * time.Hour)
	_, path, _ := strings.Cut(<-closed, "it is saved as ")
	if unsubscribe(); !strings.HasPrefix(path, cache) {
		t.Fatalf("it is saved as %q", path)
	}
	back := dial()
	defer back.Close()
	back.fail("pico8_screen", arguments{"session_id": "s1"}, "silent for a day", path)
	back.call("pico8_boot", arguments{"cart_path": path}, `"frame":57`, `"screen":"b271be12"`)
}
