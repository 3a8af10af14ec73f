package sound

import (
	"encoding/binary"
	"slices"
	"strings"
)

const (
	firstTextSfx = 60 // a sound without an index is written from here up
	beep         = 0x0a2e
	beepSpeed    = 16
	textSpeed    = 4
	highestPitch = 63
)

// PlayText plays print's \a code. text is what follows the \a; consumed is how
// many of its bytes belong to the code, the space that ends it included.
func (q *Sequencer) PlayText(ram *[0x10000]byte, text []byte) (channel, consumed int) {
	in := score{text: text}
	n, given := in.index()
	if !given {
		n = q.unusedTextSfx()
	}
	if !given || !in.ended() {
		in.write(sfxAt(ram, n))
	}
	channel = q.play(ram, n, anyChannel, 0, 0)
	if in.at < len(text) && text[in.at] != '\n' {
		in.at++
	}
	return channel, in.at
}

func (q *Sequencer) unusedTextSfx() int {
	for n := lastIndex; n >= firstTextSfx; n-- {
		if !slices.ContainsFunc(q.channels[:], func(c channel) bool { return c.audible().plays(n) }) {
			return n
		}
	}
	return lastIndex
}

// score reads the text of a \a code.
type score struct {
	text []byte
	at   int
}

func (s *score) ended() bool {
	return s.at >= len(s.text) || s.text[s.at] == ' ' || s.text[s.at] == '\n'
}

// take reads the next character if it is among the choices, and returns which it is, or -1.
func (s *score) take(choices string) int {
	if s.ended() {
		return -1
	}
	which := strings.IndexByte(choices, s.text[s.at])
	if which >= 0 {
		s.at++
	}
	return which
}

// parameter reads one character as a number: 0 to 9, then from a up.
func (s *score) parameter() int {
	if s.at >= len(s.text) {
		return 0
	}
	s.at++
	switch c := int(s.text[s.at-1]); {
	case '0' <= c && c <= '9':
		return c - '0'
	case c >= 'a':
		return c - 'a' + 10
	}
	return 0
}

func (s *score) index() (n int, given bool) {
	for range 2 {
		if digit := s.take("0123456789"); digit >= 0 {
			n, given = 10*n+digit, true
		}
	}
	return min(n, lastIndex), given
}

func (s *score) write(to *sfx) {
	*to = sfx{speedAt: textSpeed}
	s.writeHeader(to)
	if s.ended() {
		binary.LittleEndian.PutUint16(to[:], beep)
		to[speedAt] = beepSpeed
		return
	}
	s.writeNotes(to)
}

func (s *score) writeHeader(to *sfx) {
	for {
		switch s.take("slz") {
		case 0:
			to[speedAt] = byte(s.parameter())
		case 1:
			to[loopStartAt] = byte(s.parameter())
			to[loopEndAt] = byte(s.parameter())
		case 2:
			to[filtersAt] = byte(s.parameter() << 1)
		default:
			return
		}
	}
}

func (s *score) writeNotes(to *sfx) {
	instrument, volume, effect, register := 5, 5, 0, 3
	for note := 0; note < noteCount && !s.ended(); {
		c := s.text[s.at]
		s.at++
		switch c {
		case 'i':
			instrument = s.parameter() & 7
		case 'v':
			volume = s.parameter() & 7
		case 'x':
			effect = s.parameter() & 7
		case '<':
			volume = max(volume-1, 0)
		case '>':
			volume = min(volume+1, 7)
		case '.':
			note++
		default:
			// Any character that names no note is a C.
			step := max(strings.IndexByte("c.d.ef.g.a.b", c), 0)
			if accidental := s.take("-#"); accidental >= 0 {
				step += 2*accidental - 1
			}
			if digit := s.take("012345"); digit >= 0 {
				register = digit
			}
			pitch := min(max(12*register+step, 0), highestPitch)
			binary.LittleEndian.PutUint16(to[2*note:], uint16(pitch|instrument<<6|volume<<9|effect<<12))
			note++
		}
	}
}
