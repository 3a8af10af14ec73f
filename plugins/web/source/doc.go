// Package source turns places in the scripts that a browser runs into those of the files that were
// written, and back, through source maps. It also tells a game's own code from its libraries.
//
// A [Point] counts from 0, as in the DevTools protocol, and its column counts UTF-16 units.
package source
