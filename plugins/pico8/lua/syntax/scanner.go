package syntax

import (
	"bytes"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

type scanner struct {
	source []byte
	pos    int
	line   int
	// dottedIndexes reads the 1 in a.1.x as an index, where Lua sees the numeral ".1.".
	dottedIndexes bool
	last          Kind
}

// at returns the byte at an offset from the current one, or 0 past the end.
func (s *scanner) at(offset int) byte {
	if s.pos+offset < len(s.source) {
		return s.source[s.pos+offset]
	}
	return 0
}

func (s *scanner) done() bool { return s.pos >= len(s.source) }

func (s *scanner) skipWhile(matches func(byte) bool) {
	for !s.done() && matches(s.source[s.pos]) {
		s.pos++
	}
}

func (s *scanner) next() token {
	before := s.pos
	t := token{startsLine: s.skipBlanks()}
	start := s.pos
	t.line, t.spaced = s.line, start > before
	switch c := s.at(0); {
	case s.done():
		t.kind = endOfFile
	case isLetter(c):
		s.skipWhile(isWordByte)
		t.kind, t.text = name, string(s.source[start:s.pos])
		if keyword, ok := kindsBySpelling[t.text]; ok {
			t.kind = keyword
		}
	case s.dottedIndexes && !t.spaced && c == '.' && isDigit(s.at(1)) && endsPrefix(s.last):
		s.pos++
		s.skipWhile(isDigit)
		t.kind = dottedIndex
		t.number, _ = fixed.ParseLiteral(s.source[start+1 : s.pos])
	case isDigit(c) || c == '.' && isDigit(s.at(1)):
		t.kind, t.number = number, s.numeral()
	case c == '"' || c == '\'':
		t.kind, t.text = text, s.quotedString()
	case s.longBracketLevel() >= 0:
		t.kind, t.text = text, s.longString("string")
	default:
		t.kind, t.operator = s.punctuation()
	}
	t.raw, s.last = s.source[start:s.pos], t.kind
	return t
}

// endsPrefix reports whether a token can end something that is indexed.
func endsPrefix(kind Kind) bool {
	return kind == name || kind == dottedIndex || kind == rightBracket || kind == rightParen
}

// skipBlanks skips white space and comments, and reports whether a line ended among them.
func (s *scanner) skipBlanks() (lineEnded bool) {
	for {
		switch c := s.at(0); {
		case c == '\n':
			s.line++
			s.pos++
			lineEnded = true
		case isSpace(c):
			s.pos++
		case (c == '-' || c == '/') && s.at(1) == c:
			s.pos += 2
			if c == '-' && s.longBracketLevel() >= 0 {
				s.longString("comment")
			} else {
				s.skipWhile(func(c byte) bool { return c != '\n' })
			}
		default:
			return lineEnded
		}
	}
}

func (s *scanner) punctuation() (kind, operator Kind) {
	for length := min(3, len(s.source)-s.pos); length > 0; length-- {
		kind, ok := kindsBySpelling[string(s.source[s.pos:s.pos+length])]
		if !ok {
			continue
		}
		s.pos += length
		if Plus <= kind && kind <= DotDot && s.at(0) == '=' {
			s.pos++
			return compoundAssign, kind
		}
		return kind, 0
	}
	if c := s.at(0); c < ' ' {
		Fail(s.line, "unexpected symbol near char(%d)", c)
	}
	Fail(s.line, "unexpected symbol near '%s'", s.source[s.pos:s.pos+1])
	return 0, 0
}

// numeral stops at the first byte that is no digit of its base, so 1e2 is 1 and then e2.
func (s *scanner) numeral() fixed.Num {
	start, inBase := s.pos, isDigit
	if s.at(0) == '0' {
		switch s.at(1) {
		case 'x', 'X':
			s.pos, inBase = s.pos+2, isHexDigit
		case 'b', 'B':
			s.pos, inBase = s.pos+2, func(c byte) bool { return c == '0' || c == '1' }
		}
	}
	s.skipWhile(func(c byte) bool { return c == '.' || inBase(c) })
	n, ok := fixed.ParseLiteral(s.source[start:s.pos])
	if !ok {
		Fail(s.line, "malformed number near '%s'", s.source[start:s.pos])
	}
	return n
}

// longBracketLevel returns the number of equals signs in an opening [==[, or -1 without one.
func (s *scanner) longBracketLevel() int {
	if s.at(0) != '[' {
		return -1
	}
	level := 0
	for s.at(1+level) == '=' {
		level++
	}
	if s.at(1+level) != '[' {
		return -1
	}
	return level
}

func (s *scanner) longString(what string) string {
	level := s.longBracketLevel()
	s.pos += level + 2
	closing := []byte("]" + strings.Repeat("=", level) + "]")
	body, _, closed := bytes.Cut(s.source[s.pos:], closing)
	if !closed {
		Fail(s.line, "unfinished long %s", what)
	}
	s.pos += len(body) + len(closing)
	s.line += bytes.Count(body, []byte{'\n'})
	return strings.TrimPrefix(string(body), "\n")
}

func (s *scanner) quotedString() string {
	start, quote := s.pos, s.at(0)
	var value []byte
	for s.pos++; s.at(0) != quote; {
		c := s.at(0)
		if s.done() || c == '\n' {
			Fail(s.line, "unfinished string near '%s'", abbreviate(s.source[start:min(s.pos, len(s.source))]))
		}
		s.pos++
		if c == '\\' && !s.done() {
			value = s.appendEscape(value)
		} else {
			value = append(value, c)
		}
	}
	s.pos++
	return string(value)
}

// controlEscapes spells the control codes 1 to 13.
const controlEscapes = `*#-|+^abtnvfr`

// appendEscape reads what follows a backslash.
func (s *scanner) appendEscape(value []byte) []byte {
	start, c := s.pos-1, s.at(0)
	s.pos++
	if code := strings.IndexByte(controlEscapes, c); code >= 0 {
		return append(value, byte(code+1))
	}
	switch {
	case c == '\\' || c == '"' || c == '\'':
		return append(value, c)
	case c == '\n':
		s.line++
		return append(value, c)
	case c == 'z':
		s.skipWhile(isSpace)
		s.line += bytes.Count(s.source[start:s.pos], []byte{'\n'})
		return value
	case c == 'x' && isHexDigit(s.at(0)) && isHexDigit(s.at(1)):
		s.pos += 2
		return append(value, hexValue(s.at(-2))<<4|hexValue(s.at(-1)))
	case isDigit(c):
		code := int(c - '0')
		for ; s.pos < start+4 && isDigit(s.at(0)); s.pos++ {
			code = code*10 + int(s.at(0)-'0')
		}
		if code > 255 {
			Fail(s.line, "decimal escape too large near '%s'", s.source[start:s.pos])
		}
		return append(value, byte(code))
	}
	Fail(s.line, "invalid escape sequence near '%s'", s.source[start:s.pos])
	return nil
}

// abbreviate keeps a quoted piece of source short and on one line.
func abbreviate(source []byte) string {
	const most = 40
	line, _, _ := bytes.Cut(source, []byte{'\n'})
	if len(line) == len(source) && len(line) <= most {
		return string(line)
	}
	return string(line[:min(len(line), most)]) + "..."
}

func isSpace(c byte) bool    { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }

// isLetter includes the glyphs, the kana and the two marks that voice them.
func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 128 || c == 30 || c == 31
}

func hexValue(digit byte) byte {
	if isDigit(digit) {
		return digit - '0'
	}
	return digit | 0x20 - 'a' + 10
}
