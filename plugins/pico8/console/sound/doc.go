// Package sound is PICO-8's sfx and music sequencer, without audio output: it
// keeps the positions that games read with stat.
//
// Its clock is the count of frames, so a run never depends on a sound device.
package sound
