package bridge_test

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/game"
)

// block returns the first one in a language from docs/bridge.md.
func block(language string) string {
	page, _ := os.ReadFile("../../docs/bridge.md")
	return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(strings.ReplaceAll(string(page), "\r", ""))[1]
}

// converse plays one side of the page's transcript: it sends the lines with some marks, and expects the rest.
func converse(conn net.Conn, own string) error {
	reader := bufio.NewReader(conn)
	for line := range strings.Lines(block("transcript")) {
		mark, want := line[:1], []byte(line[2:])
		if mark == "+" {
			want, _ = hex.DecodeString(strings.TrimSpace(line[2:]))
		}
		if strings.Contains(own, mark) {
			_, _ = conn.Write(want)
			continue
		}
		var got []byte
		if mark == "+" {
			got, _ = io.ReadAll(io.LimitReader(reader, int64(len(want))))
		} else {
			got, _ = reader.ReadBytes('\n')
		}
		if string(got) != string(want) {
			return fmt.Errorf("got %q, and the page has %q", got, want)
		}
	}
	return nil
}

func followTranscript(conn net.Conn) {
	if err := converse(conn, "<+"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	_, _ = io.ReadAll(conn)
	os.Exit(0)
}

func TestPlayheadSaysWhatThePageDoes(t *testing.T) {
	r := mustStart(t, "transcript")
	if ran := run(t, r, game.Batch{Spans: right(2), IsFirst: true, Digests: true}); ran.Frames != 2 {
		t.Errorf("got %+v", ran)
	}
}

func TestThePagesBridgeAnswersAsItSays(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("it needs python3")
	}
	folder := write(t, map[string]string{bridge.ManifestName: block("json"), "bridge.py": block("python"), "demo/red.dot": "ff0000", "game/red.dot": "ff0000"})
	if _, err := bridge.ReadManifest(folder); err != nil {
		t.Error(err)
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	script := exec.CommandContext(t.Context(), "python3", filepath.Join(folder, "bridge.py"))
	script.Dir, script.Env = folder, append(os.Environ(), fmt.Sprint("PLAYHEAD_PORT=", listener.Addr().(*net.TCPAddr).Port), "PLAYHEAD_SECRET=s")
	ended := make(chan []byte)
	go func() {
		output, _ := script.CombinedOutput()
		_ = listener.Close()
		ended <- output
	}()
	conn, err := listener.Accept()
	if err == nil {
		_, _ = io.ReadFull(conn, make([]byte, len("s\n")))
		err = converse(conn, ">")
		_ = conn.Close()
	}
	if output := <-ended; err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
