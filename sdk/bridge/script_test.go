package bridge_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
)

// scriptVariable has this binary be an engine, with the faults that it lists.
const scriptVariable = "BRIDGE_TEST_SCRIPT"

func TestMain(m *testing.M) {
	faults, isScript := os.LookupEnv(scriptVariable)
	if !isScript {
		os.Exit(m.Run())
	}
	counter{faults: faults}.serve()
}

func dial(secret string) net.Conn {
	conn, err := net.Dial("tcp", "127.0.0.1:"+os.Getenv("PLAYHEAD_PORT"))
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(conn, secret)
	return conn
}

// counter is a game whose x grows while the right arrow is held.
type counter struct {
	faults string
	x      int
	conn   net.Conn
	reader *bufio.Reader
}

type object = map[string]any

type message struct {
	Do, Code    string
	Expressions []string
	Bytes       int
	Addr        int
	Options     json.RawMessage
	Path        string
	First       bool
	Spans       []struct {
		Frames int
		Input  game.Input
	}
}

func (c counter) serve() {
	switch c.faults {
	case "exits":
		fmt.Fprintln(os.Stderr, "no module named engine")
		os.Exit(3)
	case "absent":
		time.Sleep(time.Hour)
	case "transcript":
		followTranscript(dial(os.Getenv("PLAYHEAD_SECRET")))
	case "after a stranger":
		_, _ = io.ReadAll(dial(strings.Repeat("x", len(os.Getenv("PLAYHEAD_SECRET")))))
	}
	c.conn = dial(os.Getenv("PLAYHEAD_SECRET"))
	c.reader = bufio.NewReader(c.conn)
	for {
		var m message
		data := c.receive(&m)
		if do, line, _ := strings.Cut(c.faults, " says "); do == m.Do {
			fmt.Fprintln(c.conn, line)
		} else {
			c.send(c.answer(m, data))
		}
	}
}

func (c *counter) receive(into any) []byte {
	line, err := c.reader.ReadBytes('\n')
	var head message
	if err != nil || json.Unmarshal(line, into) != nil || json.Unmarshal(line, &head) != nil {
		os.Exit(0)
	}
	data := make([]byte, head.Bytes)
	_, _ = io.ReadFull(c.reader, data)
	return data
}

func (c *counter) send(answer object, data []byte) {
	answer["bytes"] = len(data)
	_ = json.NewEncoder(c.conn).Encode(answer)
	_, _ = c.conn.Write(data)
}

func (c *counter) answer(m message, data []byte) (object, []byte) {
	switch m.Do {
	case "boot":
		text, _ := os.ReadFile(m.Path)
		names, _ := os.ReadDir(".")
		fmt.Printf("%s %s %v\n", text, m.Options, names)
		return object{"can": []string{"keys", "evaluate", "save", "edit", "peek"}}, nil
	case "run":
		return c.run(m), nil
	case "evaluate":
		var values []object
		for _, e := range m.Expressions {
			known := map[string]object{
				"x": {"value": c.x, "holds": c.x != 0}, "x>=5": {"value": c.x >= 5},
				"chase": {"value": []string{"right"}[:min(max(3-c.x, 0), 1)]}, "nonsense": {"value": "sideways"},
			}
			if known[e] == nil {
				known[e] = object{"error": "no such name", "malformed": true}
			}
			values = append(values, known[e])
		}
		return object{"values": values}, nil
	case "edit": // asks the outside for its code
		c.send(object{"tell": "recall", "key": "k"}, nil)
		if kept := c.receive(&object{}); len(kept) > 0 {
			return object{"returned": []string{string(kept)}}, nil
		}
		c.send(object{"tell": "keep", "key": "k"}, []byte(m.Code))
		return object{"returned": []string{m.Code}}, nil
	case "peek":
		return object{}, []byte{1, 2, 3, byte(c.x)}[min(m.Addr, 4):]
	case "save":
		return object{}, []byte{byte(c.x)}
	case "restore":
		c.x = int(data[0])
		return object{}, nil
	}
	return object{"width": 1, "height": 2, "format": "bgra", "flipped": true}, []byte{1, 2, 3, 0, 0, 0, byte(c.x), 0}
}

func (c *counter) run(m message) object {
	frames := 0
	for _, span := range m.Spans {
		for range span.Frames {
			if frames++; slices.Contains(span.Input.Keys, "ArrowRight") {
				c.x++
			}
			switch c.faults {
			case "slow":
				time.Sleep(5 * time.Millisecond)
			case "hangs":
				time.Sleep(time.Hour)
			case "loops":
				for c.x >= 0 {
					c.x &= 1
				}
			case "dies":
				panic("out of cheese")
			}
		}
	}
	return object{"frames": frames}
}

var engine = game.Engine{Samples: map[string]game.Sample{"demo": {FileName: "main.x", Data: []byte("one\n  two\n")}}}

func newBoot() game.Boot {
	return game.Boot{Launch: game.Launch{Seed: 1}, Files: engine.NewFiles("main.x"), Output: &game.Output{}, IsFirst: true}
}

// start boots the counter. Its limits are short only where one is meant to be met.
func start(t *testing.T, boot game.Boot, faults string) (*bridge.Runner, error) {
	t.Helper()
	runner, _, err := bridge.Start(context.Background(), boot, func(*child.Folder) (*bridge.Program, error) {
		p := &bridge.Program{Name: "counter", Command: exec.Command(os.Args[0]), Path: "game/red.dot", Folder: "game", Saves: "saves"}
		p.Command.Env = append(os.Environ(), scriptVariable+"="+faults)
		switch faults {
		case "absent":
			p.BootTime = time.Second
		case "hangs", "loops", `picture says {"bytes":9}`:
			p.FrameTime = time.Second
		}
		return p, nil
	})
	if err == nil {
		t.Cleanup(runner.Close)
	}
	return runner, err
}

func mustStart(t *testing.T, faults string) *bridge.Runner {
	t.Helper()
	runner, err := start(t, newBoot(), faults)
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

func right(frames int) []game.Span {
	return []game.Span{{Input: game.Input{Keys: []string{"right"}}, Frames: frames}}
}
