package sound

// song is the music's position.
type song struct {
	playing      bool
	pattern      int
	played       int // patterns
	tick, length int // of this pattern
	reserved     int // a bit for each channel that sfx must not choose
	fadeLeft     int // time until a fade-out ends; 0 without one
	// quiet is how far a fade has the volume down, out of 1, and quieter what each frame adds to that.
	quiet, quieter float32
}

// Music is music(n, fadeMs, channelMask).
func (q *Sequencer) Music(ram *[0x10000]byte, n, fadeMs, channelMask int) {
	switch {
	case n != stopCommand:
		q.stopMusic()
		if q.song.reserved = channelMask; fadeMs > 0 {
			q.song.quiet, q.song.quieter = 1, -1/framesIn(fadeMs)
		}
		q.startPattern(ram, min(max(n, 0), lastIndex))
	case fadeMs > 0:
		q.song.fadeLeft = fadeMs * secondTime / 1000
		q.song.quieter = (1 - q.song.quiet) / framesIn(fadeMs)
	default:
		q.stopMusic()
	}
}

func framesIn(ms int) float32 { return float32(ms) * secondTime / frameTime / 1000 }

func (s *song) faded(volume int) int { return int(float32(volume) * (1 - s.quiet)) }

// Pattern returns the one that the music is at, if it plays.
func (q *Sequencer) Pattern() (n int, plays bool) { return q.song.pattern, q.song.playing }

// MusicPlaying is stat(57).
func (q *Sequencer) MusicPlaying() bool { return q.song.playing }

func (q *Sequencer) startPattern(ram *[0x10000]byte, n int) {
	p := patternAt(ram, n)
	length := p.ticks(ram)
	if length == 0 {
		q.stopMusic()
		return
	}
	q.song.playing, q.song.pattern, q.song.tick, q.song.length = true, n, 0, length
	for i := range q.channels {
		n, plays := p.sfx(i)
		q.channels[i].music = voice{playing: plays && !q.channels[i].cut, sfx: n}
	}
}

func (q *Sequencer) nextPattern(ram *[0x10000]byte) {
	n := q.song.pattern
	switch p := patternAt(ram, n); {
	case p.has(stopFlag), n == lastIndex && !p.has(loopBackFlag):
		q.stopMusic()
		return
	case p.has(loopBackFlag):
		for n > 0 && !patternAt(ram, n).has(loopStartFlag) {
			n--
		}
	default:
		n++
	}
	q.song.played++
	q.startPattern(ram, n)
}

// fade takes a frame off a fade.
func (q *Sequencer) fade() {
	q.song.quiet = min(max(q.song.quiet+q.song.quieter, 0), 1)
	if q.song.fadeLeft == 0 {
		return
	}
	if q.song.fadeLeft -= frameTime; q.song.fadeLeft <= 0 {
		q.stopMusic()
		clear(q.heard[patternStat:])
	}
}

func (q *Sequencer) stopMusic() {
	q.song = song{}
	for i := range q.channels {
		q.channels[i].music, q.channels[i].cut = voice{}, false
	}
}
