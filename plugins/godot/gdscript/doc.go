// Package gdscript rewrites GDScript: a game's scripts, so that they repeat and can be looked into, and a
// user's expressions, so that they compile. It works on tokens, and leaves faulty code for Godot to report.
// A rewritten script has each of its statements on the line that it came from.
package gdscript
