package sound

import "encoding/binary"

// note is one of an sfx's.
type note uint16

func (n note) pitch() int     { return int(n & 63) }
func (n note) waveform() int  { return int(n >> 6 & 7) }
func (n note) volume() int    { return int(n >> 9 & 7) }
func (n note) effect() int    { return int(n >> 12 & 7) }
func (n note) isCustom() bool { return n>>15 != 0 }

// note is silent past the last, where a loop or a length may lead.
func (s *sfx) note(n int) note {
	if n >= noteCount {
		return 0
	}
	return note(binary.LittleEndian.Uint16(s[2*n:]))
}

// The effects.
const (
	slide = 1 + iota
	vibrato
	drop
	fadeIn
	fadeOut
	fastArpeggio
	slowArpeggio
)

// filters are an sfx's switches. The last three are from 0 to 2.
type filters struct {
	noiz, buzz             bool
	detune, reverb, dampen int
}

func (s *sfx) filters() filters {
	f := int(s[filtersAt])
	return filters{f&2 != 0, f&4 != 0, f / 8 % 3, f / 24 % 3, f / 72 % 3}
}

// add turns on an instrument's filters too.
func (t *tone) add(f filters) {
	t.filters = filters{t.noiz || f.noiz, t.buzz || f.buzz, max(t.detune, f.detune), max(t.reverb, f.reverb), t.dampen}
	t.nextDampen = f.dampen
}

// An instrument whose loop start has this bit is 64 samples in place of notes.
func (s *sfx) isDrawn() bool { return s[loopStartAt]&0x80 != 0 }
func (s *sfx) isBass() bool  { return s[speedAt]&1 != 0 }

const (
	semitone = 1 << 16 // of a tone's pitch
	octave   = 12 * semitone
	// middlePitch is where a slide starts in the first note, and the pitch at which an instrument plays as written.
	middlePitch = 24

	volumeStep = 256 // of a tone's volume, for each of a note's
	fullVolume = 7 * volumeStep
)

// tone is what a channel plays for one tick.
type tone struct {
	filters
	// nextDampen is an instrument's, which is heard a tick late.
	nextDampen int
	waveform   int
	// drawn, unless it is nil, takes the place of the waveform.
	drawn  *sfx
	pitch  int
	volume int
	// stride is how far the phase moves with each sample.
	stride int
}

// hertz is the octave from pitch 36, as PICO-8 rounds it. Its B is flat.
var hertz = [13]int{523, 554, 587, 622, 659, 698, 740, 784, 831, 880, 932, 984, 1046}

func strideOf(pitch int) int {
	const octavesBelow, octaveOfTable = 4, 3 // an instrument can go below pitch 0
	pitch += octavesBelow * octave
	low, part := pitch%octave/semitone, pitch%semitone
	stride := (hertz[low]*(semitone-part) + hertz[low+1]*part) / SampleRate
	return stride << (pitch / octave) >> (octavesBelow + octaveOfTable)
}

// shading is a note at one tick, with its effect.
type shading struct {
	note
	pitch, volume int
	// The frequency is multiplied by bend, and divided by unbent.
	bend, unbent int
}

func (s shading) bent(stride int) int { return stride * s.bend / s.unbent }

// vibratoSteps are in 128ths of the frequency, and each lasts two ticks.
var vibratoSteps = [...]int{0, 1, 2, 1, 0, -1, -2, -1}

// shading takes the time of a vibrato from beat: in an instrument, the tick of the sfx that plays it.
func (v *voice) shading(s *sfx, beat int) shading {
	speed := s.speed()
	index, gone := v.tick/speed, v.tick%speed
	n := s.note(index)
	now := shading{n, n.pitch() * semitone, n.volume() * volumeStep, 1, 1}
	switch n.effect() {
	case slide:
		fromPitch, fromVolume := middlePitch*semitone, now.volume
		if v.hasPrevious && index > 0 {
			previous := s.note(v.previous)
			fromPitch, fromVolume = previous.pitch()*semitone, previous.volume()*volumeStep
		}
		now.pitch = (fromPitch*(speed-gone) + now.pitch*gone) / speed
		now.volume = (fromVolume*(speed-gone) + now.volume*gone) / speed
	case vibrato:
		now.bend, now.unbent = 128+vibratoSteps[beat/2%len(vibratoSteps)], 128
	case drop:
		now.bend, now.unbent = speed-gone, speed
	case fadeIn:
		now.volume = now.volume * gone / speed
	case fadeOut:
		now.volume = now.volume * (speed - gone) / speed
	case fastArpeggio, slowArpeggio:
		ticks := 4 << (n.effect() - fastArpeggio)
		if speed <= 8 {
			ticks /= 2
		}
		now.pitch = s.note(index&^3+v.tick/ticks%4).pitch() * semitone
	}
	return now
}

// tone returns what a voice plays in this tick. instrument is its place in a custom instrument, which moves on.
func (v *voice) tone(ram *[0x10000]byte, instrument *voice) tone {
	s := sfxAt(ram, v.sfx)
	now := v.shading(s, v.tick)
	t := tone{filters: s.filters(), waveform: now.waveform(), pitch: now.pitch, volume: now.volume}
	if !now.isCustom() {
		instrument.playing = false
		t.stride = now.bent(strideOf(t.pitch))
		return t
	}
	custom := sfxAt(ram, now.waveform())
	if t.add(custom.filters()); custom.isDrawn() {
		if instrument.playing = false; custom.isBass() {
			t.pitch -= octave
		}
		t.drawn, t.stride = custom, now.bent(strideOf(t.pitch))
		return t
	}
	if !instrument.plays(now.waveform()) || v.tick%s.speed() == 0 && v.strikes(s, now.note, instrument.isPast(custom)) {
		*instrument = voice{playing: true, sfx: now.waveform()}
	}
	inner := instrument.playAsInstrument(custom, v.tick)
	t.waveform, t.pitch, t.volume = inner.waveform(), t.pitch+inner.pitch-middlePitch*semitone, t.volume*inner.volume/fullVolume
	if now.effect() == drop {
		now.bend = now.unbent
	}
	const fineness = 256 // of an instrument's own bend
	t.stride = now.bent(strideOf(t.pitch)*inner.bent(fineness)) / fineness
	return t
}

func (v *voice) playAsInstrument(s *sfx, beat int) shading {
	if v.isPast(s) {
		return shading{pitch: middlePitch * semitone, bend: 1, unbent: 1}
	}
	if (v.tick+1)%s.speed() == 0 { // a slide here arrives a tick early
		v.previous = v.note
	}
	now := v.shading(s, beat)
	v.step(s)
	return now
}

func (v *voice) isPast(s *sfx) bool { return !s.loops() && v.note >= s.length() }

// strikes reports whether a note starts its custom instrument afresh. Here a drop only reverses the answer.
func (v *voice) strikes(s *sfx, n note, hasEnded bool) bool {
	isNew := !v.hasPrevious || hasEnded || n.effect() == fadeIn || n.effect() != slide && n.pitch() != s.note(v.previous).pitch()
	return isNew != (n.effect() == drop)
}
