package console

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listenTo returns at least count samples of a cart's sound, from its first, with the noise that a seed gives.
func listenTo(t *testing.T, path string, count int, seed uint64) (samples []float64) {
	c, _ := bootFile(t, path, 1)
	c.Listen(true)
	c.synthesiser.Seed(seed)
	for frame := 0; len(samples) < count; frame++ {
		if c.Step(Input{}); c.State() != Ready || samples == nil && frame > 60*c.FPS() {
			t.Fatal("it stopped, or is silent:", c.Failure())
		}
		for _, s := range c.TakeSamples() {
			if samples == nil && s != 0 {
				samples = []float64{0}
			}
			if samples != nil {
				samples = append(samples, float64(s)/(1<<15))
			}
		}
	}
	return samples[:count]
}

// likeness sets our sound against PICO-8's. Noise is random, so it is judged only by its level over all its windows.
type likeness struct {
	starts, missed, tones, noises int
	// The worst of any window without noise.
	cents, decibels float64
	noiseDecibels   float64
	// The sum of each window's root mean square difference over the bands, in dB.
	toneDistance, noiseDistance float64
}

func compare(t *testing.T, path string, want hearing) (l likeness) {
	const size = windowTicks * tickSamples
	samples, other := listenTo(t, path, len(want.Windows)*size, 1), listenTo(t, path, len(want.Windows)*size, 2)
	isNoise := func(from, to int) bool {
		from, to = max(from, 0)*tickSamples, min(to*tickSamples, len(samples))
		return !slices.Equal(samples[from:to], other[from:to])
	}
	got := hear(samples)
	for _, sides := range [][2][]int{{want.Starts, got.Starts}, {got.Starts, want.Starts}} {
		for _, start := range sides[0] {
			if start+5 > len(want.Windows)*windowTicks || isNoise(start-1, start+4) {
				continue
			} else if l.starts++; !slices.ContainsFunc(sides[1], func(near int) bool { return start-1 <= near && near <= start+1 }) {
				l.missed++
				t.Log("only one has a start at tick", start)
			}
		}
	}
	var gotNoise, wantNoise float64
	for i, w := range want.Windows {
		g, distance := got.Windows[i], 0.0
		for band := range w.bands() {
			distance += math.Pow(g.bands()[band]-w.bands()[band], 2) / float64(len(w.bands()))
		}
		if isNoise(i*windowTicks, (i+1)*windowTicks) {
			l.noises, l.noiseDistance = l.noises+1, l.noiseDistance+math.Sqrt(distance)
			gotNoise, wantNoise = gotNoise+math.Pow(10, g.level()/10), wantNoise+math.Pow(10, w.level()/10)
			l.noiseDecibels = math.Abs(10 * math.Log10(gotNoise/wantNoise))
		} else if max(g.level(), w.level()) > faintest {
			l.tones, l.toneDistance = l.tones+1, l.toneDistance+math.Sqrt(distance)
			if l.decibels = max(l.decibels, math.Abs(g.level()-w.level())); slices.Max(w.bands()) > faintest { // a note's last click has no pitch
				l.cents = max(l.cents, centsBetween(g.hertz(), w.hertz()))
			}
		}
	}
	return l
}

func (l likeness) String() string {
	return fmt.Sprintf("%d of %d starts missed; %d tones within %.2f cents and %.1f dB, %.2f dB apart; %d noises within %.1f dB, %.2f dB apart",
		l.missed, l.starts, l.tones, l.cents, l.decibels, l.toneDistance/float64(max(l.tones, 1)),
		l.noises, l.noiseDecibels, l.noiseDistance/float64(max(l.noises, 1)))
}

func checkSound(t *testing.T, path string, want hearing) {
	t.Parallel()
	l := compare(t, path, want)
	if l.missed > 0 || l.cents > 5 || l.decibels > 1.5 || l.noiseDecibels > 1.5 || l.toneDistance > 0.2*float64(l.tones) || l.noiseDistance > 2.5*float64(l.noises) {
		t.Error(l)
	} else {
		t.Log(l)
	}
}

// TestSoundProbes holds each cart in testdata/sound to what was measured of PICO-8 0.2.7 playing it.
func TestSoundProbes(t *testing.T) {
	carts, _ := filepath.Glob("testdata/sound/*.p8")
	for _, path := range carts {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want hearing
			data, _ := os.ReadFile(strings.TrimSuffix(path, ".p8") + ".json")
			if err := json.Unmarshal(data, &want); err != nil || len(want.Windows) == 0 {
				t.Fatal("it has no measurements:", err)
			}
			checkSound(t, path, want)
		})
	}
}

// TestSoundRecordings takes each NAME.p8 in the folder PICO8_SOUNDS with NAME.f32, which is PICO-8's sound
// as raw 32-bit floats. With -update it writes the measurements of those that are probes.
func TestSoundRecordings(t *testing.T) {
	if os.Getenv("PICO8_SOUNDS") == "" {
		t.Skip("PICO8_SOUNDS is not set")
	}
	recordings, _ := filepath.Glob(filepath.Join(os.Getenv("PICO8_SOUNDS"), "*.f32"))
	for _, path := range recordings {
		name := strings.TrimSuffix(path, ".f32")
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, _ := os.ReadFile(path)
			var samples []float64
			for sample := range slices.Chunk(data, 4) {
				samples = append(samples, float64(math.Float32frombits(binary.LittleEndian.Uint32(sample))))
			}
			want, probe := hear(fromFirstSound(samples)), filepath.Join("testdata/sound", filepath.Base(name))
			if _, err := os.Stat(probe + ".p8"); err == nil && *update {
				text, _ := json.Marshal(want)
				if err := os.WriteFile(probe+".json", []byte(strings.ReplaceAll(string(text), "],", "],\n")+"\n"), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if !slices.ContainsFunc(samples, func(s float64) bool { return s != 0 }) {
				t.Skip("the recording is silent")
			}
			checkSound(t, name+".p8", want)
		})
	}
}

func TestListeningChangesNothing(t *testing.T) {
	heard, _ := bootFile(t, "testdata/sound/instruments.p8", 1)
	silent, _ := bootFile(t, "testdata/sound/instruments.p8", 1)
	heard.Listen(true)
	for range 200 {
		heard.Step(Input{})
		silent.Step(Input{})
	}
	if heard.sound != silent.sound || heard.RAM != silent.RAM || len(heard.TakeSamples()) < 200*22050/60-tickSamples {
		t.Error("they differ, or nothing was heard")
	}
}
