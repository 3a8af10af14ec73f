// Timing runs every verb on some games, over MCP and from the shell, after some frames and after ten times
// as many. It prints each cost as a ratio to plain stepping of the same frames, in Markdown.
//
//	go run ./internal/timing game.p8 path/to/site path/to/project
//
// It knows nothing of a game: the input is fixed, and the value that it asks about is one that changes.
package main
