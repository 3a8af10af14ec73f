package demo

import _ "embed"

// Cart is the game, as a .p8 file.
//
//go:embed demo.p8
var Cart []byte

// Route wins the game from boot, with every coin and no death. It is a JSON
// list with one entry for each room, each a list of {"buttons", "frames"} steps.
//
//go:embed route.json
var Route []byte
