package cart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAnyROMSurvivesAsText(t *testing.T) {
	c := &Cart{Code: FromUTF8("?\"⬅️♥\"\n")}
	_, _ = rand.NewChaCha8([32]byte{}).Read(c.ROM[:])
	text, err := c.P8(nil)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := decodeP8(text); err != nil || again.rom != c.ROM || again.code.text != "?\"⬅️♥\"\n" {
		t.Errorf("it came back otherwise: %v", err)
	}
	c.ROM = blankROM()
	if text, err := c.P8(nil); err != nil || strings.Count(string(text), "\n") != 4 {
		t.Errorf("a blank cart is %q, %v", text, err)
	}
	c.Code = []byte("s=[[\n__gfx__\n]]\n")
	if text, err := c.P8(nil); err == nil {
		t.Errorf("code that ends its own section became %q", text)
	}
}

func TestTheLabelIsKept(t *testing.T) {
	palette := color.Palette{color.RGBA{A: 255}, color.RGBA{255, 0, 77, 255}, color.RGBA{41, 173, 255, 255}}
	picture := image.NewNRGBA(image.Rect(0, 0, pngWidth, pngHeight))
	picture.Set(labelLeft+1, labelTop, color.NRGBA{252, 3, 78, 253}) // the low bits are data
	picture.Set(labelLeft+labelSize-1, labelTop+labelSize-1, color.NRGBA{40, 172, 252, 252})
	asText := func(file []byte) string {
		text, err := (&Cart{ROM: blankROM(), file: file}).P8(palette)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	text := asText(file.Bytes())
	if !strings.Contains(text, "__label__\n010") || !strings.HasSuffix(text, "02\n") || strings.Count(text, "\n") != 4+labelSize {
		t.Errorf("a picture's label became %q", text)
	}
	if again := asText([]byte(text + "__gff__\n00\n")); again != text {
		t.Errorf("a text's label became %q", again)
	}
	picture.Set(labelLeft, labelTop, color.NRGBA{128, 128, 0, 255})
	file.Reset()
	_ = png.Encode(&file, picture)
	if strings.Contains(asText(file.Bytes()), "label") {
		t.Error("art in other colours became a label")
	}
}
