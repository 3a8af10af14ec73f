// Package console is the PICO-8 machine: its memory, input, clock and frame loop, and the functions
// that a cart calls.
//
// A run depends only on its [Config] and on the inputs given to [Console.Step]. All of the state is
// copied by [Console.Save], wherever in the cart's code the frame ended.
package console
