// Package pico8 is the backend for PICO-8 carts. Its tools come from package lockstep; this package
// declares the engine, and adds what only PICO-8 has.
package pico8
