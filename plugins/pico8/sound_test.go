package pico8

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// chimes starts music in frame 0, and a tone of 16 ticks in frames 10 and 20.
var chimes = "music(1) n=0 function _update() n+=1 if(n==10 or n==20) sfx(2) sfx(2)\n if(n==30) music(-1) sfx(-1) music(9) ?'\\ac'\nend\n" +
	"__sfx__\n00100000\n00100000\n0010000021070\n__music__\n00 41424344\n00 01424344\n"

func TestResultsListTheSoundsThatBegan(t *testing.T) {
	type args = map[string]any
	call := caller(t)
	expect := func(result, want string) {
		t.Helper()
		if _, list, _ := strings.Cut(result, `"sounds":`); !strings.HasPrefix(list, want) || want == "" && list != "" {
			t.Errorf("want the sounds %s in %s", want, result)
		}
	}
	expect(call("boot", args{"cart_path": cartsWith(t, "a.p8", chimes), "engine": builtinEngine}), `["music 1"]`)
	expect(call("step", args{"frames": 9, "watch": []string{"sfx(5)"}}), "")
	expect(call("step", args{"frames": 11}), `["sfx 2"]`)
	expect(call("step", args{"frames": 10}), `["sfx 63"]`)
	expect(call("seek", args{"frame": 25}), "")
}

func TestSaveWritesTheSoundOfAGIFsFrames(t *testing.T) {
	type args = map[string]any
	const header, perFrame, tick = 44, 735, 183
	call, path := caller(t), filepath.Join(t.TempDir(), "a.wav")
	save := func(from int) (file []byte, samples []int16) {
		t.Helper()
		result := call("save", args{"path": path, "from": from})
		file, _ = os.ReadFile(path)
		if !strings.Contains(result, `"seconds"`) || int(binary.LittleEndian.Uint32(file[4:])) != len(file)-8 {
			t.Fatalf("%s, and a file of %d bytes", result, len(file))
		}
		samples = make([]int16, binary.LittleEndian.Uint32(file[header-4:])/2)
		_, _ = binary.Decode(file[header:], binary.LittleEndian, samples)
		return file, samples
	}
	call("boot", args{"cart_path": cartsWith(t, "a.p8", chimes), "engine": builtinEngine})
	if result := call("save", args{"path": path}); !strings.Contains(result, "step first") {
		t.Errorf("with no frames: %s", result)
	}
	call("step", args{"frames": 28})
	file, samples := save(5)
	if format := "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x22\x56\x00\x00\x44\xac\x00\x00\x02\x00\x10\x00data"; string(file[8:header-4]) != format {
		t.Errorf("the header is %q", file[:header])
	}
	start := 0
	for samples[start] == 0 {
		start++
	}
	if max(start-5*perFrame, 5*perFrame-start) > tick || max(len(samples)-23*perFrame, 23*perFrame-len(samples)) > tick {
		t.Errorf("the tone starts at sample %d of %d", start, len(samples))
	}
	save(21)
	if again, _ := save(5); !bytes.Equal(again, file) {
		t.Error("the same frames gave another sound")
	}

	theirs := append([]byte{}, file[:header+2*len(samples)]...)
	if err := os.WriteFile(path, theirs, 0o600); err != nil {
		t.Fatal(err)
	}
	if result := call("save", args{"path": path}); !strings.Contains(result, "Playhead did not write it") {
		t.Errorf("over someone's file: %s", result)
	}
}
