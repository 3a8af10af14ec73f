// Package run brings a game to any moment of its timeline.
//
// A [Run] is a timeline together with one version of a game. Its place on the timeline is apart from
// those of its runners: each is a [Cursor], which may lag, break or be replaced, and none of that
// moves the run. The past is had from a snapshot, or from a runner that was parked there, or else by
// booting again. Every replay is held against the digests of the first run.
//
// A run is for one goroutine at a time, unless a method says otherwise.
package run
