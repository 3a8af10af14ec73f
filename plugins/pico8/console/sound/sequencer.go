package sound

// Time is counted in half samples at 22,050 Hz, which makes all of these whole.
const (
	secondTime = 2 * SampleRate
	frameTime  = secondTime / 60
	tickTime   = 2 * tickSamples // a note of speed 1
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
type channel struct {
	effect, music voice
	// cut is set when a call of sfx took this channel's sfx from the music.
	// The channel stays out of the music until the next call of music.
	cut bool
}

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
	// previous is the note that was played before this one, if hasPrevious.
	previous    int
	hasPrevious bool
}

func (v *voice) plays(n int) bool { return v.playing && v.sfx == n }

func (v *voice) step(s *sfx) {
	v.tick++
	if s.loops() && !v.released && v.tick >= int(s[loopEndAt])*s.speed() {
		v.tick = int(s[loopStartAt]) * s.speed()
	}
	note := v.tick / s.speed()
	if note*s.speed() == v.tick {
		v.previous, v.hasPrevious = v.note, true
	}
	v.note = note
	if v.ticksLeft > 0 {
		v.ticksLeft--
		v.playing = v.ticksLeft > 0
	}
}

// Advance plays for a number of frames, each a sixtieth of a second, into a synthesiser unless that is nil.
func (q *Sequencer) Advance(ram *[0x10000]byte, frames int, into *Synthesiser) {
	for range frames {
		played := q.song.played
		for q.clock += frameTime; q.clock >= tickTime; q.clock -= tickTime {
			if into != nil {
				into.tick(q, ram)
			}
			q.tick(ram)
		}
		q.listen(played)
		q.fade()
	}
}

// listen notes what is audible at the end of a frame. The count of patterns is that at its start.
func (q *Sequencer) listen(played int) {
	clear(q.heard[:])
	for i := range q.channels {
		if v := q.channels[i].audible(); v.playing {
			q.heard[sfxStats+i], q.heard[noteStats+i] = v.sfx+1, v.note+1
		}
		if q.channels[i].music.playing {
			q.heard[patternStat] = q.song.pattern + 1
			q.heard[patternsPlayedStat] = played + 1
			q.heard[patternTicksStat] = q.song.tick + 1
		}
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
			v.playing = v.playing && !s.isOver(v.note, switches(ram, reverbAddr, i) != 0)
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

// noteOf gives an effect's note even for music, when both play the same sfx.
func (q *Sequencer) noteOf(v *voice) int {
	for i := range q.channels {
		if effect := &q.channels[i].effect; effect.plays(v.sfx) {
			return effect.note
		}
	}
	return v.note
}

func (q *Sequencer) current(stat int) int {
	if stat < patternStat {
		switch v := q.channels[stat%channelCount].audible(); {
		case !v.playing:
			return -1
		case stat < noteStats:
			return v.sfx
		default:
			return q.noteOf(v)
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
