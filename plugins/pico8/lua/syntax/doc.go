// Package syntax parses PICO-8's dialect of Lua 5.2 from P8SCII text.
//
// Names are resolved while parsing, so the tree holds variables and never bare names:
// a global is an index into whichever _ENV is in scope.
package syntax
