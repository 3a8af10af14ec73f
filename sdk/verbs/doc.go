// Package verbs declares the game_* tools, which serve every stepped engine: their names, words and
// arguments. The host lists them from here, and package lockstep serves them, under these names and
// under each engine's own, so the two cannot disagree.
//
// In a text, GAME stands for what an engine calls a game, and TOOL_ for the start of a tool's name.
package verbs
