// Package sdktest holds the checks that any plugin should pass, in any language. [Run] is for a Go
// test, and `playhead plugin check` prints the same [Check].
//
// It speaks the protocol itself, to a real process, so it sees what a host would forgive or hide.
// Each check has a process and a temporary folder of its own.
package sdktest
