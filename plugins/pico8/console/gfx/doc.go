// Package gfx draws as PICO-8 0.2.7 does, pixel for pixel, over its 64 KB of RAM.
//
// A Device holds no pointer, so copying it is a snapshot. Carts poke the draw
// state directly, so nothing derived from RAM is kept from one call to the next.
package gfx
