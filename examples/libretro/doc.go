// Command libretro is a Playhead plugin that plays any game that a libretro core can.
//
// It uses only the public SDK, and no cgo. A core keeps its state in globals, so each game loads a
// copy of its own.
package main
