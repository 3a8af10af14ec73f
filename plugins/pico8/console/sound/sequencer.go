package sound

// Time is counted in half samples at 22,050 Hz, which makes all of these whole.
const (
	secondTime = 2 * 22050
	frameTime  = secondTime / 60
	tickTime   = 2 * 183 // a note of speed 1
)

// Sequencer is the state of the four channels and the music. The zero value is
// silent. It holds no pointers, so a copy is a snapshot.
type Sequencer struct {
	channels [channelCount]channel
	song     song
	clock    int // time since the last tick

	// heard is what the last frame left in stat 46 to 56, plus 1.
	heard [statCount]int
}

// channel plays an effect over its music, which goes on unheard.
type channel struct{ effect, music voice }

func (c *channel) audible() *voice {
	if c.effect.playing {
		return &c.effect
	}
	return &c.music
}

// voice is a position in an sfx.
type voice struct {
	playing   bool
	released  bool // from its loop
	sfx       int
	tick      int
	note      int
	ticksLeft int // 0 for no limit
}

func (v *voice) plays(n int) bool { return v.playing && v.sfx == n }

func (v *voice) step(s *sfx) {
	v.tick++
	if s.loops() && !v.released && v.tick >= int(s[loopEndAt])*s.speed() {
		v.tick = int(s[loopStartAt]) * s.speed()
	}
	v.note = v.tick / s.speed()
	if v.ticksLeft > 0 {
		v.ticksLeft--
		v.playing = v.ticksLeft > 0
	}
}

// Advance plays for a number of sixtieths of a second.
func (q *Sequencer) Advance(ram *[0x10000]byte, ticks int) {
	for range ticks {
		played := q.song.played
		for q.clock += frameTime; q.clock >= tickTime; q.clock -= tickTime {
			q.tick(ram)
		}
		for i := range q.heard {
			q.heard[i] = q.current(i) + 1
		}
		if q.song.playing {
			q.heard[patternsPlayedStat], q.heard[patternTicksStat] = played+1, q.song.tick+1
		}
		q.fade()
	}
}

func (q *Sequencer) tick(ram *[0x10000]byte) {
	for i := range q.channels {
		if v := &q.channels[i].music; v.playing {
			v.step(sfxAt(ram, v.sfx))
		}
		if v := &q.channels[i].effect; v.playing {
			s := sfxAt(ram, v.sfx)
			v.step(s)
			v.playing = v.playing && !s.isOver(v.note)
		}
	}
	if q.song.playing {
		if q.song.tick++; q.song.tick >= q.song.length {
			q.nextPattern(ram)
		}
	}
}

// The audio stats, counted from 16 or from 46.
const (
	sfxStats           = 0
	noteStats          = sfxStats + channelCount
	patternStat        = noteStats + channelCount
	patternsPlayedStat = patternStat + 1
	patternTicksStat   = patternStat + 2
	statCount          = patternStat + 3
)

// Stat answers stat(n) for 16 to 26 and 46 to 56; ok is false for any other n.
// The first range shows a call's effect at once. The second shows what was last
// heard, so a sound that is stopped or replaced stays there until the next frame.
func (q *Sequencer) Stat(n int) (value int, ok bool) {
	switch {
	case 16 <= n && n < 16+statCount:
		return q.current(n - 16), true
	case 46 <= n && n < 46+statCount:
		if heard := q.heard[n-46]; heard > 0 {
			return heard - 1, true
		}
		return q.current(n - 46), true
	}
	return 0, false
}

func (q *Sequencer) current(stat int) int {
	if stat < patternStat {
		switch v := q.channels[stat%channelCount].audible(); {
		case !v.playing:
			return -1
		case stat < noteStats:
			return v.sfx
		default:
			return v.note
		}
	}
	switch {
	case !q.song.playing:
		return -1
	case stat == patternStat:
		return q.song.pattern
	case stat == patternsPlayedStat:
		return q.song.played
	}
	furthest := 0
	for i := range q.channels {
		if v := &q.channels[i].music; v.playing {
			furthest = max(furthest, v.tick)
		}
	}
	return furthest
}
