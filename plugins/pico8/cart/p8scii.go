package cart

import (
	"strings"
	"unicode/utf8"
)

// glyphs is each P8SCII character as printh shows it and as .p8 files store it.
var glyphs = [256]string{
	"\x00", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "\t", "\n", "ᵇ", "ᶜ", "\r", "ᵉ", "ᶠ",
	"▮", "■", "□", "⁙", "⁘", "‖", "◀", "▶", "「", "」", "¥", "•", "、", "。", "゛", "゜",
	" ", "!", `"`, "#", "$", "%", "&", "'", "(", ")", "*", "+", ",", "-", ".", "/",
	"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ":", ";", "<", "=", ">", "?",
	"@", "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O",
	"P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z", "[", `\`, "]", "^", "_",
	"`", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o",
	"p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "{", "|", "}", "~", "○",
	"█", "▒", "🐱", "⬇️", "░", "✽", "●", "♥", "☉", "웃", "⌂", "⬅️", "😐", "♪", "🅾️", "◆",
	"…", "➡️", "★", "⧗", "⬆️", "ˇ", "∧", "❎", "▤", "▥", "あ", "い", "う", "え", "お", "か",
	"き", "く", "け", "こ", "さ", "し", "す", "せ", "そ", "た", "ち", "つ", "て", "と", "な", "に",
	"ぬ", "ね", "の", "は", "ひ", "ふ", "へ", "ほ", "ま", "み", "む", "め", "も", "や", "ゆ", "よ",
	"ら", "り", "る", "れ", "ろ", "わ", "を", "ん", "っ", "ゃ", "ゅ", "ょ", "ア", "イ", "ウ", "エ",
	"オ", "カ", "キ", "ク", "ケ", "コ", "サ", "シ", "ス", "セ", "ソ", "タ", "チ", "ツ", "テ", "ト",
	"ナ", "ニ", "ヌ", "ネ", "ノ", "ハ", "ヒ", "フ", "ヘ", "ホ", "マ", "ミ", "ム", "メ", "モ", "ヤ",
	"ユ", "ヨ", "ラ", "リ", "ル", "レ", "ロ", "ワ", "ヲ", "ン", "ッ", "ャ", "ュ", "ョ", "◜", "◝",
}

const (
	// variationSelector follows the arrows and the O button, unless an editor dropped it.
	variationSelector = "\ufe0f"
	// The small "puny" letters, P8SCII's A to Z, are copied out of PICO-8 as italics.
	punyA, punyZ = '𝘢', '𝘻'
)

// codes maps the first rune of each glyph back to its character.
var codes = func() map[rune]byte {
	codes := make(map[rune]byte)
	for code, glyph := range glyphs {
		r, _ := utf8.DecodeRuneInString(glyph)
		codes[r] = byte(code)
	}
	for r := punyA; r <= punyZ; r++ {
		codes[r] = byte('A' + r - punyA)
	}
	return codes
}()

// ToUTF8 returns P8SCII text as printh shows it. A zero byte is kept.
func ToUTF8(p8scii []byte) string {
	var text strings.Builder
	text.Grow(len(p8scii))
	for _, code := range p8scii {
		text.WriteString(glyphs[code])
	}
	return text.String()
}

// FromUTF8 returns text as P8SCII. What is no glyph keeps its bytes: other
// scripts, and the raw bytes in which old carts store glyphs.
func FromUTF8(text string) []byte { return appendP8SCII(make([]byte, 0, len(text)), text) }

func appendP8SCII(dst []byte, text string) []byte {
	for text != "" {
		if text[0] < utf8.RuneSelf {
			dst, text = append(dst, text[0]), text[1:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if code, ok := codes[r]; ok {
			dst, text = append(dst, code), strings.TrimPrefix(text[size:], variationSelector)
		} else {
			dst, text = append(dst, text[:size]...), text[size:]
		}
	}
	return dst
}

// showRawGlyphs makes a file's text valid UTF-8, by spelling out its raw bytes.
func showRawGlyphs(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			shown.WriteString(glyphs[text[0]])
		} else {
			shown.WriteString(text[:size])
		}
		text = text[size:]
	}
	return shown.String()
}
