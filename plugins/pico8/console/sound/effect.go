package sound

import "slices"

// What [Sequencer.Sfx] returns when it starts no sound.
const (
	NoChannel = -1 // sfx returns -1
	NoResult  = -2 // sfx returns no value
)

// The negative arguments of sfx.
const (
	stopCommand    = -1
	releaseCommand = -2
	anyChannel     = -1
	stopEverywhere = -2
)

// Sfx is sfx(n, channel, offset, length), and returns the channel that plays.
// An omitted channel is -1; an omitted offset or length is 0.
func (q *Sequencer) Sfx(ram *[0x10000]byte, n, channel, offset, length int) int {
	if channel < stopEverywhere || channel >= channelCount {
		return NoResult
	}
	if n == stopCommand || n == releaseCommand {
		return q.command(n, channel)
	}
	n = min(max(n, 0), lastIndex)
	// An sfx plays on one channel at a time, even if the music has it.
	for i := range q.channels {
		c := &q.channels[i]
		if c.effect.plays(n) {
			c.effect.playing = false
		}
		if c.music.plays(n) {
			c.music.playing, c.cut = false, true
		}
	}
	if q.hasLostEveryChannel() {
		q.stopMusic()
	}
	if channel == stopEverywhere {
		return NoResult
	}
	return q.play(ram, n, channel, min(max(offset, 0), noteCount-1), max(length, 0))
}

// Effect returns the sfx that was last started on a channel.
func (q *Sequencer) Effect(channel int) int { return q.channels[channel].effect.sfx }

// hasLostEveryChannel never holds for music that uses fewer than four: that runs on in silence.
func (q *Sequencer) hasLostEveryChannel() bool {
	return !slices.ContainsFunc(q.channels[:], func(c channel) bool { return !c.cut })
}

func (q *Sequencer) command(n, channel int) int {
	for i := range q.channels {
		switch c := &q.channels[i]; {
		case channel >= 0 && channel != i:
		case n == stopCommand:
			c.effect.playing = false
		default:
			c.audible().released = true
		}
	}
	if n == stopCommand {
		return NoChannel
	}
	return NoResult
}

func (q *Sequencer) play(ram *[0x10000]byte, n, channel, offset, length int) int {
	if channel == anyChannel {
		channel = q.chooseChannel(ram)
	}
	if channel != NoChannel {
		speed := sfxAt(ram, n).speed()
		q.channels[channel].effect = voice{playing: true, sfx: n, note: offset, tick: offset * speed, ticksLeft: length * speed}
	}
	return channel
}

// chooseChannel prefers a channel that the music has lost. Then, among those that
// it has not reserved: the first that is silent, the first with only music, and
// the last of those with the fastest effect.
func (q *Sequencer) chooseChannel(ram *[0x10000]byte) int {
	for i := range q.channels {
		if c := &q.channels[i]; c.cut && !c.effect.playing {
			return i
		}
	}
	overMusic, overEffect, fastest := NoChannel, NoChannel, byte(255)
	for i := range q.channels {
		switch c := &q.channels[i]; {
		case q.song.reserved>>i&1 != 0 && !c.cut:
		case c.effect.playing:
			if speed := sfxAt(ram, c.effect.sfx)[speedAt]; speed <= fastest {
				overEffect, fastest = i, speed
			}
		case !c.music.playing:
			return i
		case overMusic == NoChannel:
			overMusic = i
		}
	}
	if overMusic != NoChannel {
		return overMusic
	}
	return overEffect
}
