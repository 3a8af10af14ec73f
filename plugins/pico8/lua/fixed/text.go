package fixed

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strconv"
)

// The format flags of tostr and tonum.
const (
	flagHex  = 1
	flagRaw  = 2 // the 32 bits as an integer
	flagZero = 4 // tonum gives 0 for what is no number
)

// Append appends n as tostr shows it: with at most four decimals, and with none
// when it is within 0.0001 of a whole number.
func Append(dst []byte, n Num) []byte {
	const nearlyWhole = 6
	dst, whole, fraction := appendSign(dst, n)
	switch {
	case fraction <= nearlyWhole:
		return strconv.AppendUint(dst, whole, 10)
	case fraction >= 1<<16-nearlyWhole:
		return strconv.AppendUint(dst, whole+1, 10)
	}
	scaled := fraction * 1e4
	halfToEven := 1<<15 - 1 + scaled>>16&1
	return appendDecimal(dst, whole, (scaled+halfToEven)>>16, 1e4)
}

// AppendShortest appends the shortest decimal that [Parse] turns back into n.
func AppendShortest(dst []byte, n Num) []byte {
	dst, whole, fraction := appendSign(dst, n)
	for scale := uint64(1); ; scale *= 10 {
		// Parsing rounds toward zero, so the candidate is rounded away from it.
		if decimals := (fraction*scale + 1<<16 - 1) >> 16; decimals<<16/scale == fraction {
			return appendDecimal(dst, whole, decimals, scale)
		}
	}
}

// appendSign also returns the two halves of n's magnitude.
func appendSign(dst []byte, n Num) (_ []byte, whole, fraction uint64) {
	magnitude := int64(n)
	if n < 0 {
		dst, magnitude = append(dst, '-'), -magnitude
	}
	return dst, uint64(magnitude >> 16), uint64(magnitude & 0xffff)
}

// appendDecimal appends whole + decimals/scale, without trailing zeros.
func appendDecimal(dst []byte, whole, decimals, scale uint64) []byte {
	dst = strconv.AppendUint(dst, whole, 10)
	if decimals == 0 {
		return dst
	}
	point := len(dst)
	dst = strconv.AppendUint(dst, scale+decimals, 10)
	dst[point] = '.' // over the 1 of scale, which kept the leading zeros
	return bytes.TrimRight(dst, "0")
}

// AppendTostr appends tostr(n, flags).
func AppendTostr(dst []byte, n Num, flags int) []byte {
	var bits [4]byte
	binary.BigEndian.PutUint32(bits[:], uint32(n))
	switch flags & (flagHex | flagRaw) {
	case flagHex:
		return hex.AppendEncode(append(hex.AppendEncode(append(dst, "0x"...), bits[:2]), '.'), bits[2:])
	case flagRaw:
		return strconv.AppendInt(dst, int64(n), 10)
	case flagHex | flagRaw:
		return hex.AppendEncode(append(dst, "0x"...), bits[:])
	}
	return Append(dst, n)
}
