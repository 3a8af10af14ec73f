// Command playhead is an MCP server that lets an agent play and debug games.
// It holds the flags, the subcommands and the wiring. A built-in plugin is this
// same binary, run again as a child process.
package main
