package console

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
)

const (
	tickSamples = 183
	windowTicks = 16
	// faintest is the level in dB, below full scale, under which a window or a band counts as silent.
	faintest = -60
	// faintestStart is higher, as the last of an echo is mostly rounding.
	faintestStart = -50
)

// bandEdges are in Hz.
var bandEdges = [...]float64{40, 160, 320, 640, 1280, 2560, 5120, 11025}

// hearing is what is measured of a sound, from its first sample that is not silent.
type hearing struct {
	// Starts are the ticks at which a sound follows silence, or its strongest partial jumps by a quarter tone.
	Starts  []int
	Windows []window
}

// window is the strongest partial's Hz, the level in dB, and then that of each band.
type window [2 + len(bandEdges) - 1]float64

func (w *window) hertz() float64   { return w[0] }
func (w *window) level() float64   { return w[1] }
func (w *window) bands() []float64 { return w[2:] }

func fromFirstSound(samples []float64) []float64 {
	// A note's first sample is still silent.
	return samples[max(slices.IndexFunc(samples, func(s float64) bool { return s != 0 })-1, 0):]
}

func hear(samples []float64) (h hearing) {
	for part := range slices.Chunk(samples, windowTicks*tickSamples) {
		if len(part) < windowTicks*tickSamples {
			break
		}
		power := spectrum(part, 1<<13)
		w := window{math.Round(100*strongest(power)) / 100, levelOf(part)}
		for i := range w.bands() {
			sum := 0.0
			for _, p := range power[binOf(bandEdges[i], power):binOf(bandEdges[i+1], power)] {
				sum += p
			}
			w.bands()[i] = decibels(sum)
		}
		h.Windows = append(h.Windows, w)
	}
	const span, quarterTone = 4, 50
	before, wasSilent := 0.0, true
	for tick := 0; (tick+span)*tickSamples <= len(samples); tick++ {
		part := samples[tick*tickSamples:][:span*tickSamples]
		isSilent, hertz := levelOf(part[:tickSamples]) <= faintestStart, 0.0
		if !isSilent {
			hertz = strongest(spectrum(part, 1<<10))
		}
		if !isSilent && (wasSilent || centsBetween(hertz, before) > quarterTone) {
			h.Starts = append(h.Starts, tick)
		}
		before, wasSilent = hertz, isSilent
	}
	return h
}

func centsBetween(a, b float64) float64 { return math.Abs(1200 * math.Log2(a/b)) }

func decibels(power float64) float64 { return math.Round(10*max(10*math.Log10(power), faintest)) / 10 }

func levelOf(samples []float64) float64 {
	sum := 0.0
	for _, s := range samples {
		sum += s * s
	}
	return decibels(sum / float64(len(samples)))
}

func binOf(hertz float64, power []float64) int {
	return int(hertz * 2 * float64(len(power)) / sound.SampleRate)
}

// strongest returns the Hz of the highest peak, between its bins.
func strongest(power []float64) float64 {
	at := len(power) - 2
	for i := binOf(bandEdges[0], power); i < len(power)-1; i++ {
		if power[i] >= max(power[i-1], power[i+1], power[at]) { // the slope down from a constant offset is no peak
			at = i
		}
	}
	below, peak, above := math.Log(power[at-1]), math.Log(power[at]), math.Log(power[at+1])
	offset := (below - above) / (below - 2*peak + above) / 2
	if !(math.Abs(offset) < 1) {
		offset = 0
	}
	return (float64(at) + offset) * sound.SampleRate / 2 / float64(len(power))
}

// spectrum returns the power in each bin, under a Hann window.
func spectrum(samples []float64, size int) []float64 {
	x, n := make([]complex128, size), float64(len(samples))
	for i, s := range samples {
		x[i] = complex(s*(1-math.Cos(2*math.Pi*float64(i)/n))/2, 0)
	}
	out := make([]complex128, size)
	fourier(x, out, 1)
	power := make([]float64, size/2)
	for i := range power {
		power[i] = (real(out[i])*real(out[i]) + imag(out[i])*imag(out[i])) * 16 / 3 / n / float64(size)
	}
	return power
}

func fourier(x, out []complex128, stride int) {
	half := len(out) / 2
	if half == 0 {
		out[0] = x[0]
		return
	}
	fourier(x, out[:half], 2*stride)
	fourier(x[stride:], out[half:], 2*stride)
	turn, twiddle := cmplx.Rect(1, -math.Pi/float64(half)), complex(1, 0)
	for k := range half {
		odd := twiddle * out[k+half]
		out[k], out[k+half], twiddle = out[k]+odd, out[k]-odd, twiddle*turn
	}
}
