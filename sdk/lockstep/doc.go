// Package lockstep gives a deterministic engine its sessions and its tools. What an engine implements
// is in package game; the names here are the same types, for an engine that steps a frame at a time.
//
// A session's truth is its timeline: the launch, each file as first read, and the input of every frame.
// Nothing else may reach a run, so any frame can be had again by replaying. Snapshots and parked
// runners only make that faster.
package lockstep
