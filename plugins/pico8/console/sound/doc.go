// Package sound is PICO-8's sfx and music. A [Sequencer] keeps the positions that games read with stat,
// and a [Synthesiser], if anyone listens, turns them into samples. Its constants were measured on
// recordings of PICO-8 0.2.7.
//
// Its clock is the count of frames, and nothing flows back from a synthesiser, so a run never depends on
// a sound device or on being heard.
package sound
