// Package official runs a cart in lockstep on the user's own PICO-8 binary.
//
// The binary runs a private copy of the cart, around which a small harness calls functions on
// request. Requests are numbers only, and all the thinking is done here, since each token of the
// harness is one that the cart cannot have.
package official
