package sound

import "math/rand/v2"

// The waveforms.
const (
	triangle = iota
	tiltedSaw
	saw
	square
	pulse
	organ
	noise
	phaser
)

const (
	// cycle is one turn of a phase.
	cycle = 1 << 16
	// voiceGain takes a wave of height 1, times a tone's volume, to a channel's sample.
	voiceGain = 6
)

// oscillator makes a channel's wave: one voice, and a second at half its height.
type oscillator struct {
	// second counts two cycles, which the buzzing saw shows.
	phase, second int
	// level is where the noise stands, and age counts its samples.
	level float32
	age   int
}

// play fills out with a tone.
func (o *oscillator) play(t *tone, chance *rand.PCG, out []float32) {
	gain := float32(t.volume * voiceGain)
	if t.volume == 0 && t.reverb == 0 {
		o.phase = 0
		clear(out)
		return
	}
	if ratio, _ := t.secondVoice(); ratio == inTune {
		o.second = o.phase
	}
	switch {
	case t.drawn == nil && t.waveform == noise && t.noiz:
		o.whiteNoise(t, gain, chance, out)
	case t.drawn == nil && t.waveform == noise:
		o.brownNoise(t, gain, chance, out)
	default:
		o.voices(t, gain, out)
	}
}

func (o *oscillator) voices(t *tone, gain float32, out []float32) {
	first, second := t.waves()
	ratio, octaves := t.secondVoice()
	if ratio != inTune && t.drawn == nil && t.waveform != phaser {
		gain *= 1.25
	}
	stride := t.stride * ratio / inTune
	for i := range out {
		out[i] = gain * (first(o.phase) + second(o.second<<octaves)/2)
		o.phase, o.second = (o.phase+t.stride)%cycle, (o.second+stride)%(2*cycle)
	}
}

const inTune = 256

// secondVoice returns its frequency in 256ths of the first's, and the octaves above that at which it sounds.
func (t *tone) secondVoice() (ratio, octaves int) {
	switch {
	case t.drawn == nil && t.waveform == phaser:
		return [...]int{254, 250, 508}[t.detune], 0
	case t.drawn == nil && t.waveform == triangle:
		return [...]int{inTune, 193, 384}[t.detune], 0
	}
	return [...]int{inTune, 255, 255}[t.detune], t.detune / 2
}

// wave gives the height at a phase.
type wave func(phase int) float32

func (t *tone) waves() (first, second wave) {
	switch {
	case t.drawn != nil:
		return t.drawn.sample, t.drawn.sample
	case !t.buzz:
		return plainWaves[t.waveform], plainWaves[t.waveform]
	case t.waveform == organ:
		return plainWaves[organ], stepAt(1.0/2, 1.0/4)
	}
	return buzzingWaves[t.waveform], buzzingWaves[t.waveform]
}

var (
	plainWaves = [...]wave{
		triangle: peakAt(1.0 / 2), tiltedSaw: peakAt(7.0 / 8), saw: plainSaw,
		square: stepAt(1.0/2, 1.0/2), pulse: stepAt(11.0/16, 1.0/2), organ: twoPeaks, phaser: peakAt(1.0 / 2),
	}
	buzzingWaves = [...]wave{
		triangle: buzzingTriangle, tiltedSaw: peakAt(15.0 / 16), saw: buzzingSaw,
		square: stepAt(19.0/32, 1.0/2), pulse: stepAt(25.0/32, 1.0/2), phaser: buzzingTriangle,
	}
)

func partOf(phase int) float32 { return float32(phase%cycle) / cycle }

func peakAt(peak float32) wave {
	return func(phase int) float32 {
		x := partOf(phase)
		return 2*min(x/peak, (1-x)/(1-peak)) - 1
	}
}

func stepAt(step, height float32) wave {
	return func(phase int) float32 {
		if partOf(phase) < step {
			return -height
		}
		return height
	}
}

func plainSaw(phase int) float32 { return (4*partOf(phase) - 2) / 3 }

// buzzingSaw is half a saw of an octave lower.
func buzzingSaw(phase int) float32 { return plainSaw(phase)/2 + (float32(phase)/cycle-1)/3 }

func buzzingTriangle(phase int) float32 {
	return (3*plainWaves[triangle](phase) + plainWaves[tiltedSaw](phase)) / 4
}

func twoPeaks(phase int) float32 {
	x := partOf(2 * phase)
	rise := min(x, 1-x) * 8 / 3
	if phase%cycle >= cycle/2 {
		rise *= 2.0 / 3
	}
	return rise - 2.0/3
}

// sample is the wave of a drawn instrument.
func (s *sfx) sample(phase int) float32 {
	const samples, width, height = 2 * noteCount, cycle / (2 * noteCount), 96
	at, part := phase/width, float32(phase%width)/width
	return (float32(int8(s[at%samples]))*(1-part) + float32(int8(s[(at+1)%samples]))*part) / height
}

// random is from -1 to 1.
func random(chance *rand.PCG) float32 { return float32(int32(chance.Uint64())) / (1 << 31) }

// whiteNoise holds each value for longer the lower the pitch is.
func (o *oscillator) whiteNoise(t *tone, gain float32, chance *rand.PCG, out []float32) {
	hold := max(highestPitch+1-t.pitch/semitone, 1)
	for i := range out {
		if o.age++; o.age >= hold {
			o.level, o.age = random(chance), 0
		}
		out[i] = gain * o.level * 3 / 4
	}
}

// brownNoise is a walk from -1 to 1, with a step at every other sample that grows with the frequency. Without
// buzz it also crackles.
func (o *oscillator) brownNoise(t *tone, gain float32, chance *rand.PCG, out []float32) {
	step := float32(max(min(t.stride+142, 8*(t.stride-50)), 0)) / 1536
	crackles, crackle := float32(t.stride+500)/24576, float32(t.volume)/fullVolume
	gain *= float32(80-max(t.pitch/semitone-48, 0)/2) * 3 / 256
	for i := range out {
		if o.age++; o.age%2 == 0 {
			o.level += step * random(chance)
		}
		if !t.buzz && random(chance)+1 < 2*crackles {
			o.level += crackle * random(chance)
		}
		out[i], o.level = overflow(gain*o.level), min(max(o.level, -1), 1)
	}
	o.phase = (o.phase + len(out)*t.stride) % cycle
}

// overflow wraps a sample round to 16 bits, which the highest noise is loud enough to show.
func overflow(sample float32) float32 { return float32(int16(int32(sample))) }
