package main

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"

	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
)

const (
	side     = 16 // of a level, in cells
	cellSize = 8  // in pixels
)

// A level's file has one of these for each cell.
const (
	wall  = '#'
	floor = '.'
	coin  = '*'
	hero  = '@'
)

// The addresses in a state.
const (
	heroX = iota
	heroY
	coinsLeft
	cells
)

// state is all that changes, so a copy of it is a snapshot. It is also the game's RAM.
type state [cells + side*side]byte

type game struct {
	*ramexpr.Evaluator
	state  state
	output *lockstep.Output
}

func boot(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	level, err := files.ReadFile(launch.Path)
	if err != nil {
		return nil, err
	}
	g := &game{output: output}
	g.Evaluator = ramexpr.New(g, map[string]int{"x": heroX, "y": heroY, "coins": coinsLeft})
	return g, g.load(string(level))
}

func (g *game) load(level string) error {
	if n := strings.Count(level, string(hero)); n != 1 {
		return fmt.Errorf("the level has %d of %c; put one where the hero starts", n, hero)
	}
	for y, row := range strings.Fields(strings.TrimPrefix(level, "\uFEFF")) {
		if y >= side || len(row) > side || strings.Trim(row, "#.*@") != "" {
			return fmt.Errorf("row %d of the level is %.20q; give at most %d rows of %[3]d cells, out of # . * @", y+1, row, side)
		}
		if x := strings.IndexByte(row, hero); x >= 0 {
			g.state[heroX], g.state[heroY] = byte(x), byte(y)
		}
		g.state[coinsLeft] += byte(strings.Count(row, string(coin)))
		copy(g.state[cells+y*side:], strings.ReplaceAll(row, string(hero), string(floor)))
	}
	return nil
}

// Step runs one frame. Bit i of the input is Engine.Buttons[i].
func (g *game) Step(input lockstep.Input) {
	held := func(button int) byte { return byte(input.Buttons[0] >> button & 1) }
	x, y := g.state[heroX]-held(0)+held(1), g.state[heroY]-held(2)+held(3)
	if x >= side || y >= side {
		return
	}
	switch cell := &g.state[cells:][y*side+x]; *cell {
	case coin:
		*cell = floor
		g.state[coinsLeft]--
		g.output.Log(fmt.Sprintf("coin at %d,%d", x, y))
		fallthrough
	case floor:
		g.state[heroX], g.state[heroY] = x, y
	}
}

func (g *game) Status() lockstep.Status {
	if g.state[coinsLeft] == 0 {
		return lockstep.Status{State: lockstep.Ended, FPS: 10}
	}
	return lockstep.Status{State: lockstep.Ready, FPS: 10}
}

var colors = map[byte]color.RGBA{
	wall: {0x3a, 0x4a, 0x7a, 0xff}, coin: {0xff, 0xd0, 0x30, 0xff}, hero: {0x40, 0xe0, 0x90, 0xff},
}

func (g *game) Picture() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, side*cellSize, side*cellSize))
	draw.Draw(picture, picture.Rect, image.Black, image.Point{}, draw.Src)
	paint := func(x, y int, cell byte) {
		square := image.Rect(x*cellSize, y*cellSize, (x+1)*cellSize, (y+1)*cellSize).Inset(1)
		draw.Draw(picture, square, image.NewUniform(colors[cell]), image.Point{}, draw.Over)
	}
	for i, cell := range g.state[cells:] {
		paint(i%side, i/side, cell)
	}
	paint(int(g.state[heroX]), int(g.state[heroY]), hero)
	return picture
}

func (g *game) Close() {}

// Peek is optional. It brings the tool peek, and expressions read through it.
func (g *game) Peek(addr, length int) ([]byte, error) {
	return ramexpr.Bytes(g.state[:]).Peek(addr, length)
}

// Save and Restore are optional. Without them, going back boots again and replays.
func (g *game) Save(lockstep.Snapshot) lockstep.Snapshot { return g.state }
func (g *game) Restore(from lockstep.Snapshot)           { g.state = from.(state) }
func (s state) Size() int                                { return len(s) }
