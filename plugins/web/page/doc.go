// Package page has the script that runs in each document and worker ahead of the game. It takes over time,
// and is how the driver runs frames and looks at the game.
package page
