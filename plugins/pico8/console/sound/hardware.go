package sound

import "math"

// Each of these registers has a low bit and a high bit for each channel.
const (
	clockAddr = 0x5f40 + iota
	reverbAddr
	distortionAddr
	dampenAddr
)

// hardware is the effects that a cart has poked for one channel.
type hardware struct {
	isOctaveLower  bool
	reverb, dampen int
	// rounding, unless it is nil, leaves a sample only its top four bits.
	rounding func(float64) float64
}

// switches returns a channel's two bits of a register.
func switches(ram *[0x10000]byte, addr, channel int) byte {
	return ram[addr]>>channel&1 | ram[addr]>>(channel+channelCount)&1<<1
}

func hardwareOf(ram *[0x10000]byte, channel int) hardware {
	bits := func(addr int) byte { return switches(ram, addr, channel) }
	return hardware{
		isOctaveLower: bits(clockAddr)&2 != 0,
		reverb:        [...]int{0, 2, 1, 2}[bits(reverbAddr)],
		dampen:        [...]int{0, 2, 1, 4}[bits(dampenAddr)],
		rounding:      [...]func(float64) float64{nil, math.Trunc, math.Floor, math.Trunc}[bits(distortionAddr)],
	}
}

func (h hardware) distort(out *tickOfSound) {
	if h.rounding == nil {
		return
	}
	const step = 1 << 12
	for i, sample := range out {
		out[i] = float32(h.rounding(float64(sample/step))) * step
	}
}
