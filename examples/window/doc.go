// Window is a small game in a real window that an agent can drive, to show how
// the inapp library is embedded. W, A, S and D move a square, and the left
// button paints.
//
//	go run . [-port N] [-no-input]
package main
