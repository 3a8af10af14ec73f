// Package lockstep gives a deterministic engine its sessions and its tools.
//
// An [Engine] boots a [Game] that steps one frame at a time. A session's truth is its timeline: the
// launch, each file as first read, and the input of every frame. Nothing else may reach a run, so
// any frame can be had again by replaying. Snapshots only make that faster.
package lockstep
