// Package peer tells whether a TCP connection comes from the user that this
// process runs as. Each system is asked whose socket the other end is, and
// whatever cannot be told counts as a stranger's.
package peer
