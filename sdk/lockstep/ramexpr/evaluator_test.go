package ramexpr

import (
	"fmt"
	"strings"
	"testing"
)

var ram = Bytes{3, 0xfe, 0x34, 0x92, 0}

func TestValues(t *testing.T) {
	e := New(ram, map[string]int{"lives": 0})
	for expression, want := range map[string]string{
		"ram[0]": "3", "lives": "3", "u8[1]": "254", "i8[1]": "-2", "ram[ram[0]]": "146",
		"u16[2]": "37428", "i16[2]": "-28108", "u16be[2]": "13458", "i16be[1]": "-460",
		"u32[0]": "2452946435", "i32[0]": "-1842020861", "u32be[0]": "66991250", "i32be[1]": "-30109184",
		"0x10 + 0b11 + 010 + 1_000": "1029", "2 + 3*4 - -1": "15", "(2 + 3)*4": "20", "-7/2": "-3", "-7%4": "-3",
		"ram[1]>>4 | 1<<8 ^ 1": "270", "1 << 64": "0", "1 << -1": "0",
		"abs(i8[1]) + min(4, 9) + max(4, 9)": "15", "(lives > 1) + (lives > 2)": "2",
		"ram[0] & 1 == 1": "true", "lives != 3": "false", "lives < 3": "false", "lives <= 3": "true", "lives >= 4": "false",
		"!lives": "false", "!ram[4]": "true", "lives && 2": "true", "0 || 0": "false", "true": "true", "!true == false": "true",
		"lives == 3\r\n&& lives > 0\n": "true",
		// What is settled is not read.
		"ram[4] && 1/ram[4]": "false", "lives || ram[99]": "true",
	} {
		if got, err := e.Evaluate(expression, 1); string(got) != want {
			t.Errorf("%q is %s (%v), want %s", expression, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	e := New(ram, map[string]int{"x": 0, "lives": 1})
	for expression, want := range map[string]string{
		"ram[5]":                  "0x5 is not within memory, which has 0x5 bytes",
		"u16[4]":                  "the 16-bit number at 0x4 is not within memory",
		"ram[-1]":                 "at -0x1 is not within memory",
		"ram[1<<40]":              "is not within memory",
		"1 % ram[4]":              "it divides by zero",
		"score":                   "score is not known; the names are lives, x. Expressions read RAM",
		"ram[y] + 1":              "y is not known",
		"peek(1)":                 "peek(1) is not known",
		"min(1)":                  "min(1) is not known",
		"1.5":                     "1.5 is not known",
		"99999999999999999999":    "is not known",
		"x > 1 and x < 9":         "it cannot be read at column 7",
		"x = 1":                   "it cannot be read at column 3",
		"x // 8":                  "// is not an operator",
		strings.Repeat("(", 3000): "it has 3000 bytes, and the most is 2000",
	} {
		if got, err := e.Evaluate(expression, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q is %s (%v), want the refusal %q", expression, got, err, want)
		}
	}
}

func TestACompiledExpressionReadsThePresent(t *testing.T) {
	memory := Bytes{0}
	e := New(memory, nil)
	for i := range 2 * maxCompiled {
		memory[0] = byte(i)
		_, _ = e.Evaluate(fmt.Sprint(i), 0)
		if got, _ := e.Evaluate("ram[0]", 0); string(got) != fmt.Sprint(byte(i)) || len(e.compiled) > maxCompiled {
			t.Fatalf("at %d: %s, with %d compiled", i, got, len(e.compiled))
		}
	}
}
