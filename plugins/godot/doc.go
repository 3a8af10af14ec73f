// Package godot is the backend for Godot 4. It runs the user's own Godot on a private copy of a project, with
// the bridge in script/ as its main loop. Nothing is ever written to the project.
package godot
