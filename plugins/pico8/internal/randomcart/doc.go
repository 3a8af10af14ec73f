// Command randomcart writes a random cart, to run both here and on PICO-8. A language cart prints
// what it computes, a drawing cart shows one picture a frame, and a system cart uses memory and sound.
//
// A cart depends only on the kind and the seed. It always ends, fits PICO-8's limits, and avoids
// what differs between two runs on PICO-8, such as the order of pairs over string keys.
package main
