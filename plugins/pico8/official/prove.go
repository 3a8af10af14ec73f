package official

import (
	"fmt"

	"github.com/playhead-dev/playhead/plugins/pico8/console"
)

// proofCart needs every channel: a button goes in, and a line and a pixel come out.
const proofCart = `pico-8 cartridge
__lua__
function _draw() pset(0,0,btn(5) and 8 or 0) printh(stat(5)) end
`

// proof is the cart's only file, and takes its output.
type proof struct{ version string }

func (*proof) ReadFile(string) ([]byte, error) { return []byte(proofCart), nil }
func (p *proof) Log(_, line string)            { p.version = line }
func (*proof) Unsupported(string)              {}
func (*proof) Played(string)                   {}
func (*proof) Warn(string)                     {}

// Prove runs one frame on a binary, and returns the version that stat(5) gave.
func Prove(binary string) (version string, err error) {
	const buttonX, red = 1 << 5, 8
	p := &proof{}
	g, err := Boot(binary, console.Config{Files: p, Path: "proof.p8", Output: p})
	if err != nil {
		return "", err
	}
	defer g.Close()
	g.Step(console.Input{Buttons: [2]uint8{buttonX}})
	switch corner := g.Picture().Pix[0]; {
	case g.Failure() != nil:
		return "", fmt.Errorf("PICO-8 (%s) failed in a one-frame run: %w", binary, g.Failure())
	case corner != red || p.version == "":
		return "", fmt.Errorf("PICO-8 (%s) ran a frame, but did not draw and print what it should", binary)
	}
	return p.version, nil
}
