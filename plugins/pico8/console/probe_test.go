package console

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// recording is what PICO-8 0.2.7 printed and drew for a cart.
type recording struct {
	Cart, Repo string
	Seed       int
	Steps      []step
	Log        []string
	Screens    []string
}

type step struct {
	Buttons []string
	Frames  int
}

func readRecording(t testing.TB, path string) (r recording) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r recording) inputs() (inputs []Input) {
	for _, step := range r.Steps {
		var input Input
		for _, name := range step.Buttons {
			input.Buttons[0] |= 1 << slices.Index(ButtonNames, name)
		}
		inputs = append(inputs, slices.Repeat([]Input{input}, step.Frames)...)
	}
	return inputs
}

type transcript struct{ log, files, unsupported, warnings []string }

func (o *transcript) Played(string)           {}
func (o *transcript) Warn(line string)        { o.warnings = append(o.warnings, line) }
func (o *transcript) Unsupported(call string) { o.unsupported = append(o.unsupported, call) }
func (o *transcript) Log(file, line string) {
	if file == "" {
		o.log = append(o.log, line)
	} else {
		o.files = append(o.files, file+": "+line)
	}
}

func collectingAlways(config *Config) { config.collectAlways = true }

func bootFile(t testing.TB, path string, seed int, options ...func(*Config)) (*Console, *transcript) {
	t.Helper()
	output := &transcript{}
	config := Config{
		Files: cart.Disk(path), Path: path, Seed: fixed.FromInt(seed), Output: output,
		Date: time.Unix(1.7e9, 0).UTC(),
	}
	for _, option := range options {
		option(&config)
	}
	c, err := Boot(config)
	if err != nil {
		t.Fatal(err)
	}
	return c, output
}

func checksum(c *Console) string {
	screen := NewScreen()
	c.Picture(screen)
	rgb := make([]byte, 0, 3*len(screen.Pix))
	for _, index := range screen.Pix {
		color := gfx.Palette[index]
		rgb = append(rgb, color.R, color.G, color.B)
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(rgb))
}

// check plays a recording, and compares every picture and every line.
func (r recording) check(t *testing.T, path string, options ...func(*Config)) {
	c, output := bootFile(t, path, r.Seed, options...)
	inputs := r.inputs()
	for i, want := range r.Screens {
		if c.Step(inputs[i]); c.State() != Failed && checksum(c) != want {
			t.Fatalf("frame %d of %d differs", i+1, len(r.Screens))
		}
	}
	if c.State() == Failed {
		t.Errorf("the cart failed: %v", c.Failure())
	}
	if r.Log == nil {
		return
	}
	for i := range min(len(r.Log), len(output.log)) {
		if output.log[i] != r.Log[i] {
			t.Errorf("line %d: got %q, want %q", i+1, output.log[i], r.Log[i])
		}
	}
	if len(output.log) != len(r.Log) {
		t.Errorf("got %d lines, want %d", len(output.log), len(r.Log))
	}
}

func recordingsIn(t testing.TB, dir string) map[string]recording {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	if len(paths) == 0 {
		t.Fatalf("no recordings in %s", dir)
	}
	recordings := map[string]recording{}
	for _, path := range paths {
		recordings[strings.TrimSuffix(filepath.Base(path), ".json")] = readRecording(t, path)
	}
	return recordings
}

func TestProbes(t *testing.T) {
	const dir = "../../../testdata/probes"
	for name, r := range recordingsIn(t, dir) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r.check(t, filepath.Join(dir, r.Cart))
			if strings.HasPrefix(name, "lang_") || strings.HasPrefix(name, "api_") {
				r.check(t, filepath.Join(dir, r.Cart), collectingAlways)
			}
		})
	}
}

// games returns recordings of other people's games, which are not part of the project.
func games(t testing.TB) (recordings map[string]recording, cartOf func(recording) string) {
	dir, carts := os.Getenv("PICO8_RECORDINGS"), os.Getenv("PICO8_GAMES")
	if dir == "" || carts == "" {
		t.Skip("set PICO8_RECORDINGS to a folder of recordings, and PICO8_GAMES to one with their repositories as OWNER+NAME")
	}
	return recordingsIn(t, dir), func(r recording) string {
		return filepath.Join(carts, strings.Replace(r.Repo, "/", "+", 1), r.Cart)
	}
}

func TestGames(t *testing.T) {
	recordings, cartOf := games(t)
	for name, r := range recordings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r.check(t, cartOf(r))
		})
	}
}
