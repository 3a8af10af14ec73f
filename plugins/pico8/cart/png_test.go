package cart

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"testing"
)

func encodePNG(t testing.TB, picture image.Image) string {
	var file strings.Builder
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// imageOf returns a binary cart whose ROM starts with 0x1b.
func imageOf(codeArea []byte) []byte {
	data := make([]byte, imageSize)
	data[0] = 0x1b
	copy(data[ROMSize:], codeArea)
	return data
}

func pictureOf(t testing.TB, codeArea []byte) string {
	picture := image.NewNRGBA(image.Rect(0, 0, pngWidth, pngHeight))
	for i, b := range append(imageOf(codeArea), 43) {
		picture.SetNRGBA(i%pngWidth, i/pngWidth, color.NRGBA{A: 0xfc | b>>6, R: 0x80 | b>>4&3, G: b >> 2 & 3, B: b & 3})
	}
	return encodePNG(t, picture)
}

// fixture reads testdata, where code.pxa and code.old are the code of code.p8, compressed.
func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestBinaryCarts(t *testing.T) {
	want := mustRead(t, Disk("testdata/code.p8"), "testdata/code.p8").Code
	for format, area := range map[string][]byte{"plain": want, "old": fixture(t, "code.old"), "pxa": fixture(t, "code.pxa")} {
		files := memory{"a.p8.png": pictureOf(t, area), "misnamed.p8": pictureOf(t, area), "a.p8.rom": string(imageOf(area))}
		for path := range files {
			cart := mustRead(t, files, path)
			if !bytes.Equal(cart.Code, want) || cart.ROM[0] != 0x1b || cart.Version != 43 && path != "a.p8.rom" {
				t.Errorf("%s, %s: version %d, ROM %#x, code %q", path, format, cart.Version, cart.ROM[0], cart.Code)
			}
			if got, want := cart.Locate(3), (Location{path, 3, `print("⬅️ ♥ ᶜ8 UPPER")`}); got != want {
				t.Errorf("%s: got %+v, want %+v", format, got, want)
			}
		}
	}
}

func TestOldCartsLoseTheirShim(t *testing.T) {
	for _, shim := range shims {
		code := "x=1\n" + shim
		area := append([]byte(oldMagic), 0, byte(len(code)), 0, 0)
		for _, c := range []byte(code) {
			area = append(area, 0, c)
		}
		if got, err := decompress(area); err != nil || string(got) != "x=1\n" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestCodeAloneIsACart(t *testing.T) {
	short := make([]byte, ROMSize+4)
	copy(short[ROMSize:], "x=1\n")
	for path, data := range map[string]string{
		"main.lua": "\ufeff#include b.lua\r\n", "whole.LUA": "pico-8 cartridge\n__lua__\nx=1\n", "tiny.p8.rom": "x=1", "short.p8.rom": string(short),
	} {
		if got, err := Read(memory{path: data, "b.lua": "x=1"}, path); err != nil || string(got.Code) != "x=1\n" {
			t.Errorf("%s: got %v", path, err)
		}
	}
	packed := fixture(t, "code.pxa")
	code, _ := decompress(packed)
	if got, err := Read(memory{"tiny.p8.rom": string(packed)}, "tiny.p8.rom"); err != nil || !bytes.Equal(bytes.TrimSpace(got.Code), bytes.TrimSpace(code)) {
		t.Errorf("a compressed tiny cart: got %v", err)
	}
}

func TestCompressedSize(t *testing.T) {
	// In bits: a is 10 at rank 97 and then 6 at rank 0, and a copy from just before is 8, and 3 for each 7 characters.
	for code, want := range map[string]int{"": 0, "a": 10, "aaa": 10 + 6 + 6, strings.Repeat("a", 1+3+7*8): 10 + 8 + 3*9} {
		if got := CompressedSize([]byte(code)); got != compressedHeader+(want+7)/8 {
			t.Errorf("%q: got %d bytes, want a header and %d bits", code, got, want)
		}
	}
	// The fixture's compressor tries harder than PICO-8's.
	packed := fixture(t, "code.pxa")
	code, _ := decompress(packed)
	if got, least := CompressedSize(code), int(packed[6])<<8|int(packed[7]); got < least || got > least*106/100 {
		t.Errorf("got %d bytes, want a little over %d", got, least)
	}
}

func TestWhatIsNoCartIsRefused(t *testing.T) {
	opaque := image.NewRGBA(image.Rect(0, 0, pngWidth, pngHeight))
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	for _, test := range []struct{ path, data, want string }{
		{"main.txt", "print(1)\n", "main.txt: not a PICO-8 cart"},
		{"empty.p8", "", "not a PICO-8 cart"},
		{"sheet.png", encodePNG(t, image.NewGray(image.Rect(0, 0, 128, 128))), "the picture is 128x128"},
		{"resaved.p8.png", encodePNG(t, opaque), "holds no cart data"},
		{"cut.p8.png", pictureOf(t, nil)[:100], "the picture is damaged"},
		{"empty.p8.rom", "", "it has 0 bytes"},
		{"long.p8.rom", string(make([]byte, imageSize+1)), "it has 32769 bytes"},
		{"pxa.p8.png", pictureOf(t, []byte(pxaMagic+"\x00\x09\x00\x00\xfe")), "compressed code is damaged"},
		{"rank.p8.png", pictureOf(t, []byte(pxaMagic+"\x00\x09\x00\x00\xff\xff")), "past 255"},
		{"old.p8.png", pictureOf(t, []byte(oldMagic+"\x00\x09\x00\x00\xff\xff")), "before its start"},
	} {
		_, err := Read(memory{test.path: test.data}, test.path)
		wantError(t, err, test.want)
	}
	for _, name := range []string{"code.old", "code.pxa"} {
		_, err := decompress(fixture(t, name)[:500])
		wantError(t, err, "ends before")
	}
}

func fuzzDecompressor(f *testing.F, name string, decompress func([]byte, int) ([]byte, error)) {
	f.Add(fixture(f, name)[compressedHeader:], uint16(1000))
	f.Fuzz(func(t *testing.T, body []byte, length uint16) {
		if code, _ := decompress(body, int(length)); len(code) > int(length) {
			t.Errorf("got %d bytes for a length of %d", len(code), length)
		}
	})
}

func FuzzPXA(f *testing.F) { fuzzDecompressor(f, "code.pxa", decompressPXA) }
func FuzzOld(f *testing.F) { fuzzDecompressor(f, "code.old", decompressOld) }
