package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// sample is never saved again: it stands for the files that users already have.
func sample(t testing.TB) string {
	content, err := os.ReadFile("../../../testdata/replays/format1.replay.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"BOM": "\uFEFF" + clean, "UTF-16": wide, "no last newline": strings.TrimSpace(clean), "tabs": strings.ReplaceAll(clean, "  ", "\t"),
	} {
		r, err := Parse(name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if again, err := r.Encode(); string(again) != clean || err != nil {
			t.Errorf("%s is written as %s, %v", name, again, err)
		}
		if r.Frames() != 57 || len(r.Pictures) != 58 || r.Steps[1].Line != 15 || r.Expect[1].Line != 25 {
			t.Errorf("%s: %+v", name, r)
		}
		if name != "tabs" && Hash([]byte(text)) != Hash([]byte(clean)) {
			t.Errorf("%s has another hash", name)
		}
	}
}

func TestAFormatterMaySortTheKeys(t *testing.T) {
	r, _ := Parse("f", []byte(sample(t)))
	for r.Pictures = nil; len(r.Pictures) < 200; {
		r.Pictures = append(r.Pictures, uint32(len(r.Pictures)))
	}
	written, _ := r.Encode()
	var tree any
	_ = json.Unmarshal(written, &tree)
	sorted, _ := json.MarshalIndent(tree, "", "    ")
	if again, err := Parse("f", sorted); err != nil || !slices.Equal(again.Pictures, r.Pictures) || again.Frames() != 57 {
		t.Errorf("%+v, %v", again, err)
	}
}

func TestAFileCutAnywhereIsRefusedAtItsLastLine(t *testing.T) {
	whole := strings.TrimSpace(sample(t))
	for size := range len(whole) {
		_, err := Parse("cut", []byte(whole[:size]))
		line := strings.Count(strings.TrimSpace(whole[:size]), "\n") + 1
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Line != line || !strings.Contains(fault.Problem, "cut off") {
			t.Fatalf("cut to %d bytes, in line %d: %v", size, line, err)
		}
	}
}

func TestABrokenFileIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, broken, want string }{
		{`"format": 1`, `"format": 3, "new": {}`, "f:3: this replay has format 3"},
		{`"format": 1,`, ``, "f:1: this is not a replay file"},
		{`"seed": 7,`, `"seed": 7`, "f:11: this is not valid JSON"},
		{`"seed": 7,`, "<<<<<<< HEAD", "f:10: this is not valid JSON"},
		{`"seed": 7,`, ``, `f:1: the replay has no "seed"`},
		{`"seed": 7`, `"seed": 1e10`, "f:10: seed must be an integer"},
		{`"seed": 7`, `"seed": 7, "seed": 8`, `f:10: the file has "seed" twice`},
		{`"seed"`, `"sead"`, `f:10: a replay has no member "sead"`},
		{`"path": "painter.p8"`, `"path": ""`, "f:5: a replay names its game"},
		{`{"frames":30}`, `{"frame":30}`, `f:16: a step is like`},
		{`{"frames":30}`, `{"frames":-1}`, `f:16: a step has 1 to 36000 frames, not -1`},
		{`{"frames":30}`, `{"frames":"many"}`, `f:16: a step is like`},
		{`{"frames":30}`, `null`, `f:16: a step is like`},
		{`{"frames":30}`, `{"frames":1,"edit":"a=1"}`, `f:16: a step has an edit or else frames`},
		{`{"frames":30},`, strings.Repeat(`{"frames":36000},`, 60), `f:16: the steps pass 2000000 frames`},
		{`"buttons":1`, `"buttons":8`, `f:17: a step is like {"buttons":["NAME"],"frames":30} or {"edit":"CODE"}: mouse.buttons must be an integer from 0 to 7`},
		{`"ready"`, `"done"`, `f:22: state must be`},
		{`"10":`, `"11":`, `f:31: these pictures start at frame 11`},
		{`7645a9bb`, `7645a9b`, `f:31: "7645a9b" is no checksum`},
		{`*31`, `*99999999999`, `f:32: "5c1781e6*99999999999" is no checksum`},
	} {
		if _, err := Parse("f", []byte(strings.Replace(sample(t), c.old, c.broken, 1))); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("with %.30s: got %v, want %s", c.broken, err, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	names := []string{"a.replay.json", "A.REPLAY.JSON", "a.replay (1).json", "a.replay(2).json"}
	for _, name := range append(names, "a.json", "replay.json", "a.replay", "a.replay.json.bak") {
		if IsName(name) != slices.Contains(names, name) {
			t.Errorf("%s: %v", name, IsName(name))
		}
	}
}

// Whatever is read can be written, and then reads the same.
func FuzzParse(f *testing.F) {
	withAims, _ := os.ReadFile("testdata/format2.replay.json")
	if r, err := Parse("f", withAims); err != nil || r.Frames() != 10 {
		f.Fatalf("format 2 reads as %+v, %v", r, err)
	}
	f.Add([]byte(sample(f)))
	f.Add(withAims)
	f.Fuzz(func(t *testing.T, content []byte) {
		r, err := Parse("f", content)
		if err != nil {
			return
		}
		written, _ := r.Encode()
		if r, err = Parse("f", written); err != nil {
			t.Fatal(err)
		}
		if again, _ := r.Encode(); !bytes.Equal(again, written) {
			t.Errorf("%s became %s", written, again)
		}
	})
}

func TestOnlyTextIgnoresItsLineEnds(t *testing.T) {
	image, other := []byte("\x89PNG\r\n\x00\r"), []byte("\x89PNG\n\x00\n")
	if Hash(image) == Hash(other) || !HasHash(image, Hash(image)) {
		t.Error("two binary files have one hash")
	}
	if asFormat1 := hashOfText(plainText(image)); !HasHash(image, asFormat1) {
		t.Error("a binary file in a stored replay seems to have changed")
	}
}

// BenchmarkRefusingTheLongestReplay gives all that the process has taken from the system.
func BenchmarkRefusingTheLongestReplay(b *testing.B) {
	text := []byte(`{"format":1,"steps":[` + strings.Repeat(`{"buttons":["x"],"frames":1},`, MaxFrames) + `{"frames":1}]}`)
	for b.Loop() {
		if _, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), "the steps pass") {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "MB")
}
