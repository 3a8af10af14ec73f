package playback

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

// mostSamples bounds a soundtrack, as a frame that runs late can have many frames' sound.
const mostSamples = 1 << 25

var errTooLong = errors.New("the sound of these frames is over 64 MB; give a later from")

// Soundtrack is the recording of a WAV file.
type Soundtrack struct {
	Filming
	sound game.Sound
}

// NewSoundtrack returns work that the caller runs and closes. The sound starts as frame from is shown.
func NewSoundtrack(r *run.Run, from int) *Soundtrack {
	s := &Soundtrack{}
	s.Filming = newFilming(r, from, func(context.Context, *run.Cursor) error { return nil })
	s.look = run.Look{IsHeard: true, Each: func(leg run.Leg) error {
		if leg.Sound.Rate != 0 {
			s.sound = game.Sound{Rate: leg.Sound.Rate, Samples: append(s.sound.Samples, leg.Sound.Samples...)}
		}
		if len(s.sound.Samples) > mostSamples {
			return errTooLong
		}
		return nil
	}}
	return s
}

// Seconds returns its length so far.
func (s *Soundtrack) Seconds() float64 {
	return float64(len(s.sound.Samples)) / float64(max(s.sound.Rate, 1))
}

// Encode returns the file, once the work is done.
func (s *Soundtrack) Encode() []byte {
	const headerRest, formatSize, pcm, channels, bytesEach = 36, 16, 1, 1, 2
	size, rate := uint32(bytesEach*len(s.sound.Samples)), uint32(s.sound.Rate)
	var file []byte
	for _, part := range []any{
		[]byte("RIFF"), headerRest + size, []byte("WAVEfmt "), uint32(formatSize),
		[]uint16{pcm, channels}, []uint32{rate, rate * bytesEach}, []uint16{bytesEach, 8 * bytesEach},
		[]byte("data"), size, s.sound.Samples,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, part) // each has a fixed size
	}
	return file
}
