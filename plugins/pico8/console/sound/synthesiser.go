package sound

import "math/rand/v2"

// SampleRate is the samples in a second.
const SampleRate = 22050

const (
	tickSamples = 183
	// blendSamples is how long the tone of one tick takes to give way to that of the next.
	blendSamples = 64
	longestEcho  = 4 // ticks
)

type tickOfSound = [tickSamples]float32

// Synthesiser makes the sound of a [Sequencer], a tick at a time. The zero value is ready.
type Synthesiser struct {
	speakers [channelCount]speaker
	chance   rand.PCG
	ticks    int
	samples  []int16
}

// speaker is all that one channel's sound depends on, apart from the sequencer.
type speaker struct {
	oscillator
	instrument voice
	last       tone
	echoes     [longestEcho]tickOfSound
	dampened   float32
}

// Take returns the samples that have been made since it was last called.
func (s *Synthesiser) Take() []int16 {
	samples := s.samples
	s.samples = nil
	return samples
}

// Rest adds silence for a number of frames, each a sixtieth of a second.
func (s *Synthesiser) Rest(frames int) {
	s.samples = append(s.samples, make([]int16, frames*SampleRate/60)...)
}

func (s *Synthesiser) tick(q *Sequencer, ram *[0x10000]byte) {
	var out [channelCount]tickOfSound
	for i := range s.speakers {
		c, speaker := &q.channels[i], &s.speakers[i]
		var t tone
		h := hardwareOf(ram, i)
		if v := c.audible(); v.playing {
			if t = v.tone(ram, &speaker.instrument); v == &c.music {
				t.volume = q.song.faded(t.volume)
			}
			t.reverb = max(t.reverb, h.reverb)
		}
		s.play(speaker, t, h, &out[i])
	}
	s.ticks++
	for i := range tickSamples {
		// PICO-8 adds in pairs, and squeezes after each sum. The last is with channels that a cart cannot use.
		sum := squeeze(squeeze(squeeze(out[0][i]+out[1][i]) + squeeze(out[2][i]+out[3][i])))
		s.samples = append(s.samples, int16(sum*3/4))
	}
}

func (s *Synthesiser) play(k *speaker, t tone, h hardware, out *tickOfSound) {
	if h.isOctaveLower {
		t.stride /= 2
	}
	var before [blendSamples]float32
	old := k.oscillator
	old.play(&k.last, &s.chance, before[:])
	k.play(&t, &s.chance, out[:])
	k.addEcho(k.last.reverb, s.ticks, before[:])
	k.addEcho(t.reverb, s.ticks, out[:])
	for i, was := range before {
		out[i] = was + (out[i]-was)*float32(i)/blendSamples
	}
	h.distort(out)
	passed := 1 / float32(int(1)<<max(t.dampen, k.last.nextDampen, h.dampen))
	for i, sample := range out {
		k.dampened += (sample - k.dampened) * passed
		out[i] = overflow(k.dampened)
	}
	k.last, k.echoes[s.ticks%longestEcho] = t, *out
}

func (k *speaker) addEcho(reverb, tick int, out []float32) {
	if reverb > 0 {
		echo := &k.echoes[(tick+longestEcho-2*reverb)%longestEcho]
		for i := range out {
			out[i] += echo[i] / 2
		}
	}
}

// squeeze leaves a fifth of what is over three quarters of the range.
func squeeze(sample float32) float32 {
	const knee = 24576
	within := min(max(sample, -knee), knee)
	return within + (sample-within)/5
}

// Seed chooses other noise.
func (s *Synthesiser) Seed(seed uint64) { s.chance.Seed(seed, 0) }
