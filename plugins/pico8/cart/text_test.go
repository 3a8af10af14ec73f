package cart

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAnyROMSurvivesAsText(t *testing.T) {
	c := &Cart{Code: FromUTF8("?\"⬅️♥\"\n")}
	_, _ = rand.NewChaCha8([32]byte{}).Read(c.ROM[:])
	text, err := c.P8()
	if err != nil {
		t.Fatal(err)
	}
	if again, err := decodeP8(text); err != nil || again.rom != c.ROM || again.code.text != "?\"⬅️♥\"\n" {
		t.Errorf("it came back otherwise: %v", err)
	}
	c.ROM = blankROM()
	if text, err := c.P8(); err != nil || strings.Count(string(text), "\n") != 4 {
		t.Errorf("a blank cart is %q, %v", text, err)
	}
	c.Code = []byte("s=[[\n__gfx__\n]]\n")
	if text, err := c.P8(); err == nil {
		t.Errorf("code that ends its own section became %q", text)
	}
}
