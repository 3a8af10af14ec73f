// Package replay reads and writes replay files: a game's launch, its inputs, and what they led to.
//
// It knows the form and no engine. Every file of an earlier [Format] must still be read, so
// testdata keeps one of each.
package replay
