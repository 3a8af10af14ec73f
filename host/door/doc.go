// Package door is how the shell, or another host, reaches a running host: lines of JSON over a socket in a
// folder that only its owner can enter. Both ends are the same program, so this may change in any release.
package door
