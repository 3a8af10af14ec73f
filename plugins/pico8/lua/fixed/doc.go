// Package fixed is PICO-8's number: 16.16 fixed point, with its arithmetic,
// its conversions to and from text, and its random generator.
//
// Results match PICO-8 0.2.7 to the last bit and are the same on every CPU.
package fixed
