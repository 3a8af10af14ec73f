package fixed

import (
	"bytes"
	"fmt"
	"strconv"
)

// Append appends n as tostr shows it: at most four decimals.
func Append(dst []byte, n Num) []byte {
	dst = strconv.AppendFloat(dst, float64(n)/65536, 'f', 4, 64)
	return bytes.TrimSuffix(bytes.TrimRight(dst, "0"), []byte("."))
}

// AppendShortest appends the shortest decimal that gives n back.
func AppendShortest(dst []byte, n Num) []byte {
	return strconv.AppendFloat(dst, float64(n)/65536, 'f', -1, 64)
}

// AppendTostr appends tostr(n, flags).
func AppendTostr(dst []byte, n Num, flags int) []byte {
	switch flags & 3 {
	case 1:
		return fmt.Appendf(dst, "0x%04x.%04x", uint32(n)>>16, uint16(n))
	case 2:
		return strconv.AppendInt(dst, int64(n), 10)
	case 3:
		return fmt.Appendf(dst, "0x%08x", uint32(n))
	}
	return Append(dst, n)
}

// ParseLiteral reads a numeral of source code.
func ParseLiteral(text []byte) (Num, bool) {
	s := string(bytes.ToLower(text))
	if len(s) > 2 && (s[:2] == "0x" || s[:2] == "0b") {
		base := 16.0
		if s[1] == 'b' {
			base = 2
		}
		v, scale, point := 0.0, 65536.0, false
		for _, c := range s[2:] {
			if c == '.' {
				point = true
				continue
			}
			d, err := strconv.ParseInt(string(c), int(base), 8)
			if err != nil {
				return 0, false
			}
			if v = v*base + float64(d); point {
				scale /= base
			}
		}
		return Num(int64(v * scale)), true
	}
	f, err := strconv.ParseFloat(s, 64)
	return Num(int64(f * 65536)), err == nil
}

// Parse reads a string that is used as a number.
func Parse(text []byte) (Num, bool) { return ParseLiteral(bytes.TrimSpace(text)) }

// Tonum is tonum(text, flags).
func Tonum(text []byte, flags int) (Num, bool) { return Parse(text) }
