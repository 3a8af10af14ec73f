package official

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/plugins/pico8/official/officialtest"
)

// pico8 is the binary under test: PICO8_BIN, or else the test binary.
var pico8 string

func TestMain(m *testing.M) {
	officialtest.PlayIfAsked()
	self, _ := os.Executable()
	pico8 = cmp.Or(os.Getenv(BinaryVariable), self)
	m.Run()
}

const header = "pico-8 cartridge // http://www.pico-8.com\nversion 41\n__lua__\n"

type transcript struct{ log []string }

func (o *transcript) Log(_, line string)      { o.log = append(o.log, line) }
func (o *transcript) Played(string)           {}
func (o *transcript) Warn(string)             {}
func (o *transcript) Unsupported(call string) { o.Log("", "unsupported "+call) }

// writeCart takes the code of game.p8, then the names and contents of other files.
func writeCart(t testing.TB, code string, others ...string) (path string) {
	dir := t.TempDir()
	for file := range slices.Chunk(append(others, "game.p8", header+code+"\n"), 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "game.p8")
}

func configFor(path string, output *transcript) console.Config {
	return console.Config{
		Files: cart.Disk(path), Path: path, Seed: fixed.One, Output: output, Date: time.Unix(1.7e9, 0).UTC(),
	}
}

// ample is for a machine that is busy with other tests.
var ample = patience{time.Minute, time.Minute, time.Minute}

func start(t testing.TB, config console.Config) *Game {
	t.Helper()
	g, err := boot(pico8, config, ample)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func startBuiltin(t testing.TB, config console.Config) *console.Console {
	t.Helper()
	c, err := console.Boot(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func hold(buttons uint8, frames int) []console.Input {
	return slices.Repeat([]console.Input{{Buttons: [2]uint8{buttons}}}, frames)
}

func expectLog(t testing.TB, got *transcript, want ...string) {
	t.Helper()
	if !slices.Equal(got.log, want) {
		t.Errorf("the log is\n%q, want\n%q", got.log, want)
	}
}
