// Bundle makes a release's MCP bundle, and the entry for the MCP registry that names it. Run it at the top of
// the checkout:
//
//	go run ./internal/bundle VERSION FOLDER
//
// A bundle's manifest can choose a command by system and not by processor, so on macOS and Linux a shell
// makes that choice. Windows on Arm runs the program for x64.
package main
