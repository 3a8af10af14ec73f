// Package game is what an engine implements. An engine only runs frames: package lockstep owns the
// timeline, and gives it sessions and tools.
//
// An engine in this process boots a [Game], which steps one frame at a time. One in another process
// starts a [Runner], which takes frames in batches and may break. Either way a run depends only on its
// [Launch], its [Files] and its input, so any frame can be had again by replaying.
package game
