// Package playback turns play into files, and holds a game against a replay. A file is written whole or
// not at all, and no check in one is dropped or changed without a word.
package playback
