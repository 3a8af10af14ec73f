// Package inapp gives a Go game the MCP server of an Okinawa app, so that an
// agent can see, steer and measure it while a person sits at the same window.
//
// The game is touched only on its own thread, inside the calls that it makes
// each frame. So an [App] belongs to that thread too, and needs no locks there.
// The build tag nomcp leaves the server out; the game's code stays the same.
package inapp
