package sound

// Count is how many sfx there are, and how many patterns.
const Count = 64

const (
	musicAddr = 0x3100
	sfxAddr   = 0x3200

	channelCount = 4
	lastIndex    = Count - 1
	noteCount    = 32
)

// sfx is a sound in RAM: 32 notes of two bytes, and then its header.
type sfx [2*noteCount + 4]byte

const (
	filtersAt = 2*noteCount + iota
	speedAt
	loopStartAt
	loopEndAt
)

func sfxAt(ram *[0x10000]byte, n int) *sfx { return (*sfx)(ram[sfxAddr+n*len(sfx{}):]) }

// speed is the number of ticks that a note lasts.
func (s *sfx) speed() int { return max(int(s[speedAt]), 1) }

func (s *sfx) loops() bool { return s[loopEndAt] > s[loopStartAt] }

// hasLength reports whether the loop start is a number of notes, as it is without a loop end.
func (s *sfx) hasLength() bool { return s[loopEndAt] == 0 && s[loopStartAt] > 0 }

// length is the number of notes, loops aside.
func (s *sfx) length() int {
	if s.hasLength() {
		return int(s[loopStartAt])
	}
	return noteCount
}

// isOver reports whether a sound effect has nothing to play from a note on. An echo plays on through silent notes.
func (s *sfx) isOver(note int, isEchoed bool) bool {
	if s.loops() {
		return false
	}
	if s.hasLength() || isEchoed || s.filters().reverb > 0 {
		return note >= min(s.length(), noteCount)
	}
	const volumeBits = 0x0e
	for ; note < noteCount; note++ {
		if s[2*note+1]&volumeBits != 0 {
			return false
		}
	}
	return true
}

// pattern is one byte for each channel: an sfx, a mute bit, and one of the flags.
type pattern [channelCount]byte

// The channel whose top bit holds each flag.
const (
	loopStartFlag = iota
	loopBackFlag
	stopFlag
)

func patternAt(ram *[0x10000]byte, n int) *pattern { return (*pattern)(ram[musicAddr+n*channelCount:]) }

func (p *pattern) has(flag int) bool { return p[flag]&0x80 != 0 }

func (p *pattern) sfx(channel int) (n int, plays bool) {
	return int(p[channel] & lastIndex), p[channel]&0x40 == 0
}

// ticks is how long the pattern lasts: as long as its first sfx that does not
// loop or, if all do, its slowest. An empty pattern gives 0.
func (p *pattern) ticks(ram *[0x10000]byte) (ticks int) {
	for channel := range p {
		n, plays := p.sfx(channel)
		if !plays {
			continue
		}
		s := sfxAt(ram, n)
		if !s.loops() {
			return s.length() * s.speed()
		}
		ticks = max(ticks, noteCount*s.speed())
	}
	return ticks
}
