package fixed

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

const blanks = " \t\n\v\f\r"

// ParseLiteral reads a numeral of source code: decimal, 0x or 0b, with an
// optional fraction. It rounds toward zero, and wraps.
func ParseLiteral(text []byte) (Num, bool) {
	if len(text) > 2 && text[0] == '0' {
		switch text[1] {
		case 'x', 'X':
			return parseBits(text[2:], 4)
		case 'b', 'B':
			return parseBits(text[2:], 1)
		}
	}
	if len(text) == 0 || text[0] != '.' && digit(text[0]) > 9 {
		return 0, false
	}
	return parseDecimal(text)
}

// Parse reads a string that is used as a number: a numeral with an optional
// sign, and blanks around them.
func Parse(text []byte) (Num, bool) {
	text, sign := cutSign(bytes.Trim(text, blanks))
	n, ok := ParseLiteral(text)
	return sign * n, ok
}

// Tonum is tonum(text, flags). It reports false when tonum returns no value.
func Tonum(text []byte, flags int) (Num, bool) {
	switch flags & (flagHex | flagRaw) {
	case flagHex:
		return looseHex(text) << 16, true
	case flagRaw:
		return looseInteger(text), true
	case flagHex | flagRaw:
		return looseHex(text), true
	}
	n, ok := Parse(text)
	return n, ok || flags&flagZero != 0
}

func cutSign(text []byte) (rest []byte, sign Num) {
	if rest, ok := bytes.CutPrefix(text, []byte("-")); ok {
		return rest, -1
	}
	return bytes.TrimPrefix(text, []byte("+")), 1
}

// parseDecimal goes through a float64, as PICO-8 does: twenty nines after the point make 1.
func parseDecimal(text []byte) (Num, bool) {
	var whole Num
	plain := len(text) < 16 // so that a float64 would hold it exactly
	for _, c := range text {
		switch {
		case digit(c) <= 9:
			whole = whole*10 + digit(c)
		case c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-':
			plain = false
		default:
			return 0, false
		}
	}
	if plain {
		return whole << 16, true
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return 0, errors.Is(err, strconv.ErrRange)
	}
	return Num(int64(math.Mod(value, 1<<16) * float64(One))), true
}

// parseBits reads digits that are each worth a number of bits.
func parseBits(text []byte, width int) (n Num, ok bool) {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	for _, c := range whole {
		if digit(c) >= 1<<width {
			return 0, false
		}
		n = n<<width | digit(c)<<16
	}
	for i, c := range fraction {
		if digit(c) >= 1<<width {
			return 0, false
		}
		n |= digit(c) << 16 >> ((i + 1) * width)
	}
	return n, len(whole)+len(fraction) > 0
}

// looseHex reads up to a zero byte, taking what is no digit as 0.
func looseHex(text []byte) (n Num) {
	text, _, _ = bytes.Cut(text, []byte{0})
	for _, c := range text {
		n = n<<4 | digit(c)%noDigit
	}
	return n
}

// looseInteger reads the integer that text starts with.
func looseInteger(text []byte) (n Num) {
	text, sign := cutSign(bytes.TrimLeft(text, blanks))
	for ; len(text) > 0 && digit(text[0]) <= 9; text = text[1:] {
		n = n*10 + digit(text[0])
	}
	return sign * n
}

const noDigit = 16

// digit returns a hexadecimal digit's value as a plain integer, or noDigit.
func digit(c byte) Num {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return Num(c - '0')
	case 'a' <= lower && lower <= 'f':
		return Num(lower-'a') + 10
	}
	return noDigit
}
