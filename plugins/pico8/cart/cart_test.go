package cart

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const header = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n"

// memory is a set of files, by their paths with forward slashes.
type memory map[string]string

func (m memory) ReadFile(path string) ([]byte, error) {
	text, ok := m[filepath.ToSlash(path)]
	if !ok {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return []byte(text), nil
}

func withCode(code string) string { return header + "__lua__\n" + code }

func mustRead(t *testing.T, files Files, path string) *Cart {
	t.Helper()
	cart, err := Read(files, path)
	if err != nil {
		t.Fatal(err)
	}
	return cart
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, want)
	}
}

const (
	sampleCode = "__lua__\nprint(\"⬅️♥\")\nx=1\n"
	sampleData = "__gfx__\n12\n00Ab\n__gff__\n81\n__map__\n0102\n__sfx__\n0108020418f35\n__music__\n05 014243\n"
	sample     = header + sampleCode + sampleData
)

func TestSections(t *testing.T) {
	cart := mustRead(t, memory{"a.p8": sample}, "a.p8")
	if cart.Version != 43 || string(cart.Code) != "print(\"\x8b\x87\")\nx=1\n" {
		t.Errorf("got version %d and code %q", cart.Version, cart.Code)
	}
	for addr, want := range map[int]string{
		0x0000: "\x21\x00", 0x0040: "\x00\xba", 0x2000: "\x01\x02", 0x3000: "\x81\x00",
		0x3100: "\x81\x42\xc3\x44\x41\x42\x43\x44",
		0x3200: "\xd8\xd7\x00", 0x3240: "\x01\x08\x02\x04", 0x42fc: "\x00\x10\x00\x00",
	} {
		if got := string(cart.ROM[addr:][:len(want)]); got != want {
			t.Errorf("at %#x: got %x, want %x", addr, got, want)
		}
	}
}

func TestFirstSfxOfABlankCartHasSpeedOne(t *testing.T) {
	if speed := mustRead(t, memory{"a.p8": header}, "a.p8").ROM[0x3241]; speed != 1 {
		t.Errorf("got speed %d", speed)
	}
}

func TestLowerHalfOfTheMapIsShared(t *testing.T) {
	rom := mustRead(t, memory{"a.p8": header + "__map__\n" + strings.Repeat("00\n", 32) + "23\n"}, "a.p8").ROM
	if rom[0x1000] != 0x23 || rom[0x3000] != 0 {
		t.Errorf("row 32 gave %#x in the sprite sheet and %#x in the flags", rom[0x1000], rom[0x3000])
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	want := mustRead(t, memory{"a.p8": sample}, "a.p8")
	for name, text := range map[string]string{
		"crlf":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"cr":              strings.ReplaceAll(sample, "\n", "\r"),
		"bom":             "\ufeff" + sample,
		"utf-16":          utf16,
		"no url":          "pico-8 cartridge\nversion 4\n" + sampleCode + sampleData,
		"no header":       sampleCode + sampleData,
		"no selector":     strings.ReplaceAll(sample, variationSelector, ""),
		"raw glyphs":      strings.ReplaceAll(sample, "⬅️♥", "\x8b\x87"),
		"code last":       header + sampleData + strings.TrimSuffix(sampleCode, "\n"),
		"trailing blanks": header + sampleCode + strings.ReplaceAll(sampleData, "\n", " \t\n\n"),
		"other sections":  header + sampleCode + "__label__\n77\n__meta:title__\nhi\n" + sampleData + "__change_mask__\nff\n",
	} {
		got := mustRead(t, memory{"игра 1/A.P8": text}, "игра 1/A.P8")
		if !bytes.Equal(got.Code, want.Code) || got.ROM != want.ROM {
			t.Errorf("%s: code %q, same ROM %v", name, got.Code, got.ROM == want.ROM)
		}
	}
}

func TestP8SCII(t *testing.T) {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	if back := FromUTF8(ToUTF8(all)); !bytes.Equal(back, all) {
		t.Errorf("the character set came back as %x", back)
	}
	if got := ToUTF8([]byte("\x01\x0c\x10\x7f\x8e\x9a\xffA")); got != "¹ᶜ▮○🅾️あ◝A" {
		t.Errorf("got %s", got)
	}
	if got := string(FromUTF8("_𝘦𝘯𝘷 é")); got != "_ENV \xc3\xa9" {
		t.Errorf("got %q", got)
	}
}

func TestFind(t *testing.T) {
	files := memory{
		"game/text.p8":      withCode("text"),
		"game/text.p8.png":  pictureOf(t, []byte("hidden")),
		"game/image.p8.png": pictureOf(t, []byte("image")),
		"game/sub/LOUD.P8":  withCode("loud"),
		"game/v1.2.p8":      withCode("dotted"),
		"game/broken.p8":    withCode("#include gone.lua\n") + sampleData,
	}
	for name, want := range map[string]string{
		"text": "text", "text.p8": "text", "text.p8.png": "hidden", "image": "image", "image.p8": "image",
		`sub\LOUD`: "loud", "../game/v1.2": "dotted",
	} {
		if cart, err := Find(files, "game", name); err != nil || string(cart.Code) != want+"\n" {
			t.Errorf("%s: got %v, want the code %q", name, err, want)
		}
	}
	if _, err := Find(files, "game", "gone"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing cart gave %v", err)
	}
	if _, err := Find(files, "game", "#celeste"); !errors.Is(err, ErrNetwork) {
		t.Errorf("a BBS cart gave %v", err)
	}
	if cart, err := Find(files, "game", "broken"); err == nil || errors.Is(err, fs.ErrNotExist) || cart.ROM[0] != 0x21 {
		t.Errorf("a missing include gave %v", err)
	}
	if rom, err := FindROM(files, "game", "broken"); err != nil || rom[0] != 0x21 {
		t.Errorf("the ROM of a cart with a missing include gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample, "")
	f.Add(withCode("--[[\n]] x='\\\n'\n#include b.p8:1\n#include b.p8\n"), "a\n-->8\n#include a.p8:0")
	f.Add(pictureOf(f, []byte("#include b.p8")), sample)
	f.Fuzz(func(t *testing.T, first, second string) {
		cart, err := Read(memory{"a.p8": first, "b.p8": second}, "a.p8")
		if err != nil {
			return
		}
		for i, line := range bytes.SplitAfter(cart.Code, []byte("\n")) {
			if at := cart.Locate(i + 1); len(line) > 0 && (at.Line < 1 || (at.Source == "") != (len(line) == 1)) {
				t.Fatalf("line %d, %q, is located at %+v", i+1, line, at)
			}
			if i > 1000 {
				break
			}
		}
	})
}
